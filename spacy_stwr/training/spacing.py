"""Give a text that has a space around every token the spacing of print again."""

from dataclasses import replace

import numpy

from spacy_stwr.german.words import split_words
from spacy_stwr.schema import ROLES, Record

_CLINGS_LEFT, _CLINGS_RIGHT = {*",.;:!?)]“"}, {*"([„"}


def restore_spacing(record: Record) -> Record:
    """Drop the space before closing and after opening punctuation; move the stretches along."""
    words = split_words(record.text)
    kept = numpy.ones(len(record.text), dtype=bool)
    clings = words.among(_CLINGS_LEFT)[1:] | words.among(_CLINGS_RIGHT)[:-1]
    for place in words.ends[:-1][clings & (words.starts[1:] - words.ends[:-1] == 1)].tolist():
        # Two full stops would become an ellipsis, and two apostrophes a mark.
        kept[place] = record.text[place - 1] == record.text[place + 1] or record.text[place] != " "
    moved = [0, *kept.cumsum().tolist()]
    stretches = [
        replace(
            s,
            start_char=moved[s.start_char],
            end_char=moved[s.end_char],
            **{role: [(moved[a], moved[b]) for a, b in s.links(role)] for role in ROLES},  # type: ignore[arg-type]
        )
        for s in record.stretches or ()
    ]
    text = "".join(character for character, keep in zip(record.text, kept, strict=True) if keep)
    return replace(record, text=text, stretches=stretches, sections=[])
