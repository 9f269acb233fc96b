"""Spread the segments' probabilities over their words, so that runs of them are clean stretches.

Frames get 0. A token between two words, such as a comma, gets the lower of their
probabilities: it joins two positive segments, and never ends a stretch.
"""

import numpy

from spacy_stwr.arrays import Bools, Floats
from spacy_stwr.features.frames import find_inquits, find_openings
from spacy_stwr.features.telling_words import CONJUNCTIONS
from spacy_stwr.features.view import View, shift
from spacy_stwr.german.context import find_quoted
from spacy_stwr.german.spelling import ELLIPSIS
from spacy_stwr.german.words import SENTENCE_ENDS, Words
from spacy_stwr.schema import DIRECT, FREE_INDIRECT, INDIRECT, REPORTED, TYPES

CHANNELS = (*TYPES, f"{DIRECT}_start", f"{DIRECT}_end")
# Either side of even odds: an edge costs the decoder a little, and between turns it gains a little.
_ANY_EDGE, _TURN_EDGE = 0.49, 0.52


def _spread(view: View, probabilities: Floats, *, inside: Bools, outside: Bools) -> Floats:
    """Tokens that are neither `inside` nor `outside` are between the others."""
    covered = (view.places >= view.starts[0]) & (view.places < view.ends[view.owners])
    (firm,) = (inside | outside).nonzero()
    scores = numpy.append((probabilities[view.owners] * (covered & ~outside))[firm], 0)
    before = firm.searchsorted(view.places, side="right") - 1
    return numpy.minimum(scores[before], scores[firm.searchsorted(view.places)])


def _find_infinitive_frames(view: View) -> Bools:
    """The "Er bat sie" of "Er bat sie zu bleiben": what precedes a reporting verb's infinitive."""
    frames = numpy.zeros(len(view.places), dtype=bool)
    infinitives = view.tag.equals("VVIZU") | shift(view.tag.equals("PTKZU"), 1)
    governed = (view.strength[view.heads] > 0) & view.is_finite[view.heads] & view.dep.equals("oc")
    for place in (infinitives & governed & (view.owners[view.heads] == view.owners)).nonzero()[0]:
        edge = view.tokens.starts.searchsorted(view.doc[view.tokens.starts[place]].left_edge.i)
        if view.heads[place] < edge:
            frames[view.starts[view.owners[place]] : edge] = True
    return frames


def _find_indirect_frames(view: View) -> Bools:
    words_follow = view.so_far(view.is_word) < view.count(view.is_word)[view.owners]
    frames = find_openings(view, view.form.equals(",", ":") & words_follow)
    embedded = view.begins_with(view.spelled(*CONJUNCTIONS)) | view.has(
        view.morph.contains("Mood=Sub") & (frames | ~view.has(frames)[view.owners])
    )
    return (frames | _find_infinitive_frames(view)) & ~embedded[view.owners]


def _find_turns(words: Words) -> tuple[Floats, Floats]:
    """Where one quotation ends and the next begins, no word between them can separate them."""
    begins = words.opens & shift(words.closes, 1)
    starts = numpy.where(begins, _TURN_EDGE, _ANY_EDGE)
    return starts, numpy.where(shift(begins, -1), _TURN_EDGE, _ANY_EDGE)


def score_words(view: View, probabilities: Floats) -> Floats:
    """From segments × TYPES to words × CHANNELS."""
    words, holding = view.tokens.words, view.tokens.holding
    spoken = view.is_word & ~view.form.equals("und", "oder")
    stops = view.form.among(SENTENCE_ENDS | {ELLIPSIS})
    quoted, marks = holding(find_quoted(words)), holding(words.opens | words.closes)
    # A quotation of a few words is part of a report. The marks of a longer one are its border.
    paired = view.count(holding(words.opens)) == view.count(holding(words.closes))
    phrase = marks & (paired & view.has(spoken & ~quoted))[view.owners] & ~shift(stops, 1)
    borders = stops | (marks & ~phrase)
    inquits = find_inquits(view)
    frames = inquits | find_openings(view, view.form.equals(":"))
    beside_quotation = view.has(quoted)[view.owners]
    parts = {
        DIRECT: (spoken | stops | quoted, ~quoted & (beside_quotation | frames)),
        INDIRECT: (spoken | phrase, borders | inquits | _find_indirect_frames(view)),
        FREE_INDIRECT: (spoken | stops, frames),
        REPORTED: (spoken | phrase, borders),
    }
    by_token = [
        _spread(view, column, inside=parts[name][0], outside=parts[name][1])
        for name, column in zip(TYPES, probabilities.T, strict=True)
    ]
    by_word = numpy.repeat(by_token, numpy.diff(view.tokens.edges), axis=1)
    return numpy.column_stack([*by_word, *_find_turns(words)]).astype(numpy.float32)
