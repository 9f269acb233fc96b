"""Vary a text's typography and spelling. Its length stays, so that every offset stays right."""

import re
from random import Random

from spacy_stwr.german.spelling import DASH
from spacy_stwr.german.words import Words, split_words

_CONVENTIONS = [
    ("»«", "›‹"),
    ("«»", "‹›"),
    ("„“", "‚‘"),
    ('„"', "‚'"),
    ("“”", "‘’"),
    ('""', "''"),
]
_RESPELLINGS = [
    ("ei", "ey"),
    ("k", "c"),
    ("z", "c"),
    ("I", "J"),
    ("ß", "s"),
    ("n", "u"),
    ("ä", "e"),
]


def _marks(words: Words) -> list[int]:
    return ((words.opens | words.closes) & ~words.is_implied).nonzero()[0].tolist()


def _rewrite(words: Words, glyphs: dict[int, str]) -> str:
    characters = list(words.text)
    for index, glyph in glyphs.items():
        start, end = words.characters(index, index + 1)
        characters[start:end] = glyph.ljust(end - start)
    return "".join(characters)


def swap_marks(text: str, random: Random) -> str:
    """Another convention: Swiss, English, straight."""
    words = split_words(text)
    convention = random.choice(_CONVENTIONS)
    glyphs = {i: convention[int(words.depth[i] > 1)][int(words.closes[i])] for i in _marks(words)}
    return _rewrite(words, glyphs)


def dash_marks(text: str, random: Random) -> str:
    """No marks, but a dash before each speech that begins a sentence or a paragraph."""
    words = split_words(text)
    begins = words.shift(words.ends_sentence | words.closes, 1)
    begins[:1] = begins[words.paragraph_starts] = True
    dashed = begins & words.opens & (words.depth < 2)
    return _rewrite(words, {index: DASH if dashed[index] else " " for index in _marks(words)})


def drop_marks(text: str, random: Random) -> str:
    """No marks at all, or now and then dashes."""
    if random.random() < 0.2:
        return dash_marks(text, random)
    words = split_words(text)
    return _rewrite(words, dict.fromkeys(_marks(words), " "))


def unbalance_marks(text: str, random: Random) -> str:
    """Marks that the printer or the scanner lost."""
    words = split_words(text)
    return _rewrite(words, {index: " " for index in _marks(words) if random.random() < 0.12})


def respell(text: str, random: Random) -> str:
    """Old spellings and scanning errors, in a few of the places where they could be."""
    old, new = random.choice(_RESPELLINGS)
    return re.sub(old, lambda match: new if random.random() < 0.15 else old, text)


VARIATIONS = {
    "swap_marks": swap_marks,
    "drop_marks": drop_marks,
    "dash_marks": dash_marks,
    "unbalance_marks": unbalance_marks,
    "respell": respell,
}


def vary(text: str, chances: dict[str, float], random: Random) -> tuple[str, bool]:
    """Apply each of VARIATIONS with its probability. Also say whether the marks were kept."""
    has_marks = True
    for name, chance in chances.items():
        if random.random() < chance:
            text = VARIATIONS[name](text, random)
            has_marks &= VARIATIONS[name] not in (drop_marks, dash_marks)
    return text, has_marks
