"""Let the built-in engine follow up edits to a text whose speakers a language model has given."""

from bisect import bisect_left
from dataclasses import replace

from spacy_stwr.characters.llm.agreement import SCORES, SURE
from spacy_stwr.characters.protocol import Mending, TrainableEngine
from spacy_stwr.corrections.marks import find_language_model
from spacy_stwr.schema import ADDRESSEES, CHARACTERS, Record, Stretch

# In stretches: no edit is followed up further away than this.
_REACH = 70


def make_mender(engine: TrainableEngine, record: Record) -> Mending:
    mender = engine.make_mender(record)
    return _CarefulMender(mender) if find_language_model(record) else mender


def _is_sure(stretch: Stretch) -> bool:
    return not stretch.is_given(CHARACTERS) and (stretch.character_score or 0) >= SURE


def _hold(stretch: Stretch) -> Stretch:
    return replace(stretch, manual=(CHARACTERS, ADDRESSEES)) if _is_sure(stretch) else stretch


class _CarefulMender:
    """The sure answers stay. So do the others, unless the edit changes the built-in engine's mind.

    Where the two disagree, the language model is mostly right. So it is not enough that the
    built-in engine would have chosen someone else anyway.
    """

    def __init__(self, mender: Mending) -> None:
        self._mender = mender

    def mend(self, record: Record, start_char: int, end_char: int) -> list[int]:
        stretches = record.stretches or []
        first, last = (
            bisect_left(stretches, at, key=lambda s: s.start_char) for at in (start_char, end_char)
        )
        near = slice(max(first - _REACH, 0), last + _REACH)
        edited = list(stretches)
        edited[near] = map(_hold, stretches[near])
        unedited = list(edited)
        for index in range(first, last):
            if stretches[index].is_given(CHARACTERS):
                unedited[index] = replace(stretches[index], manual=(), character_score=0.0)
        self._mender.mend(replace(record, stretches=unedited), start_char, end_char)
        changed = []
        for index in self._mender.mend(replace(record, stretches=edited), start_char, end_char):
            old, new, is_edited = stretches[index], edited[index], first <= index < last
            follows = new.characters not in (old.characters, unedited[index].characters)
            if old.is_given(CHARACTERS) and is_edited:
                # The addressee stays, unless that person has just been made the speaker.
                if {*old.addressees}.isdisjoint(old.characters) and old.addressees:
                    new.addressees = old.addressees
            elif _is_sure(old) or not (follows or (is_edited and not old.characters)):
                continue
            elif new.character_score:
                new.character_score = min(new.character_score, *SCORES.values())
            stretches[index] = new
            changed.append(index)
        return changed
