"""Cut a text into clause-like segments (Schricker et al. 2019, section 3.1)."""

from collections.abc import Sequence
from itertools import pairwise

from spacy_stwr.german.quotes import CLOSING, OPENING
from spacy_stwr.german.spelling import DASH, ELLIPSIS
from spacy_stwr.german.words import SENTENCE_ENDS
from spacy_stwr.schema import Extent

_ENDS_CLAUSE = {",", ";", ":", CLOSING, "und"}
_TRAILING = {*",.;:!?)]", CLOSING, DASH, ELLIPSIS}


def _repair_sentences(forms: Sequence[str], sentence_starts: Sequence[int]) -> set[int]:
    """A sentence begins with its opening mark, and neither after a word nor after a comma."""
    repaired = set()
    for start in sentence_starts:
        while start and forms[start - 1] == OPENING:
            start -= 1
        if start and not forms[start - 1][-1].isalnum() and forms[start - 1] != ",":
            repaired.add(start)
    return repaired


def find_segments(
    forms: Sequence[str],
    verbs: Sequence[bool],
    *,
    sentence_starts: Sequence[int],
    paragraph_starts: Sequence[int],
) -> list[Extent]:
    """Extents that tile the tokens, whose `forms` tell quotation marks from apostrophes.

    A comma, semicolon, colon, closing mark or "und" ends a segment that holds a verb. The end of
    a sentence or paragraph ends any. Punctuation that follows stays on the left.
    """
    sentences = _repair_sentences(forms, sentence_starts)
    paragraphs = {start for start in paragraph_starts if not forms[start][0].islower()}
    cuts = [0]
    has_word = has_verb = ended = False
    for place, form in enumerate(forms):
        ended = ended or (has_word and place in sentences)
        if (ended and form not in _TRAILING) or (has_word and place in paragraphs):
            cuts.append(place)
            has_word = has_verb = ended = False
        has_word = has_word or form[0].isalnum() or form[-1].isalnum()
        has_verb = has_verb or verbs[place]
        ended = ended or (has_word and form in SENTENCE_ENDS) or (has_verb and form in _ENDS_CLAUSE)
    if not has_word and len(cuts) > 1:
        cuts.pop()
    return list(pairwise([*cuts, len(forms)])) if forms else []
