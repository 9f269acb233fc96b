"""Resume a saved review, even if the text or the user's own markup has changed since."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from spacy_stwr.characters.documents import apply_attributions
from spacy_stwr.corrections.alignment import move_record, pair_versions
from spacy_stwr.corrections.comparing import find_losses
from spacy_stwr.corrections.manual import has_untracked_deletions, list_manual
from spacy_stwr.corrections.merging import Ranges, find_conflicts
from spacy_stwr.formats.cutting import CUT_FROM_TEI
from spacy_stwr.schema import (
    ADDRESSEES,
    ATTRIBUTIONS,
    CAST_LAYERS,
    CHARACTERS,
    SPAN,
    Extent,
    Record,
    Stretch,
    in_text_order,
)

_OPEN = 0.5


@dataclass
class Resumed:
    """The input's records with the review's corrections, and what to report to the user.

    `unplaced` are the corrections whose text is gone. `overruled` is the user's own markup that the
    review contradicts.
    """

    records: list[Record] = field(default_factory=list)
    has_changed: bool = False
    unplaced: list[str] = field(default_factory=list)
    overruled: list[str] = field(default_factory=list)


def _with_stretches(record: Record, stretches: list[Stretch], origin: Record) -> Record:
    """The record with these stretches, and with those characters of `origin` that they need."""
    named = {id for s in stretches for layer in CAST_LAYERS for id in getattr(s, layer)}
    named -= {character.id for character in record.cast or ()}
    cast = [*(record.cast or ()), *(c for c in origin.cast or () if c.id in named)]
    return replace(record, stretches=in_text_order(stretches), cast=cast or record.cast)


def _without_earlier_markup(review: Record, own: Record) -> Iterator[Stretch]:
    """Copies of the review's stretches, without values that came from the input's old markup.

    An edit on the page gives a manual stretch the score 1, and marks its characters as manual.
    """
    places, attributions = {*own.places}, own.source.get(ATTRIBUTIONS, [])
    ranges = Ranges([(start, end) for start, end, *_ in attributions])
    is_tei = "tei" in own.source or CUT_FROM_TEI in own.source
    for s in review.stretches or ():
        is_marked = is_tei and SPAN in s.manual and s.score != 1
        if is_marked and s.place not in places:
            continue
        is_attributed = s.is_given(CHARACTERS) and {*s.manual} <= {ADDRESSEES}
        if is_marked or (is_attributed and ranges.touching(*s.extent)):
            # Where the input no longer says who speaks, that is open again.
            score = _OPEN if s.is_given(CHARACTERS) else s.character_score
            yield replace(s, manual=(), character_score=score)
        else:
            yield replace(s)


def _take_own_persons(review: Record, own: Record) -> Record:
    """Take a person's new name from the input, unless the character was renamed on the page."""
    persons = {c.id: c for c in own.cast or () if c.manual and c.names}
    cast = [
        replace(c, name=new.name, names=list(dict.fromkeys(new.names + c.names)))
        if (new := persons.get(c.id)) and c.name != new.name and c.names[:1] == [c.name]
        else c
        for c in review.cast or ()
    ]
    return replace(review, cast=cast) if persons else review


def _take_own_markup(review: Record, own: Record) -> Record:
    """Apply the input's current markup wherever the review has no correction of its own."""
    stretches = {stretch.place: stretch for stretch in _without_earlier_markup(review, own)}
    deleted = {*(review.deleted or ())}
    for marked in filter(list_manual, own.stretches or ()):
        if known := stretches.get(marked.place):
            names = [name for name in list_manual(marked) if name not in list_manual(known)]
            values = {name: getattr(marked, name) for name in names if name != SPAN}
            values |= {"character_score": 1.0} if CHARACTERS in names else {}
            stretches[marked.place] = replace(known, manual=(*known.manual, *names), **values)
        elif marked.place not in deleted and not has_untracked_deletions(review):
            present = list(stretches.values())
            conflicts = [present[index] for index in find_conflicts([marked], present)]
            if not any(SPAN in conflict.manual for conflict in conflicts):
                stretches = {s.place: s for s in present if s not in conflicts}
                stretches[marked.place] = marked
    ordered = in_text_order(stretches.values())
    apply_attributions(ordered, own.source.get(ATTRIBUTIONS, []))
    return _with_stretches(_take_own_persons(review, own), ordered, own)


def _fill(review: Record, added: list[Extent], annotate: Callable[[Record], Record]) -> Record:
    """Find the stretches of new passages. The rest stays as the page has shown it."""
    fresh, passages = annotate(replace(review, deleted=review.deleted or [])), Ranges(added)
    old = review.stretches or []
    new = [s for s in fresh.stretches or () if passages.touching(*s.extent)]
    conflicts, last = find_conflicts(old, new), max((s.utterance or 0 for s in old), default=0)
    kept = [
        replace(s, utterance=s.utterance and s.utterance + last)
        for index, s in enumerate(new)
        if index not in conflicts
    ]
    return _with_stretches(review, old + kept, fresh)


def resume(
    saved: list[Record], records: list[Record], annotate: Callable[[Record], Record]
) -> Resumed | None:
    """Move a review to the current input. Return None if it belongs to another text.

    `annotate` predicts what is not set manually in a record. A new document is returned unchanged.
    """
    if not (pairs := pair_versions(saved, records)):
        return None
    resumed = Resumed(list(records), has_changed=len(pairs) < max(len(saved), len(records)))
    for number, old in enumerate(saved):
        if number not in pairs:
            losses = find_losses(old, Record(old.id, old.text))
            resumed.unplaced += [f"{old.id}: {loss}" for loss in losses]
            continue
        own = records[pairs[number]]
        moved, unplaced, added = move_record(old, own.text)
        # JSON Lines does not hold the user's own TEI, which a download is written into.
        moved = replace(moved, id=own.id, meta=old.meta | own.meta, source=own.source)
        moved = _take_own_markup(replace(moved, sections=own.sections), own)
        resumed.records[pairs[number]] = _fill(moved, added, annotate) if added else moved
        resumed.has_changed |= old.text != own.text
        resumed.unplaced += [f"{old.id}: {loss}" for loss in unplaced]
        cast = [replace(character, manual=False) for character in own.cast or ()]
        marked = replace(own, checked=None, deleted=None, cast=cast)
        resumed.overruled += [f"{own.id}: {loss}" for loss in find_losses(marked, moved)]
    return resumed
