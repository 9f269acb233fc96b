"""Marking a passage as checked, and finding the places that most need a look."""

from dataclasses import replace
from typing import Literal

from pydantic import NonNegativeInt

from spacy_stwr.german.words import Words
from spacy_stwr.review.edits import Edit, EditError, Outcome, confirmed, is_checked
from spacy_stwr.schema import CHARACTERS, DIRECT, SPAN, Extent, Record


def _join(text: str, ranges: list[Extent]) -> list[Extent]:
    """Ranges with nothing but white space between them become one."""
    joined: list[Extent] = []
    for start, end in sorted(ranges):
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        elif text[start:end].strip():
            joined.append((start, end))
    return joined


class Check(Edit):
    """To check a passage is to confirm its stretches. They stay confirmed if it is unchecked."""

    kind: Literal["check"]
    start: NonNegativeInt
    end: NonNegativeInt
    checked: bool = True

    def apply(self, record: Record, words: Words) -> Outcome:
        start, end, known = self.start, self.end, record.checked or []
        if not start < end <= len(record.text):
            raise EditError(f"{start} to {end} is no passage of the text.")
        if self.checked:
            record = replace(record, checked=_join(record.text, [*known, (start, end)]))
            record.stretches = [
                confirmed(s)
                if start < s.end_char and s.start_char < end and is_checked(record, s)
                else s
                for s in record.stretches or ()
            ]
        else:
            parts = [part for a, b in known for part in ((a, min(b, start)), (max(a, end), b))]
            left = [(first, last) for first, last in parts if first < last]
            record = replace(record, checked=_join(record.text, left))
        return Outcome(record, (start, end))


def find_doubts(record: Record, levels: list[int]) -> dict[str, list[int]]:
    """The indexes of the stretches whose CHARACTERS, or whose SPAN, nobody has looked at.

    The least sure come first. For characters, the speeches of level 1 go before all the rest.
    """
    stretches = record.stretches or []
    left = [index for index, stretch in enumerate(stretches) if not is_checked(record, stretch)]
    speakers = [
        (levels[index] > 1 or stretch.type != DIRECT, stretch.character_score or 0, index)
        for index in left
        if not (stretch := stretches[index]).is_given(CHARACTERS)
    ]
    spans = [
        (1 if stretch.score is None else stretch.score, index)
        for index in left
        if SPAN not in (stretch := stretches[index]).manual
    ]
    return {
        CHARACTERS: [index for _, _, index in sorted(speakers)],
        SPAN: [index for _, index in sorted(spans)],
    }
