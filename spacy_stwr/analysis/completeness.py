"""Check whether an annotation is complete, or has only some of the stretches."""

import warnings
from collections.abc import Collection

import numpy

from spacy_stwr.corrections.manual import is_own_markup
from spacy_stwr.errors import InputError, StwrWarning
from spacy_stwr.german.words import split_words
from spacy_stwr.schema import SELECTION, TYPES, Record

# Titles and the like are in quotation marks too, so complete markup may leave out this share.
_UNMARKED = 0.1


def _measure_unmarked(record: Record) -> float | None:
    """The share of the words in quotation marks that lie in no stretch, if there are any."""
    words = split_words(record.text, quotations=record.source.get("quotations", ()))
    quoted = (words.depth > 0) & ~words.opens & ~words.closes
    marked = numpy.zeros(len(words), dtype=bool)
    for stretch in record.stretches or ():
        marked[slice(*words.find(*stretch.extent))] = True
    return float((quoted & ~marked).sum() / quoted.sum()) if quoted.any() else None


def is_partly_marked(record: Record) -> bool:
    """Whether the user's own <said> elements clearly leave out a part of the speech."""
    return is_own_markup(record) and (_measure_unmarked(record) or 0) > _UNMARKED


def check_media(record: Record) -> None:
    """Before filtering by medium: fail if no stretch has one, and warn if some have none."""
    stretches = record.stretches or ()
    if not (unknown := sum(not stretch.medium for stretch in stretches)):
        return
    if unknown == len(stretches):
        raise InputError(
            f"{record.id!r} has no medium to filter by: its stretches are not labelled as "
            "speech, thought or writing. Annotate it with the engine 'compact'."
        )
    cause = f"{unknown:,} of {len(stretches):,} stretches have no medium, and are left out."
    warnings.warn(StwrWarning(f"{record.id}: {cause}"), stacklevel=1)


def check_countable(
    record: Record, types: Collection[str] = (), media: Collection[str] = ()
) -> None:
    """Warn or fail if counting these types (by default, all) would miss stretches."""
    present, options = {s.type for s in record.stretches or ()}, record.provenance.get(SELECTION)
    unknown = [name for name in types if name not in record.annotated]
    if missing := [name for name in unknown if name not in present]:
        why = f"by {options}" if options else "when it was annotated"
        raise InputError(
            f"{record.id!r} has no {missing[0]} stretches to count: they were left out {why}. "
            "Count the original text, or a complete result."
        )
    if media:
        check_media(record)
    cause = None
    if options:
        cause = (
            f"this result was filtered with {options}, so only the remaining stretches are counted."
        )
    elif unknown:
        cause = (
            f"{unknown[0]} stretches are labelled only in part, so some may be missing from the "
            "counts."
        )
    elif is_own_markup(record) and (
        not present.issuperset(types or TYPES) or _measure_unmarked(record) is None
    ):
        cause = (
            f"only the file's own <said> elements are counted ({', '.join(sorted(present))}). If "
            "that markup is incomplete, annotate the file first and count the result."
        )
    if cause:
        warnings.warn(StwrWarning(f"{record.id}: {cause}"), stacklevel=1)
