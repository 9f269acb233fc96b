"""Update the speakers after an edit in `review`, fast enough for interactive use.

The stretches around the edit are decided twice, without it and with it. A stretch gets another
speaker or addressee only if the edit changes the model's answer, and only in favour of someone who
is involved in the edit.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate

from spacy_stwr.characters.attribution import TextAnalysis
from spacy_stwr.characters.labelled import pair_turns
from spacy_stwr.characters.matching import Matcher
from spacy_stwr.characters.protocol import Question
from spacy_stwr.characters.questions import find_questions
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.turns import make_turns
from spacy_stwr.characters.weights import Weights
from spacy_stwr.corrections.manual import set_manually
from spacy_stwr.german.turns.finding import find_turns
from spacy_stwr.german.words import split_words
from spacy_stwr.schema import ADDRESSEES, CHARACTERS, Place, Record, Stretch

# In stretches: how far from an edit others may change, and how much further they are read.
_MAX_DISTANCE, _CONTEXT = 15, 15
# A new answer with at least this score replaces the present one, whatever score that has.
_SURE = 0.6


def _subtract(record: Record, other: Record) -> dict[Place, Stretch]:
    shared = set(map(id, other.stretches or ()))
    return {s.place: s for s in record.stretches or () if id(s) not in shared}


def _describe(stretch: Stretch | None) -> tuple | None:
    """The fields that affect who speaks. Confirming a stretch changes none of them."""
    return (stretch.medium, stretch.characters, stretch.addressees) if stretch else None


def _count_people(stretch: Stretch | None) -> tuple | None:
    return (len(stretch.characters), len(stretch.addressees)) if stretch else None


def _list_mentions(analysis: TextAnalysis, ids: set[str]) -> set[tuple[int, str]]:
    """Where in the text these characters are mentioned."""
    mentions, own = analysis.mentions, analysis.people.of_mention[:-1]
    return {
        (start, id)
        for id in ids & analysis.numbers.keys()
        for start in mentions.text.starts[mentions.starts[own == analysis.numbers[id]]].tolist()
    }


def _list_near(stretches: list[Stretch], starts: set[int], reach: int) -> list[Stretch]:
    """The stretches within `reach` of any of these offsets, with those that enclose them."""
    ends, indexes = list(accumulate((s.end_char for s in stretches), max)), set[int]()
    for index in {bisect_left(stretches, at, key=lambda s: s.start_char) for at in starts}:
        if near := stretches[max(index - reach, 0) : index + reach + 1]:
            first = bisect_right(ends, near[0].start_char)
            indexes.update(range(first, min(index + reach + 1, len(stretches))))
    return [stretches[index] for index in sorted(indexes)]


def _complete(stretch: Stretch, new: Stretch) -> Stretch:
    """An edited stretch takes from the model's answer only what it lacks."""
    if not stretch.characters:
        return new
    if new.characters != stretch.characters:
        return stretch
    return replace(new, addressees=stretch.addressees or new.addressees)


def _follow(stretch: Stretch, old: Stretch, new: Stretch, involved: set[str]) -> Stretch:
    """What becomes of another stretch, given the model's answers without the edit and with it."""
    score, own = new.character_score or 0.0, stretch.character_score or 0.0
    if new.characters == stretch.characters:
        is_new = new.addressees != old.addressees and not involved.isdisjoint(new.addressees)
        if is_new and score >= _SURE:
            return replace(stretch, addressees=new.addressees)
    elif new.characters != old.characters and new.characters:
        if score >= min(_SURE, own) and not involved.isdisjoint(new.characters):
            return new
        # The speaker is kept, but the lower score makes the review show this stretch sooner.
        if 1 - score < own:
            return replace(stretch, character_score=round(1 - score, 3))
    return stretch


class BuiltInAssistant:
    def __init__(self, record: Record, weights: Weights) -> None:
        self._text, self._weights = Text(split_words(record.text)), weights
        self._labelled = find_turns(record.text)
        self._matcher: Matcher | None = None

    def _match(self, record: Record) -> TextAnalysis:
        self._matcher = self._matcher or Matcher(self._text, record, self._weights)
        return self._matcher.match(record)

    def _has_turns(self, record: Record) -> bool:
        return bool(record.stretches and len(self._text))

    def prepare(self, record: Record) -> None:
        if self._has_turns(record):
            # They are built on first use, which should not be the first key press.
            _ = self._match(record).timelines

    def find_questions(self, record: Record) -> Iterator[Question]:
        if self._has_turns(record):
            yield from find_questions(self._match(record), record)

    def _decide(
        self, record: Record, starts: set[int], is_settled: Callable[[Stretch], bool]
    ) -> dict[Place, Stretch]:
        """The model's answers for the stretches around these offsets."""
        if not (near := _list_near(record.stretches or [], starts, _MAX_DISTANCE + _CONTEXT)):
            return {}
        # A turn with a speaker's label keeps its character, whatever is set beside it.
        labelled, analysis = pair_turns(self._labelled, near), self._match(record)
        held = [
            set_manually(s, CHARACTERS, ADDRESSEES)
            if s.characters and (index in labelled or is_settled(s))
            else s
            for index, s in enumerate(near)
        ]
        turns, ids = make_turns(self._text, held), {n: id for id, n in analysis.numbers.items()}
        return {
            s.place: analysis.apply(turn, role, ids) if turn.stretch is s else s
            for s, turn, role in zip(near, turns, analysis.predict(turns).roles, strict=True)
        }

    def update(
        self, before: Record, after: Record, is_settled: Callable[[Stretch], bool]
    ) -> list[Stretch]:
        stretches = after.stretches or []
        if not self._has_turns(after):
            return stretches
        gone, come = _subtract(before, after), _subtract(after, before)
        involved = {c.id for c in {*(before.cast or ())} ^ {*(after.cast or ())}}
        # A merge or a deletion may affect the whole book. It matters only where it leaves a role
        # empty.
        has_shrunk = len(after.cast or ()) < len(before.cast or ())
        describe = _count_people if has_shrunk else _describe
        edited = {p for p in gone | come if describe(gone.get(p)) != describe(come.get(p))}
        starts = {start for start, *_ in edited}
        if involved and before.stretches and not has_shrunk:
            earlier, later = (_list_mentions(self._match(r), involved) for r in (before, after))
            starts |= {start for start, _ in earlier ^ later}
        if not starts:
            return stretches
        old, new = (self._decide(record, starts, is_settled) for record in (before, after))
        updated = {p: _complete(come[p], new[p]) for p in edited & come.keys()}
        for stretch in (updated.get(place) or gone[place] for place in edited):
            involved.update(stretch.characters, stretch.addressees)
        for stretch in _list_near(stretches, starts, _MAX_DISTANCE):
            if (place := stretch.place) not in updated and place in old:
                updated[place] = _follow(stretch, old[place], new[place], involved)
        return [
            own if (own := updated.get(s.place)) and own != s and not is_settled(s) else s
            for s in stretches
        ]
