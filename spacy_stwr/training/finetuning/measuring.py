"""Score a model on the checked ranges of records, and note where its faults are."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from spacy_stwr.evaluation.characters import CharacterComparison
from spacy_stwr.evaluation.comparison import Comparison
from spacy_stwr.evaluation.scores import EXACT_SPAN, SPAN, tally
from spacy_stwr.german.sentences import find_sentence_starts
from spacy_stwr.german.words import split_words
from spacy_stwr.schema import CAST_LAYERS, MEDIUM, TYPES, Record, Stretch
from spacy_stwr.training.sampling.passages import Cutter


@dataclass
class Measure:
    """`scores` has each score with its number of gold cases; the first is the one that counts.

    `faults` counts by place: a sentence for stretches, a stretch for characters.
    """

    scores: dict[str, tuple[float, int]] = field(default_factory=dict)
    faults: Counter[tuple[int, int]] = field(default_factory=Counter)


def _find_wrong_sentences(gold: Comparison, predicted: Sequence[Stretch]) -> Iterable[int]:
    """For each stretch that only one side has, the sentence in which it begins."""
    words = split_words(gold.gold.text)
    sentences = [gold.words(at, at)[0] for at in words.starts[find_sentence_starts(words)]]
    for name in gold.types:
        theirs, ours = (
            {gold.words(s.start_char, s.end_char): s for s in side}
            for side in (gold.plain[name], gold.scored(predicted, name))
        )
        wrong = theirs.keys() ^ ours.keys()
        if MEDIUM in gold.gold.annotated:
            both = (extent for extent in theirs.keys() & ours.keys() if theirs[extent].media)
            wrong |= {extent for extent in both if ours[extent].medium not in theirs[extent].media}
        yield from (bisect_right(sentences, start) for start, _ in wrong)


def measure_stretches(texts: Iterable[tuple[Record, Record]]) -> Measure:
    """`texts` are pairs of gold and predicted. Each checked range is scored as a document."""
    documents = []
    for gold, predicted in texts:
        if gold.checked != []:
            theirs, ours = Cutter(gold), Cutter(predicted)
            documents += [
                (Comparison(theirs.excerpt(extent)), ours.excerpt(extent).stretches or [])
                for extent in gold.checked or [(0, len(gold.text))]
            ]
    tallies = tally(documents)
    names = [name for name in (EXACT_SPAN, SPAN, *TYPES) if name in tallies and tallies[name].gold]
    # The medium's own cases are the stretches found, which differ before and after training.
    has_media = any(s.media for gold, _ in documents for s in gold.gold.stretches or ())
    if names and has_media and MEDIUM in tallies:
        names.append(MEDIUM)
    return Measure(
        {name: (tallies[name].f1, tallies[name].gold) for name in names},
        Counter(
            (number, sentence)
            for number, document in enumerate(documents)
            for sentence in _find_wrong_sentences(*document)
        ),
    )


def judge_characters(document: CharacterComparison) -> Iterable[tuple[Stretch, str, bool]]:
    """Each gold stretch with one character or addressee, which of them, and whether we agree."""
    for theirs, ours in document.pairs:
        for layer in CAST_LAYERS:
            if layer in document.gold.annotated and len(gold := getattr(theirs, layer)) == 1:
                yield theirs, layer, document.agree(getattr(ours, layer) if ours else [], gold)


def measure_characters(texts: Iterable[tuple[Record, CharacterComparison]]) -> Measure:
    """`texts` are pairs of the part to score and the whole, on which the casts are matched."""
    answers: dict[str, list[bool]] = {layer: [] for layer in CAST_LAYERS}
    faults: Counter[tuple[int, int]] = Counter()
    for number, (part, document) in enumerate(texts):
        for stretch, layer, is_right in judge_characters(document):
            if part.is_checked(stretch):
                answers[layer].append(is_right)
                faults[number, stretch.start_char] += not is_right
    scores = {name: (sum(own) / len(own), len(own)) for name, own in answers.items() if own}
    return Measure(scores, +faults)
