"""Go on from a saved review, although the text or the user's own markup has changed since."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from spacy_stwr.characters.documents import take_attributions
from spacy_stwr.corrections.keeping import Ranges, find_rivals
from spacy_stwr.corrections.losses import find_losses
from spacy_stwr.corrections.marks import hides_deletions, list_manual
from spacy_stwr.corrections.moving import move_record, pair_versions
from spacy_stwr.schema import (
    ATTRIBUTIONS,
    CAST_LAYERS,
    CHARACTERS,
    SPAN,
    Extent,
    Record,
    Stretch,
    in_text_order,
)


@dataclass
class Resumed:
    """The input's records with the review's work, and what the user should be told of that.

    `unplaced` are the corrections whose text is gone, and `overruled` the user's own markup that
    the review contradicts.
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


def _take_own_markup(review: Record, own: Record) -> Record:
    """Add what the input itself marks by now, wherever the review has left that open."""
    stretches = {stretch.place: replace(stretch) for stretch in review.stretches or ()}
    deleted = {*(review.deleted or ())}
    for marked in filter(list_manual, own.stretches or ()):
        if known := stretches.get(marked.place):
            names = [name for name in list_manual(marked) if name not in list_manual(known)]
            values = {name: getattr(marked, name) for name in names if name != SPAN}
            values |= {"character_score": 1.0} if CHARACTERS in names else {}
            stretches[marked.place] = replace(known, manual=(*known.manual, *names), **values)
        elif marked.place not in deleted and not hides_deletions(review):
            present = list(stretches.values())
            rivals = [present[index] for index in find_rivals([marked], present)]
            if not any(SPAN in rival.manual for rival in rivals):
                stretches = {s.place: s for s in present if s not in rivals}
                stretches[marked.place] = marked
    ordered = in_text_order(stretches.values())
    take_attributions(ordered, own.source.get(ATTRIBUTIONS, []))
    return _with_stretches(review, ordered, own)


def _fill(review: Record, added: list[Extent], annotate: Callable[[Record], Record]) -> Record:
    """Find the stretches of new passages. The rest stays as the page has shown it."""
    fresh, passages = annotate(replace(review, deleted=review.deleted or [])), Ranges(added)
    old = review.stretches or []
    new = [s for s in fresh.stretches or () if passages.touching(*s.extent)]
    rivals, last = find_rivals(old, new), max((s.utterance or 0 for s in old), default=0)
    kept = [
        replace(s, utterance=s.utterance and s.utterance + last)
        for index, s in enumerate(new)
        if index not in rivals
    ]
    return _with_stretches(review, old + kept, fresh)


def resume(
    saved: list[Record], records: list[Record], annotate: Callable[[Record], Record]
) -> Resumed | None:
    """Carry a review over to the input as it is now, or give None if it is of another text.

    `annotate` decides what is open in a record. A new document comes back as it was read.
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
