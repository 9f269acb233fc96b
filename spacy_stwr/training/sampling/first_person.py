"""Retell a story in the first person, so that a model learns that "ich" need not be speech.

The corpus has little first-person narration. In the German past tense the first and the third
person singular are alike, so swapping the pronouns gives sound sentences.
"""

import re

from spacy_stwr.schema import DIRECT, Record
from spacy_stwr.training.sampling.editing import edit

_PRONOUNS = {"er": "ich", "ihm": "mir", "ihn": "mich"} | {
    f"sein{ending}": f"mein{ending}" for ending in ("", "e", "em", "en", "er", "es")
}
# A bare "sein" before punctuation is the verb.
_PRONOUN = re.compile(r"\b(?:[Ee]r|[Ii]h[mn]|[Ss]eine[mnrs]?|[Ss]ein(?= +\w))\b")


def in_first_person(record: Record) -> Record:
    """Make "er" the narrator everywhere outside direct speech. Every word stays one word."""
    spoken = bytearray(len(record.text))
    for stretch in record.stretches or ():
        if stretch.type == DIRECT:
            start, end = stretch.start_char, stretch.end_char
            spoken[start:end] = b"\1" * (end - start)
    edits = []
    for match in _PRONOUN.finditer(record.text):
        if not spoken[match.start()]:
            word = _PRONOUNS[match[0].lower()]
            edits.append((*match.span(), word.title() if match[0].istitle() else word))
    return edit(record, edits)
