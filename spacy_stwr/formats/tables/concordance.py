"""A passage on one line, and the words on either side of it."""

import re

from spacy_stwr.german.words import split_words

_SPACE = re.compile(r"\s+")
_HYPHENATION = re.compile(r"[-‐⸗=¬\u00ad]\s+")
_BEFORE_CAPITAL = re.compile(r"(?<=\w-)[ \t]*\r?\n[ \t]*(?=[A-ZÄÖÜ])")
# A generous estimate of the characters per word, including spaces and punctuation.
_WORD_ROOM = 60


def unwrap(passage: str) -> str:
    """The passage without line breaks. Words that were hyphenated at a line end are joined."""
    if _HYPHENATION.search(passage):
        words, parts, position = split_words(passage), [], 0
        for start, end in zip(words.starts.tolist(), words.ends.tolist(), strict=True):
            parts += [passage[position:start], _HYPHENATION.sub("", passage[start:end])]
            position = end
        passage = _BEFORE_CAPITAL.sub("", "".join(parts) + passage[position:])
    return _SPACE.sub(lambda gap: gap[0] if gap[0].splitlines() == [gap[0]] else " ", passage)


def _take(chunks: list[str], count: int) -> list[str]:
    """The first chunks that contain `count` words. Punctuation on its own is not a word."""
    words = [place for place, chunk in enumerate(chunks, 1) if any(map(str.isalnum, chunk))]
    return chunks[: [0, *words][count]] if count < len(words) else chunks


def words_before(text: str, end_char: int, count: int) -> str:
    chunks = unwrap(text[max(end_char - _WORD_ROOM * count, 0) : end_char]).split()
    return " ".join(_take(chunks[::-1], count)[::-1])


def words_after(text: str, start_char: int, count: int) -> str:
    chunks = unwrap(text[start_char : start_char + _WORD_ROOM * count]).split()
    return " ".join(_take(chunks, count))
