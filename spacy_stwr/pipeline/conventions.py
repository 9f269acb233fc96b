"""Weigh an engine's probabilities by how the document at hand sets off its speech.

An engine sees a few hundred words, in which a first-person narrator and a speaker without
quotation marks look alike. The document knows better: it shows how its framed speeches are set.
"""

from dataclasses import replace

import numpy

from spacy_stwr.engines.dense import logit, sigmoid
from spacy_stwr.engines.protocol import Prediction
from spacy_stwr.german.context import find_quoted, sum_nearby
from spacy_stwr.german.words import Bools, Floats, Words
from spacy_stwr.schema import DIRECT, FRAMES, TYPES

# In words: a chapter or so, since a collection may change its convention.
_REACH = 3000
# What the log odds of direct lose outside quotation marks, where no framed speech is unmarked.
_DOUBT = 6.0
# The doubt is gone where this share of the framed speeches is unmarked.
_UNMARKED = 0.7
_EDGE_AT_PARAGRAPH = 0.9


def _framed_edges(words: Words, starts: Floats, ends: Floats, frames: Floats) -> Floats:
    """For each word, the probability that a speech starts or ends there next to a frame."""
    padded = numpy.concatenate([[0], frames * words.is_word, [0, 0]])
    before = numpy.concatenate([[0], frames[:-1]])
    return starts * before + ends * numpy.maximum(padded[2:-1], padded[3:])


def _doubt(words: Words, quoted: Bools, edges: Floats) -> Floats:
    unmarked = sum_nearby(edges * ~quoted, _REACH)
    expected = 0.5 + min(len(words), 2 * _REACH) / 600
    share = unmarked / (sum_nearby(edges, _REACH) + expected)
    return _DOUBT * numpy.maximum(1 - share / _UNMARKED, 0)


def _paragraph_edges(words: Words, quoted: Bools) -> list[int]:
    """The first words of paragraphs that no quotation runs into, and that begin a sentence."""
    return [
        index
        for index in words.paragraph_starts.tolist()
        if (words.closes[index - 1] or not quoted[index - 1])
        and not words.forms[index][0].islower()
        and (words.ends_sentence[index - 1] or words.closes[index - 1] or words.opens[index])
    ]


def apply_conventions(prediction: Prediction, words: Words) -> Prediction:
    """A copy that doubts unmarked speech and parts stretches at paragraphs. It needs edges."""
    weighed = replace(prediction, scores=prediction.scores.copy())
    starts, ends = weighed.channel(f"{DIRECT}_start"), weighed.channel(f"{DIRECT}_end")
    direct, frames = weighed.channel(DIRECT), weighed.channel(FRAMES)
    if starts is None or ends is None or direct is None or frames is None:
        return prediction
    quoted = find_quoted(words)
    doubt = _doubt(words, quoted, _framed_edges(words, starts, ends, frames))
    direct[:] = numpy.where(quoted, direct, sigmoid(logit(direct) - doubt))
    first = numpy.array(_paragraph_edges(words, quoted), dtype=int)
    for name in TYPES:
        cover = weighed.scores[:, weighed.channels.index(name)]
        for suffix, rows in [("_start", first), ("_end", first - 1)]:
            if (edges := weighed.channel(name + suffix)) is not None:
                edges[rows] = numpy.maximum(edges[rows], _EDGE_AT_PARAGRAPH * cover[rows])
    return weighed
