"""The scores of characters, addressees, shares and sources. docs/characters.md defines each."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Any

from spacy.training import Example
from spacy.util import registry

from spacy_stwr.cast import FEMALE, MALE, Character
from spacy_stwr.evaluation.comparison import Comparison
from spacy_stwr.pairing import pair_extents
from spacy_stwr.records import to_record
from spacy_stwr.schema import DIRECT, TYPES, Extent, Record, Stretch

# Extra keys of a gold stretch: how its frame refers to the speaker, and its kind of source.
FRAME_KIND, SOURCE_KIND = "frame_kind", "source_kind"
# The level is stored too, because the stretches around it may not be labelled.
GOLD_LEVEL = "gold_level"
# An attribution with at least this score counts as confident.
_SURE = 0.9
_WORD = re.compile(r"\w+")
_FORMS_OF_ADDRESS = {"Herr", "Frau", "Fräulein"}


def _is_speech(gold: Stretch) -> bool:
    return gold.type == DIRECT and gold.further.get(GOLD_LEVEL, 1) == 1


def may_match(predicted: Character, gold: Character) -> bool:
    """Both are the narrator, or else the predicted name is one of the gold ones."""
    if predicted.narrator and gold.narrator:
        return True
    if {predicted.gender, gold.gender} == {FEMALE, MALE}:
        return False
    known = {
        w for name in (gold.name, *gold.names, *gold.descriptions) for w in _WORD.findall(name)
    }
    own = {word for word in _WORD.findall(predicted.name) if word[0].isupper()}
    return bool((own - _FORMS_OF_ADDRESS) & known)


@dataclass
class CharacterComparison:
    """Compares one document's predicted characters with its gold ones."""

    gold: Record
    predicted: Record

    @cached_property
    def _comparison(self) -> Comparison:
        return Comparison(self.gold)

    @cached_property
    def gold_cast(self) -> dict[str, Character]:
        return {character.id: character for character in self.gold.cast or ()}

    @cached_property
    def predicted_cast(self) -> dict[str, Character]:
        return {character.id: character for character in self.predicted.cast or ()}

    def words(self, stretch: Stretch) -> Extent:
        return self._comparison.words(stretch.start_char, stretch.end_char)

    @cached_property
    def pairs(self) -> list[tuple[Stretch, Stretch | None]]:
        """Each gold stretch that has a character, and the predicted stretch on its words."""
        pairs: list[tuple[Stretch, Stretch | None]] = []
        labelled = [s for s in self.gold.stretches or () if s.characters]
        for name in TYPES:
            gold = [s for s in labelled if s.type == name and self.gold.is_checked(s)]
            ours = [s for s in self.predicted.stretches or () if s.type == name]
            found = pair_extents(list(map(self.words, gold)), list(map(self.words, ours)))
            pairs += [(s, ours[found[n]] if n in found else None) for n, s in enumerate(gold)]
        return pairs

    @cached_property
    def matches(self) -> dict[str, str]:
        """{predicted id: gold id}, one to one, those with the most shared speeches first."""
        shared: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0, 0])
        for theirs, ours in self.pairs:
            if ours and ours.characters and len(theirs.characters) == 1:
                shared[ours.characters[0], theirs.characters[0]][not _is_speech(theirs)] += 1
        # Someone who is only spoken to shares no speech.
        for theirs, ours in self.pairs:
            if ours and ours.addressees and len(theirs.addressees) == 1:
                shared[ours.addressees[0], theirs.addressees[0]][1] += 1
        matches: dict[str, str] = {}
        for id, other in sorted(shared, key=shared.__getitem__, reverse=True):
            is_free = id not in matches and other not in matches.values()
            if is_free and may_match(self.predicted_cast[id], self.gold_cast[other]):
                matches[id] = other
        return matches

    def agree(self, ours: Sequence[str], theirs: Sequence[str]) -> bool:
        return bool(ours) and self.matches.get(ours[0]) == theirs[0]


@dataclass
class CharacterScores:
    """Counts summed over documents, as [right, all] under each score's name."""

    counts: dict[str, list[int]] = field(default_factory=lambda: defaultdict(lambda: [0, 0]))
    speeches: list[tuple[float, bool]] = field(default_factory=list)
    by_document: list[float] = field(default_factory=list)

    def _count(self, name: str, right: int, total: int = 1) -> None:
        self.counts[name][0] += right
        self.counts[name][1] += total

    def add(self, document: CharacterComparison) -> None:
        if any(SOURCE_KIND in theirs.further for theirs, _ in document.pairs):
            self._add_sources(document)
            return
        earlier = len(self.speeches)
        for theirs, ours in document.pairs:
            if len(theirs.characters) == 1:
                self._add_speaker(document, theirs, ours)
            if _is_speech(theirs) and len(theirs.addressees) == 1:
                found = ours.addressees if ours else []
                self._count("addressee", document.agree(found, theirs.addressees))
        self._add_shares(document)
        if own := self.speeches[earlier:]:
            self.by_document.append(fmean(right for _, right in own))

    def _add_speaker(
        self, document: CharacterComparison, theirs: Stretch, ours: Stretch | None
    ) -> None:
        right = document.agree(ours.characters if ours else [], theirs.characters)
        if not _is_speech(theirs):
            is_inside = theirs.further.get(GOLD_LEVEL, 1) > 1
            self._count("character_inside" if is_inside else f"character_{theirs.type}", right)
            return
        self._count("character", right)
        self.speeches.append((score := (ours and ours.character_score) or 0.0, right))
        self._count("character_is_sure", score >= _SURE)
        if score >= _SURE:
            self._count("character_if_sure", right)
        speaker = document.gold_cast[theirs.characters[0]]
        if not (speaker.names or speaker.narrator):
            found = [document.predicted_cast[id] for id in (ours.characters if ours else ())]
            self._count("nameless_to_named", bool(found and found[0].names))
        if kind := theirs.further.get(FRAME_KIND):
            self._count(f"character_frame_{kind}", right)

    def _add_shares(self, document: CharacterComparison) -> None:
        gold: Counter[str] = Counter()
        predicted: Counter[str | None] = Counter()
        for theirs, ours in document.pairs:
            if _is_speech(theirs) and len(theirs.characters) == 1:
                start, end = document.words(theirs)
                gold[theirs.characters[0]] += end - start
                if ours and ours.characters:
                    start, end = document.words(ours)
                    predicted[document.matches.get(ours.characters[0])] += end - start
        self._count("shares", sum(min(gold[id], predicted[id]) for id in gold), gold.total())

    def _add_sources(self, document: CharacterComparison) -> None:
        for gold, own in _name_sources(document):
            self._count("source", gold[-1] in own)
            self._count("source_whole_name", set(gold) <= set(own))

    def describe(self) -> dict[str, Any]:
        counts = {name: pair for name, pair in sorted(self.counts.items()) if pair[1]}
        scores = {n: {"accuracy": round(a / b, 4), "gold": b} for n, (a, b) in counts.items()}
        if len(books := sorted(self.by_document)) >= 4:
            for name, own in [("mean", books), ("worst_quarter", books[: len(books) // 4])]:
                scores[f"character_{name}"] = {"accuracy": round(fmean(own), 4), "gold": len(own)}
        return {"scores": scores, "calibration_gap": _calibration_gap(self.speeches)}


def _name_sources(document: CharacterComparison) -> Iterator[tuple[list[str], list[str]]]:
    """For each paired quotation of a person, the words of the gold and the predicted name."""
    for theirs, ours in document.pairs:
        if ours and theirs.further.get(SOURCE_KIND) == "person":
            name = document.predicted_cast[ours.characters[0]].name if ours.characters else ""
            yield _WORD.findall(document.gold_cast[theirs.characters[0]].name), _WORD.findall(name)


def _calibration_gap(speeches: Sequence[tuple[float, bool]]) -> float | None:
    """The expected calibration error of the speeches, with ten bins."""
    tenths: dict[int, float] = defaultdict(float)
    for score, right in speeches:
        tenths[min(int(score * 10), 9)] += score - right
    return round(sum(map(abs, tenths.values())) / len(speeches), 4) if speeches else None


def score_examples(examples: Iterable[Example], **settings: Any) -> dict[str, float | None]:
    """The scores under the names that `spacy train` and `spacy evaluate` show."""
    scores = CharacterScores()
    for example in examples:
        if (gold := to_record(example.reference)).cast:
            scores.add(CharacterComparison(gold, to_record(example.predicted)))
    found = scores.describe()["scores"]
    return {
        f"stwr_{name}_acc": found[name]["accuracy"] if name in found else None
        for name in ("character", "addressee")
    }


@registry.scorers("spacy_stwr.CharacterScorer.v1")
def build_scorer() -> Callable:
    return score_examples
