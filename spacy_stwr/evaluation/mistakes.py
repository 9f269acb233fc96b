"""List where a prediction and the gold differ, in context."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from spacy_stwr.evaluation.comparison import Comparison
from spacy_stwr.schema import Stretch

MISSED, SPURIOUS, PARTIAL = KINDS = ("missed", "spurious", "partial")
_CONTEXT, _LONGEST = 50, 300


@dataclass(frozen=True)
class Mistake:
    """`missed` and `spurious` are whole stretches; in a `partial` match, only the extent differs.

    In `passage`, ⟦…⟧ is gold and ⟨…⟩ is predicted.
    """

    kind: str
    type: str
    document: str
    start_char: int
    passage: str


def _show(text: str, gold: Sequence[Stretch], predicted: Sequence[Stretch]) -> str:
    brackets = sorted(
        entry
        for stretches, (opening, closing) in [(gold, ("⟦", "⟧")), (predicted, ("⟨", "⟩"))]
        for s in stretches
        for entry in [(s.start_char, 1, opening), (s.end_char, 0, closing)]
    )
    position, pieces = max(brackets[0][0] - _CONTEXT, 0), []
    for place, _, bracket in brackets:
        piece = text[position:place]
        shortened = f"{piece[: _LONGEST // 2]} […] {piece[-_LONGEST // 2 :]}"
        pieces += [min(piece, shortened, key=len), bracket]
        position = place
    return " ".join(("".join(pieces) + text[position : position + _CONTEXT]).split())


def _overlapping(stretch: Stretch, others: Sequence[Stretch]) -> list[Stretch]:
    return [
        o for o in others if o.start_char < stretch.end_char and stretch.start_char < o.end_char
    ]


def find_mistakes(gold: Comparison, predicted: Sequence[Stretch]) -> Iterator[Mistake]:
    """Every stretch that has no partner of its type with the same words."""
    record = gold.gold
    for name in gold.types:
        sides = gold.plain[name], gold.scored(predicted, name)
        extents = [[gold.words(s.start_char, s.end_char) for s in side] for side in sides]
        exact = set(extents[0]) & set(extents[1])
        theirs, ours = (
            [stretch for stretch, extent in zip(side, found, strict=True) if extent not in exact]
            for side, found in zip(sides, extents, strict=True)
        )
        cases = [([stretch], _overlapping(stretch, ours)) for stretch in theirs]
        cases += [([], [stretch]) for stretch in ours if not _overlapping(stretch, theirs)]
        for wanted, found in cases:
            kind = PARTIAL if wanted and found else MISSED if wanted else SPURIOUS
            start_char = min(stretch.start_char for stretch in wanted + found)
            yield Mistake(kind, name, record.id, start_char, _show(record.text, wanted, found))
