"""Make the decoder's candidates well-formed: clean edges, no headings, and no two that cross."""

from collections.abc import Sequence

from spacy_stwr.decoding.paragraphs import cut_at_headings, join_paragraphs
from spacy_stwr.decoding.settings import Rules
from spacy_stwr.engines.protocol import Candidate
from spacy_stwr.german.quotes import CLOSING, OPENING
from spacy_stwr.german.words import Words
from spacy_stwr.schema import DIRECT, TYPES

_NEVER_FIRST = {*",.;:!?)", CLOSING}
_NEVER_LAST = {"(", OPENING}


def text_order(candidate: Candidate) -> tuple[int, int, int]:
    return candidate.start, -candidate.end, TYPES.index(candidate.type)


def trim(candidate: Candidate, words: Words) -> Candidate | None:
    """Drop stray punctuation at the edges, and give a direct stretch its quotation marks."""
    start, end, name = candidate
    forms = words.forms
    while start < end and forms[start] in _NEVER_FIRST:
        start += 1
    while start < end and forms[end - 1] in _NEVER_LAST:
        end -= 1
    inner = forms[start:end]
    if not any(form[0].isalnum() for form in inner):
        return None
    if name == DIRECT:
        # Further marks beside a stretch that has its own belong to a speech around it.
        if forms[start] != OPENING and start and forms[start - 1] == OPENING:
            start -= 1
        if forms[end - 1] != CLOSING or inner.count(OPENING) > inner.count(CLOSING):
            rest = next((i for i, f in enumerate(forms[end : end + 3]) if f not in ",.;!?"), 0)
            end += (rest + 1) * (forms[end + rest : end + rest + 1] == [CLOSING])
    return Candidate(start, end, name)


def _clip(candidate: Candidate, other: Candidate) -> Candidate:
    """The larger part of a candidate that crosses an edge of the other."""
    cut = other.start if candidate.start < other.start else other.end
    if cut - candidate.start >= candidate.end - cut:
        return candidate._replace(end=cut)
    return candidate._replace(start=cut)


def _cross(first: Candidate, second: Candidate) -> bool:
    (a, b), (c, d) = sorted([first[:2], second[:2]])
    return a < c < b < d


def _uncross(cluster: list[Candidate], words: Words) -> list[Candidate]:
    """Direct stretches, whose edges are the surest, keep theirs; then the longer stretch does."""
    kept: list[Candidate] = []
    for first in sorted(cluster, key=lambda c: (c.type != DIRECT, c.start - c.end)):
        candidate: Candidate | None = first
        for _ in range(4):
            other = candidate and next((k for k in kept if _cross(candidate, k)), None)
            if not candidate or not other:
                kept += [candidate] if candidate and candidate not in kept else []
                break
            candidate = trim(_clip(candidate, other), words)
    return kept


def tidy(candidates: Sequence[Candidate], words: Words, rules: Rules) -> list[Candidate]:
    """Trim the candidates, and return them nested or apart, in text order, outer before inner."""
    clusters: list[list[Candidate]] = []
    reach = 0
    trimmed = sorted(filter(None, (trim(c, words) for c in candidates)), key=text_order)
    parts = (
        whole if extent == whole[:2] else trim(Candidate(*extent, whole.type), words)
        for whole in join_paragraphs(trimmed, words, rules)
        for extent in cut_at_headings(whole[:2], words)
    )
    for candidate in sorted(filter(None, parts), key=text_order):
        if candidate.start >= reach:
            clusters.append([])
        clusters[-1].append(candidate)
        reach = max(reach, candidate.end)
    kept = (c for group in clusters for c in (_uncross(group, words) if group[1:] else group))
    return sorted(kept, key=text_order)
