"""Marking a passage as checked, and finding the places that most need a look."""

from bisect import bisect_left
from dataclasses import replace
from typing import Literal

from pydantic import NonNegativeInt

from spacy_stwr.corrections.manual import confirmed
from spacy_stwr.german.words import Words
from spacy_stwr.review.edits import Edit, EditError, Outcome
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
            raise EditError(f"{start} to {end} is not a passage of the text.")
        if self.checked:
            record = replace(record, checked=_join(record.text, [*known, (start, end)]))
            record.stretches = [
                confirmed(s)
                if s.end_char > start and s.start_char < end and record.is_checked(s)
                else s
                for s in record.stretches or ()
            ]
        else:
            parts = [part for a, b in known for part in ((a, min(b, start)), (max(a, end), b))]
            left = [(first, last) for first, last in parts if first < last]
            record = replace(record, checked=_join(record.text, left))
        return Outcome(record, (start, end))


def find_uncertain(record: Record, levels: list[int]) -> dict[str, list[int]]:
    """The indexes of the stretches whose CHARACTERS, or whose SPAN, have not been confirmed.

    The least certain come first. For CHARACTERS, direct speech of level 1 comes before the rest.
    """
    stretches = record.stretches or []
    starts, left = [stretch.start_char for stretch in stretches], dict(enumerate(stretches))
    for start, end in record.checked or ():
        for index in range(bisect_left(starts, start), bisect_left(starts, end)):
            if stretches[index].end_char <= end:
                left.pop(index, None)
    speakers = {
        index: (s.character_score or 0) + (levels[index] > 1 or s.type != DIRECT)
        for index, s in left.items()
        if not s.is_given(CHARACTERS)
    }
    spans = {i: 1 if s.score is None else s.score for i, s in left.items() if SPAN not in s.manual}
    return {
        CHARACTERS: sorted(speakers, key=speakers.__getitem__),
        SPAN: sorted(spans, key=spans.__getitem__),
    }
