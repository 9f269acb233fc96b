"""What the whole document says about each word, for models that see only a window of it."""

import numpy

from spacy_stwr.arrays import Bools, Floats, Ints
from spacy_stwr.german.words import Words

CONTEXT_NAMES = (
    "after_opening",
    "after_closing",
    "near_previous_mark",
    "before_opening",
    "before_closing",
    "near_next_mark",
    "in_pair",
    "in_inner_pair",
    "pair_length",
    "pair_ends_in_punctuation",
    "after_stray_opening",
    "before_stray_closing",
    "quoted_share",
    "has_marks",
    "first_person_share",
    "second_person_share",
)
# In words. It is about the length of a corpus sample, so models have seen no more than this.
REACH = 600
# A mark without a partner sets off at most this many words.
_STRAY = 1000

_FIRST = ("ich", "mir", "mich", "mein", "meine", "meiner", "meinem", "meinen", "meines")
_SECOND = ("du", "dir", "dich", "dein", "deine", "deiner", "deinem", "deinen", "euch")
_FIRST_PERSON = frozenset(_FIRST + tuple(word.title() for word in _FIRST))
_SECOND_PERSON = frozenset(_SECOND + tuple(word.title() for word in _SECOND) + ("Ihnen",))


def _find_nearest(words: Words, flags: Bools) -> tuple[Ints, Ints]:
    """For each word, the last flagged one before it or -1, and the next or the number of words."""
    places, counts = numpy.concatenate([[-1], flags.nonzero()[0], [len(words)]]), flags.cumsum()
    previous, following = places[counts - flags], places[counts + 1]
    return (
        numpy.where(previous < words.bounds[0], -1, previous),
        numpy.where(following < words.bounds[1], following, len(words)),
    )


def sum_nearby(words: Words, values: numpy.ndarray, reach: int = REACH) -> numpy.ndarray:
    """For each word, the sum of the values of the words within reach."""
    total = numpy.concatenate([[0], values.cumsum(dtype=float)])
    index, (starts, ends) = numpy.arange(len(values)), words.bounds
    return total[numpy.minimum(index + reach, ends)] - total[numpy.maximum(index - reach, starts)]


def _closeness(distance: Ints) -> Floats:
    return numpy.maximum(1 - numpy.log(distance, dtype=numpy.float32) / numpy.log(REACH), 0)


def by_quotation_rule(words: Words) -> Bools:
    """The baseline for direct: the next mark closes, or the word follows a last mark that opens.

    Only double marks count.
    """
    if not len(words):
        return numpy.zeros(0, dtype=bool)
    marks = (words.opens | words.closes) & ~words.single
    previous, following = _find_nearest(words, marks)
    after_last = (following == len(words)) & numpy.append(words.opens, False)[previous]
    return marks | numpy.append(words.closes, False)[following] | after_last


def _beside_strays(words: Words) -> tuple[Bools, Bools]:
    """The words after an opening mark without a partner, and those before such a closing mark.

    Both reach across a pair of single marks, which is then an inner quotation, and neither
    into a heading.
    """
    stray = (words.opens | words.closes) & (words.depth == 0)
    if not stray.any():
        return stray, stray
    outer = stray | ((words.opens | words.closes) & (words.depth == 1) & ~words.single)
    index, bounds = numpy.arange(len(words)), outer.copy()
    for start, end in words.headings:
        bounds[start:end] = True
    previous, following = _find_nearest(words, bounds)
    after = numpy.append(words.opens & stray, False)[previous] & (index - previous < _STRAY)
    before = numpy.append(words.closes & stray, False)[following] & (following - index < _STRAY)
    free = stray | ~bounds
    return (after & free) | (words.opens & stray), (before & free) | (words.closes & stray)


def find_quote_depth(words: Words) -> Ints:
    """How many quotations lie around each word, counting marks that have no partner."""
    after, before = _beside_strays(words)
    return words.depth + (after | before)


def find_quoted(words: Words) -> Bools:
    return find_quote_depth(words) > 0


def describe_context(words: Words) -> Floats:
    """An array of words × CONTEXT_NAMES, with values of about 0 to 1."""
    context = numpy.zeros((len(CONTEXT_NAMES), len(words)), dtype=numpy.float32)
    if not len(words):
        return context.T
    row = dict(zip(CONTEXT_NAMES, context, strict=True))
    index = numpy.arange(len(words))
    marks = words.opens | words.closes
    opens, closes = numpy.append(words.opens, False), numpy.append(words.closes, False)
    previous, following = _find_nearest(words, marks)
    row["after_opening"][:], row["after_closing"][:] = opens[previous], closes[previous]
    row["before_opening"][:], row["before_closing"][:] = opens[following], closes[following]
    row["near_previous_mark"][:] = _closeness(index - previous) * (previous >= 0)
    row["near_next_mark"][:] = _closeness(following - index) * (following < len(words))
    for start, end in words.quotations:
        row["pair_length"][start:end] = min((end - start) ** 0.25 / 4, 1)
        row["pair_ends_in_punctuation"][start:end] = not words.is_word[end - 2]
    after, before = _beside_strays(words)
    paired, depth = words.depth > 0, words.depth + (after | before)
    row["in_pair"][:], row["in_inner_pair"][:] = paired, depth > 1
    row["after_stray_opening"][:], row["before_stray_closing"][:] = (
        after & ~paired,
        before & ~paired,
    )
    unquoted = depth == 0
    narration = sum_nearby(words, unquoted)
    row["quoted_share"][:] = 1 - narration / sum_nearby(words, index >= 0)
    row["has_marks"][:] = numpy.minimum(numpy.log1p(sum_nearby(words, marks)) / 3, 1)
    for name, forms in [("first", _FIRST_PERSON), ("second", _SECOND_PERSON)]:
        share = sum_nearby(words, words.among(forms) & unquoted) / (narration + 50)
        row[f"{name}_person_share"][:] = numpy.minimum(numpy.sqrt(share * 25), 1.5)
    return context.T
