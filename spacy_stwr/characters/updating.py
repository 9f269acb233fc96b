"""Decide the turns around a correction anew, quickly enough to follow a key press."""

from bisect import bisect_left

from spacy_stwr.characters.attribution import Reading
from spacy_stwr.characters.labelled import pair_turns
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.turns import make_turns
from spacy_stwr.characters.weights import Weights
from spacy_stwr.corrections.marks import by_hand
from spacy_stwr.german.turns.finding import find_turns
from spacy_stwr.german.words import split_words
from spacy_stwr.schema import CHARACTERS, Record

# In stretches: how far from a correction the turns may change, and how much further they are read.
_REACH, _CONTEXT = 25, 40


class Mender:
    """Reads the whole text once, and again only when the cast's names have changed."""

    def __init__(self, record: Record, weights: Weights) -> None:
        self._text, self._weights = Text(split_words(record.text)), weights
        self._labelled = find_turns(record.text)
        self._reading: Reading | None = None
        self._cast: list | None = None
        self._read(record)

    def _read(self, record: Record) -> Reading | None:
        given = sorted(record.cast or (), key=lambda character: character.id)
        if given != self._cast and record.stretches and len(self._text):
            self._reading = Reading(self._text, record.stretches, given, self._weights)
            # It is built on first use, which should not be the first key press.
            _ = self._reading.timelines
            self._cast = given
        return self._reading

    def mend(self, record: Record, start_char: int, end_char: int) -> list[int]:
        """Replace the stretches near a range whose roles change, and return their indexes.

        The stretches must be in text order. Only characters of the cast are given, and what a
        person has set stays.
        """
        stretches, reading = record.stretches or [], self._read(record)
        if not reading or not stretches:
            return []
        first, last = (
            bisect_left(stretches, at, key=lambda s: s.start_char) for at in (start_char, end_char)
        )
        begin = max(first - _REACH - _CONTEXT, 0)
        # A stretch inside another is read with it.
        begin = next(
            n
            for n, s in enumerate(stretches)
            if s.end_char > stretches[begin].start_char or n == begin
        )
        near = stretches[begin : last + _REACH + _CONTEXT]
        # A turn with a speaker's label keeps its character, whatever is set beside it.
        held = {n for n in pair_turns(self._labelled, near) if not near[n].is_given(CHARACTERS)}
        turns = make_turns(
            self._text, [by_hand(s, CHARACTERS) if n in held else s for n, s in enumerate(near)]
        )
        ids = {number: id for id, number in reading.numbers.items()}
        changed = []
        for index, (turn, role) in enumerate(
            zip(turns, reading.find_roles(turns), strict=True), begin
        ):
            is_near = first - _REACH <= index < last + _REACH and index - begin not in held
            is_listed = any(speaker in ids for speaker in role.speakers)
            if is_near and (is_listed or turn.stretch.is_given(CHARACTERS)):
                mended = reading.apply(turn, role, ids)
                if mended != stretches[index]:
                    stretches[index] = mended
                    changed.append(index)
        return changed
