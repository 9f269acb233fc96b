"""The one rule for where sentences begin, by punctuation alone."""

from functools import cache

from spacy_stwr.german.quotes import CLOSING
from spacy_stwr.german.spelling import DASH, ELLIPSIS
from spacy_stwr.german.words import SENTENCE_ENDS, Words

_ENDS = {*SENTENCE_ENDS, ELLIPSIS}
_TRAILING = {*_ENDS, CLOSING, ")", "]"}


@cache
def _abbreviations() -> set[str]:
    from spacy.lang.de.tokenizer_exceptions import TOKENIZER_EXCEPTIONS

    return {word[:-1] for word in TOKENIZER_EXCEPTIONS if word.endswith(".")}


def _is_shortened(form: str) -> bool:
    """An initial, an ordinal such as "3.", or an abbreviation."""
    is_initial, is_ordinal = len(form) == 1 and form.isalpha(), form.isdigit() and len(form) < 3
    return is_initial or is_ordinal or form in _abbreviations()


def find_sentence_starts(words: Words) -> list[int]:
    """The first word of each sentence. A frame belongs to the speech that it follows."""
    if not words:
        return []
    forms, starts = words.forms, {0, *words.paragraph_starts.tolist()}
    for index in words.among(_ENDS).nonzero()[0].tolist():
        if forms[index] == "." and _is_shortened(forms[index - 1]):
            continue
        start = index + 1
        while start < len(forms) and forms[start] in _TRAILING:
            start += 1
        first = next((form for form in forms[start : start + 3] if form != DASH), ",")
        if not first[0].islower() and first not in ",;:":
            starts.add(start)
    return sorted(starts)
