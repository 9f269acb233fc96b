"""How a book is told: in which person and tense, and whether it marks its speech.

Within a few hundred words, a first-person narrator and a long speech without marks look alike.
The frames of the chapters around tell them apart: "sagte ich", or only ever "sagte er".
"""

import numpy

from spacy_stwr.arrays import Bools, Floats
from spacy_stwr.german.context import sum_nearby
from spacy_stwr.german.words import Words

NARRATION_NAMES = (
    "text_seen",
    "frames_seen",
    "marked_frames",
    "unmarked_frames",
    "first_person_frames",
    "first_person_acts",
    "present_narration",
    "quoted_share",
)
# In words: how far the evidence reaches, and how much text counts as a book.
_REACH, _BOOK = 10_000, 4000

# The forms are spelled out, because stored weights depend on them.
_SAID = {
    *("sagte", "fragte", "frug", "rief", "antwortete", "erwiderte", "erwiederte", "entgegnete"),
    *("versetzte", "meinte", "sprach", "flüsterte", "murmelte", "schrie"),
}
_SAYS = {
    *("sagt", "fragt", "ruft", "antwortet", "erwidert", "entgegnet", "meint", "flüstert"),
    *("murmelt", "schreit"),
}
_DID = {
    *("ging", "sah", "stand", "trat", "saß", "blieb", "fühlte", "hörte", "nahm", "lief", "lag"),
    *("kam", "hielt", "zog"),
}
_DOES = {
    *("geht", "sieht", "steht", "tritt", "sitzt", "bleibt", "fühlt", "hört", "nimmt", "läuft"),
    *("liegt", "kommt", "hält", "zieht"),
}
_I, _THIRD = {"ich", "Ich"}, {"er", "Er", "sie", "Sie"}


def find_frames(words: Words) -> Bools:
    """The common verbs of saying that follow punctuation, as in ", sagte er"."""
    return words.among(_SAID | _SAYS) & words.shift(~words.is_word, 1)


def describe_narration(words: Words, *, with_marks: bool = True) -> Floats:
    """Words × NARRATION_NAMES, from about 0 to 1. Where there is little evidence, all are near 0.

    Without `with_marks`, it describes the text as if its quotation marks were removed.
    """
    if not len(words):
        return numpy.zeros((0, len(NARRATION_NAMES)), dtype=numpy.float32)
    told = (words.depth == 0) | (not with_marks)

    def count(flags: Bools) -> Floats:
        return sum_nearby(words, flags & told, _REACH)

    frames, closes = find_frames(words), words.closes & with_marks
    i, third = words.among(_I), words.among(_THIRD)
    i_beside, third_beside = (words.shift(f, 1) | words.shift(f, -1) for f in (i, third))
    did = words.among(_DID)
    size, framed = sum_nearby(words, numpy.ones(len(words)), _REACH), count(frames)
    marked = count(frames & (words.shift(closes, 1) | words.shift(closes, 2)))
    i_did, others_did = count(did & i_beside), count(did & third_beside)
    others_do = count(words.among(_DOES) & third_beside)
    rows = [
        numpy.minimum(size / _BOOK, 1),
        framed / (framed + 5),
        marked / (framed + 2),
        (framed - marked) / (framed + 2),
        numpy.minimum(4 * count(frames & words.shift(i, -1)) / (framed + 4), 1.5),
        2 * i_did / (i_did + others_did + 4),
        others_do / (others_do + others_did + i_did + 4),
        sum_nearby(words, ~told, _REACH) / (size + 500),
    ]
    return numpy.array(rows, dtype=numpy.float32).T
