"""From an engine's prediction for a text to its finished stretches."""

from collections.abc import Sequence
from functools import partial
from itertools import islice, pairwise

from spacy_stwr.arrays import Floats
from spacy_stwr.decoding.conventions import apply_conventions
from spacy_stwr.decoding.extents import propose_for_each
from spacy_stwr.decoding.paragraphs import cut_at_headings
from spacy_stwr.decoding.settings import Decoding, Rules
from spacy_stwr.decoding.tidying import tidy
from spacy_stwr.decoding.utterances import number_utterances, share_within_utterances
from spacy_stwr.engines.protocol import CONTINUES, Candidate, Prediction, Verdict
from spacy_stwr.german.words import Words
from spacy_stwr.schema import FRAMES, Extent, Stretch


def _judge(prediction: Prediction, candidates: Sequence[Candidate]) -> list[Verdict]:
    if prediction.judge:
        return prediction.judge(candidates)
    columns = {name: prediction.channels.index(name) for name in prediction.channels}
    return [
        Verdict(float(prediction.scores[start:end, columns[name]].mean()))
        for start, end, name in candidates
    ]


def _drop_rivals(
    judged: list[tuple[Candidate, Verdict]], rules: Rules
) -> list[tuple[Candidate, Verdict]]:
    """Of two types on nearly the same words, keep the likelier. A judge has learned to do that."""
    kept: list[tuple[Candidate, Verdict]] = []
    for inner, verdict in judged:
        outer, rival = kept[-1] if kept else (None, verdict)
        inside = outer and inner.end <= outer.end
        least = rules.rival_share * (outer.end - outer.start) if outer else 0
        if not (inside and inner.end - inner.start > least):
            kept.append((inner, verdict))
        elif verdict.score > rival.score:
            kept[-1] = inner, verdict
    return kept


def _clip_frames(extents: list[Extent], stretch: Candidate, words: Words) -> list[Extent]:
    """A frame lies outside its stretch, and runs into no heading."""
    before = [(a, min(b, stretch.start)) for a, b in extents if a < stretch.start]
    after = [(max(a, stretch.end), b) for a, b in extents if b > stretch.end]
    return [part for extent in before + after for part in cut_at_headings(extent, words)]


def _finish(
    words: Words,
    candidates: Sequence[Candidate],
    verdicts: Sequence[Verdict],
    continues: Floats | None,
    decoding: Decoding,
    *,
    has_judge: bool,
) -> list[Stretch]:
    rules, judged = decoding.rules, []
    for candidate, verdict in zip(candidates, verdicts, strict=True):
        verdict.score = decoding.calibrate(verdict.score, candidate.type)
        if verdict.score >= decoding.veto * decoding.thresholds[candidate.type]:
            judged.append((candidate, verdict))
    if not has_judge:
        judged = _drop_rivals(judged, rules)
    numbers = number_utterances(words, [c for c, _ in judged], continues, rules)
    share_within_utterances([verdict for _, verdict in judged], numbers)
    stretches = []
    for (candidate, verdict), number in zip(judged, numbers, strict=True):
        start_char, end_char = words.characters(candidate.start, candidate.end)
        score = round(verdict.score, 3)
        stretch = Stretch(start_char, end_char, candidate.type, verdict.medium, score, number)
        if verdict.nonfactual is not None:
            stretch.nonfactual = verdict.nonfactual > decoding.nonfactual
        for role, extents in verdict.links.items():
            kept = _clip_frames(extents, candidate, words) if role == FRAMES else extents
            located = (words.characters(*extent) for extent in kept)
            stretch.links(role).extend((start, end) for start, end in located if start < end)
        stretches.append(stretch)
    return stretches


def find_stretches_of_parts(
    words: Words, prediction: Prediction, decoding: Decoding
) -> list[list[Stretch]]:
    """The stretches of each of the texts that `join_words` has joined."""
    rules, continues = decoding.rules, prediction.channel(CONTINUES)
    weighed = apply_conventions(prediction, words, rules)
    proposed = propose_for_each(weighed, words.edges, decoding.thresholds, rules)
    texts = [
        (part, tidy(own, part, rules), slice(*edges))
        for part, own, edges in zip(words.parts, proposed, pairwise(words.edges), strict=True)
    ]
    moved = [
        Candidate(start + rows.start, end + rows.start, name)
        for _, candidates, rows in texts
        for start, end, name in candidates
    ]
    remaining, found = iter(_judge(prediction, moved)), []
    finish = partial(_finish, has_judge=prediction.judge is not None)
    for part, candidates, rows in texts:
        verdicts = list(islice(remaining, len(candidates)))
        for links in (links for verdict in verdicts for links in verdict.links.values()):
            links[:] = [(start - rows.start, end - rows.start) for start, end in links]
        own = None if continues is None else continues[rows]
        found.append(finish(part, candidates, verdicts, own, decoding) if candidates else [])
    return found


def find_stretches(words: Words, prediction: Prediction, decoding: Decoding) -> list[Stretch]:
    """Decode, judge and link. The result is in text order, and counts characters."""
    (stretches,) = find_stretches_of_parts(words, prediction, decoding)
    return stretches
