"""Make one direct utterance of each turn that a file's markup or a speaker's label shows."""

from collections.abc import Sequence
from dataclasses import replace

from spacy_stwr.corrections.merging import Ranges
from spacy_stwr.german.quotes import FAMILY
from spacy_stwr.schema import DIRECT, FREE_INDIRECT, SPEECH, Stretch, in_text_order

# A turn's range, with its label and stage directions, and then the ranges that are spoken.
Turn = Sequence[Sequence[int]]


def _may_be_title(stretch: Stretch, turns: Ranges, text: str) -> bool:
    """A title has no frame, and does not share a line with a turn."""
    if stretch.type not in (DIRECT, FREE_INDIRECT) or stretch.frames:
        return False
    return not turns.touching(text.rfind("\n", 0, stretch.start_char) + 1, stretch.end_char)


def _lies_inside(stretch: Stretch, turn: Turn, text: str) -> bool:
    """Whether a stretch is reported within a turn, and is not the engine's view of the turn."""
    if stretch.type == FREE_INDIRECT:
        return False
    if stretch.type == DIRECT and text[stretch.start_char] not in FAMILY:
        return False
    return any(
        start <= stretch.start_char and stretch.end_char <= end and (start, end) != stretch.extent
        for start, end in turn[1:]
    )


def add_turns(found: list[Stretch], turns: Sequence[Turn], text: str) -> list[Stretch]:
    """The turns, and the found stretches that lie outside them or within their spoken parts."""
    if not turns:
        return found
    ranges = Ranges([(turn[0][0], turn[0][1]) for turn in turns])
    # Titles between the turns of a play or an interview may look like speech.
    if 2 * sum(turn[0][1] - turn[0][0] for turn in turns) > len(text):
        found = [s for s in found if not _may_be_title(s, ranges, text)]
    stretches = [
        replace(s, utterance=s.utterance and len(turns) + s.utterance)
        for s in found
        if all(_lies_inside(s, turns[index], text) for index in ranges.touching(*s.extent))
    ]
    stretches += [
        Stretch(start, end, DIRECT, SPEECH, score=1.0, utterance=number, nonfactual=False)
        for number, turn in enumerate(turns, 1)
        for start, end in turn[1:]
    ]
    numbers: dict[int | None, int] = {None: 0}
    return [
        replace(s, utterance=numbers.setdefault(s.utterance, len(numbers)) or None)
        for s in in_text_order(stretches)
    ]
