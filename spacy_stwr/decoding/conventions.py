"""Weigh an engine's probabilities by how the document at hand sets off its speech.

An engine sees a few hundred words, in which a first-person narrator and a speaker without
quotation marks look alike. The document knows better: it shows how its framed speeches are set.
"""

from dataclasses import replace

import numpy

from spacy_stwr.arrays import Bools, Floats, Ints, logit, sigmoid
from spacy_stwr.decoding.settings import Rules
from spacy_stwr.engines.protocol import Prediction
from spacy_stwr.german.context import find_quote_depth, sum_nearby
from spacy_stwr.german.sentences import find_sentence_starts
from spacy_stwr.german.spelling import DASH
from spacy_stwr.german.words import Words
from spacy_stwr.schema import DIRECT, FRAMES, INDIRECT, TYPES, Extent

_DASHES = frozenset({DASH, "-"})


def _beside_frames(words: Words, frames: Floats) -> tuple[Floats, Floats]:
    """For each word, the probabilities that a frame ends before it and that one follows it."""
    spelled = frames * words.is_word
    return words.shift(frames, 1), numpy.maximum(words.shift(spelled, -1), words.shift(spelled, -2))


def _in_dashed_paragraph(words: Words) -> Bools:
    """The words of the paragraphs that open with a dash, which some books use for a mark."""
    starts = numpy.union1d(words.paragraph_starts, words.edges[:-1]).astype(int)
    return words.among(_DASHES)[starts].repeat(numpy.diff(starts, append=len(words)))


def _doubt(words: Words, quoted: Bools, edges: Floats, rules: Rules) -> Floats:
    reach, (starts, ends) = rules.convention_reach, words.bounds
    expected = 0.5 + numpy.minimum(ends - starts, 2 * reach) / rules.words_per_speech
    share = sum_nearby(words, edges * ~quoted, reach) / (sum_nearby(words, edges, reach) + expected)
    # A frame vouches for its own sentence: many a text quotes speech, but not thought.
    sentence = (~words.shift(~words.ends_sentence, 1)).cumsum()
    vouched = numpy.minimum(numpy.bincount(sentence, edges * ~quoted), 1)[sentence]
    vouched[_in_dashed_paragraph(words)] = 1
    return rules.doubt * numpy.maximum(1 - share / rules.unmarked_share, 0) * (1 - vouched)


def _find_sure_quotations(words: Words, depth: Ints, rules: Rules) -> list[Extent]:
    """Long quotations are speech, and so is where an excerpt begins or ends inside one."""
    sure = [(a, b) for a, b in words.quotations if b - a >= rules.long_quotation and depth[a] == 1]
    is_stray = depth > words.depth
    (starts,) = (is_stray & ~words.shift(is_stray, 1)).nonzero()
    (lasts,) = (is_stray & ~words.shift(is_stray, -1)).nonzero()
    opened = words.opens & ~words.shift(words.is_word, 1)
    closed = words.closes & (words.shift(~words.is_word, 1) | words.shift(~words.is_word, -1))
    is_cut = (starts == words.bounds[0][starts]) & closed[lasts]
    is_cut |= (lasts + 1 == words.bounds[1][lasts]) & opened[starts]
    return [*sure, *zip(starts[is_cut].tolist(), (lasts[is_cut] + 1).tolist(), strict=True)]


def _raise_inner_speech(
    words: Words, depth: Ints, weighed: Prediction, direct: Floats, rules: Rules
) -> None:
    """Speech in speech is too rare to be learned well, but its marks give it away.

    Nine in ten of the corpus's inner quotations after a colon or with end punctuation are speech.
    """
    cover, starts, ends = (weighed.channel(f"nested_{DIRECT}{s}") for s in ("", "_start", "_end"))
    if cover is None or starts is None or ends is None:
        return
    for start, end in words.quotations:
        if depth[start] > 1 and (words.forms[start - 1] == ":" or not words.is_word[end - 2]):
            cover[start:end] = numpy.maximum(
                cover[start:end], rules.inner_speech * direct[start:end]
            )
            starts[start] = ends[end - 1] = rules.inner_speech


def _paragraph_edges(words: Words, quoted: Bools) -> list[int]:
    """The first words of paragraphs that no quotation runs into, and that begin a sentence."""
    return [
        index
        for index in words.paragraph_starts.tolist()
        if (words.closes[index - 1] or not quoted[index - 1])
        and not words.forms[index][0].islower()
        and (words.ends_sentence[index - 1] or words.closes[index - 1] or words.opens[index])
    ]


def _sentence_edges(words: Words) -> list[int]:
    parts = zip(words.parts, words.edges, strict=False)
    return [edge + start for part, edge in parts for start in find_sentence_starts(part)[1:]]


def apply_conventions(prediction: Prediction, words: Words, rules: Rules) -> Prediction:
    """A copy that doubts unmarked speech and splits stretches that run on. It needs edges."""
    weighed = replace(prediction, scores=prediction.scores.copy())
    starts, ends = weighed.channel(f"{DIRECT}_start"), weighed.channel(f"{DIRECT}_end")
    direct, frames = weighed.channel(DIRECT), weighed.channel(FRAMES)
    if starts is None or ends is None or direct is None or frames is None:
        return prediction
    depth = find_quote_depth(words)
    quoted = depth > 0
    after_frame, before_frame = _beside_frames(words, frames)
    if rules.doubt:
        doubt = _doubt(words, quoted, starts * after_frame + ends * before_frame, rules)
        direct[:] = numpy.where(quoted, direct, sigmoid(logit(direct) - doubt))
    for start, end in _find_sure_quotations(words, depth, rules) if rules.trust else ():
        direct[start:end] = sigmoid(
            logit(direct[start:end]) + rules.trust * (1 - frames[start:end])
        )
    if rules.inner_speech:
        _raise_inner_speech(words, depth, weighed, direct, rules)
    paragraphs = _paragraph_edges(words, quoted)
    for name in (name for name in TYPES if name in weighed.channels):
        # The corpora make a new stretch of each sentence that an indirect report runs on for.
        places = paragraphs + (_sentence_edges(words) if name == INDIRECT else [])
        first = numpy.array(places, dtype=int)
        cover = weighed.scores[:, weighed.channels.index(name)]
        for suffix, rows in [("_start", first), ("_end", first - 1)]:
            if (edges := weighed.channel(name + suffix)) is not None:
                edges[rows] = numpy.maximum(edges[rows], rules.edge_at_paragraph * cover[rows])
    return weighed
