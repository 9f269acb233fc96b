"""Labels for free: where a novel marks its speech, the marks say what is direct.

With the marks taken away in training, such a text teaches speech in books that print none.
"""

from collections.abc import Iterator

import numpy

from spacy_stwr.arrays import Bools
from spacy_stwr.decoding.extents import find_runs
from spacy_stwr.german.context import find_quote_depth
from spacy_stwr.german.narration import NARRATION_NAMES, describe_narration, find_frames
from spacy_stwr.german.words import Words, split_words
from spacy_stwr.schema import DIRECT, REPORTED, Extent, Record, Stretch, in_text_order

# In characters: enough of a novel to show how it is told.
_EXCERPT = 60_000
# Excerpts from one novel. First-person narration is rare, and is what unmarked speech resembles.
_FEW, _MANY = 2, 6
_MARKED, _FIRST_PERSON = 0.75, 0.6
_I = frozenset({"ich", "Ich", "mir", "mich"})
_ADDRESS = frozenset({"du", "Du", "dir", "Dir", "dich", "Dich", "Ihnen", "dachte"})


def find_speeches(words: Words) -> list[Extent]:
    """The quotations that stand apart from their sentence, and have no frame inside."""
    frames = find_frames(words)
    return [
        (start, end)
        for start, end in words.quotations
        if not (start and words.is_word[start - 1])
        and (not words.is_word[end - 2] or frames[end : end + 2].any())
        and not (frames[start:end] & (words.depth[start:end] == words.depth[start])).any()
    ]


def _find_doubtful(words: Words, speeches: list[Extent], *, says_i: bool) -> Bools:
    """Other quotations, and narrated sentences that may be speech or thought without marks."""
    told = words.depth == 0
    after_mark = numpy.convolve(words.closes, [0, 1, 1])[: len(words)] > 0
    hints = (find_frames(words) & ~after_mark) | words.among(_ADDRESS if says_i else _ADDRESS | _I)
    sentence = words.ends_sentence.cumsum() - words.ends_sentence
    doubtful = (find_quote_depth(words) > 0) | (numpy.bincount(sentence, hints & told) > 0)[
        sentence
    ]
    for start, end in speeches:
        doubtful[start:end] = False
    return doubtful


def _label(id: str, words: Words, *, says_i: bool) -> Record:
    speeches = find_speeches(words)
    doubtful = find_runs(_find_doubtful(words, speeches, says_i=says_i), threshold=1)
    stretches = [Stretch(*words.characters(*extent), DIRECT) for extent in speeches]
    # A stretch of two types counts neither for nor against them.
    stretches += [Stretch(*words.characters(*e), DIRECT, other_types=(REPORTED,)) for e in doubtful]
    return Record(id, words.text, in_text_order(stretches), annotated=(DIRECT,))


def _cut(text: str) -> Iterator[Extent]:
    start = 0
    while (end := text.find("\n\n", start + _EXCERPT)) > 0:
        yield start, end
        start = end + 2
    if not start:
        yield 0, len(text)


def label_excerpts(novel: Record) -> list[Record]:
    """A few excerpts from all over a novel, of those in which frames are next to marks."""
    found: dict[bool, list[tuple[int, Words]]] = {False: [], True: []}
    for start, end in _cut(novel.text):
        words = split_words(novel.text[start:end])
        narration = dict(zip(NARRATION_NAMES, describe_narration(words).mean(axis=0), strict=True))
        if narration["marked_frames"] > _MARKED:
            found[bool(narration["first_person_acts"] > _FIRST_PERSON)].append((start, words))
    return [
        _label(f"{novel.id}:{start}", words, says_i=says_i)
        for says_i, most in [(False, _FEW), (True, _MANY)]
        for start, words in found[says_i][:: max(len(found[says_i]) // most, 1)][:most]
    ]
