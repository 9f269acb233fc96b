"""Speech, thought or writing, by rule (Schricker et al. 2019, section 3.3)."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from spacy.tokens import Span, Token

from spacy_stwr.german.lexicon import Entry, Lexicon
from spacy_stwr.german.words import SENTENCE_ENDS
from spacy_stwr.schema import DIRECT, FREE_INDIRECT, INDIRECT, REPORTED, SPEECH, THOUGHT

MAJORITY = {DIRECT: SPEECH, INDIRECT: THOUGHT, FREE_INDIRECT: THOUGHT, REPORTED: SPEECH}
# Words of a higher penalty report so seldom that they count only where they are marked as the cue.
_HIGHEST_PENALTY = 3
_LONGEST_CLAUSE = 40


def _is_punctuation(token: Token) -> bool:
    return not any(character.isalnum() for character in token.text)


def find_clause_before(span: Span) -> list[Token]:
    """The words between the last punctuation and the span, unless a sentence ends there."""
    clause: list[Token] = []
    for place in range(span.start - 1, -1, -1):
        token = span.doc[place]
        if token.is_space:
            continue
        if not _is_punctuation(token):
            clause.append(token)
        elif clause or token.text in SENTENCE_ENDS:
            break
        if len(clause) == _LONGEST_CLAUSE:
            break
    return clause[::-1]


def find_entries(tokens: Sequence[Token], lexicon: Lexicon) -> list[Entry]:
    """The reporting words among the tokens: by lemma, or by form where there are no lemmas."""
    tokens = [token for token in tokens if not token.is_space]
    if all(token.lemma and token.pos for token in tokens):
        return [entry for token in tokens if (entry := lexicon.look_up(token))]
    clauses = ([t.text for t in run] for gap, run in groupby(tokens, _is_punctuation) if not gap)
    return [entry for clause in clauses for entry in lexicon.search_forms(clause)]


def _search(span: Span, lexicon: Lexicon) -> Iterator[list[Entry]]:
    yield find_entries([token for cue in span._.stwr_cues for token in cue], lexicon)
    places = [list(span), find_clause_before(span)]
    # The cue of an indirect stretch is outside it, and that of a reported stretch inside.
    for tokens in reversed(places) if span.label_ == INDIRECT else places:
        yield [e for e in find_entries(tokens, lexicon) if e.penalty <= _HIGHEST_PENALTY]


def choose_medium(span: Span, lexicon: Lexicon) -> str:
    """The one medium that the nearest reporting words name, or else the type's most frequent.

    Direct and free indirect always take their most frequent medium.
    """
    if span.label_ in (INDIRECT, REPORTED):
        for entries in _search(span, lexicon):
            if media := {entry.medium for entry in entries if entry.medium}:
                return media.pop() if len(media) == 1 else MAJORITY[span.label_]
    return MAJORITY[span.label_]
