"""Find the words that may be a frame, cue or speaker, and their position relative to a stretch."""

from dataclasses import dataclass

import numpy

from spacy_stwr.arrays import Floats, Ints
from spacy_stwr.engines.neural.shape import COLUMN, TYPES
from spacy_stwr.engines.neural.tagged import Stretches, Tagged
from spacy_stwr.german.appositions import LONGEST_OPENING, count_opening
from spacy_stwr.schema import CUES, DIRECT, FRAMES, SPEAKERS, Extent

# For each role: the mentions tried before a stretch and from its start on, and their reach.
_SEARCH = {FRAMES: (2, 3, 40), CUES: (4, 7, 60), SPEAKERS: (10, 6, 400)}
_POSSIBLE, _LIKELY, _FRAME = 0.03, 0.5, 0.25
_PARTICLES = {"von", "v", "de", "van", "zu", "der"}
_PRONOUNS = {"Ich", "Du", "Er", "Sie", "Wir", "Ihr", "Ihnen"}
_DISTANCES = numpy.array([0, 1, 2, 4, 8, 16, 40])
_AT_MENTION = [COLUMN[name] for name in (*TYPES, "nested_direct", FRAMES)]
PAIR_FEATURES = 41


@dataclass
class Mentions:
    """Runs of words in text order. A mention's `head` is its likeliest word."""

    starts: Ints
    ends: Ints
    heads: Ints
    scores: Floats


def _may_be_in_name(form: str) -> bool:
    return form in _PARTICLES or (form[0].isupper() and form not in _PRONOUNS)


def find_mentions(tagged: Tagged, role: str) -> Mentions:
    """Likely words join into runs; for cues and speakers, a merely possible word stands alone."""
    scores = tagged.channel(role)
    if role == FRAMES:
        chosen = scores > _FRAME
        joins = chosen[1:] & chosen[:-1] & ~(tagged.ends_sentence[:-1] & tagged.is_word[1:])
    else:
        chosen = (scores > _POSSIBLE) & tagged.is_word
        likely = chosen & (scores > _LIKELY)
        joins = likely[1:] & likely[:-1]
        if role == SPEAKERS:
            # A name may have several words, but "nahm er Effis Hand" has two mentions.
            for index in joins.nonzero()[0].tolist():
                joins[index] = all(map(_may_be_in_name, tagged.forms[index : index + 2]))
    joins &= tagged.bounds[0][1:] == tagged.bounds[0][:-1]
    (starts,) = (chosen & ~numpy.concatenate([[False], joins])).nonzero()
    ends = (chosen & ~numpy.concatenate([joins, [False]])).nonzero()[0] + 1
    heads = starts.copy()
    for number in (ends - starts > 1).nonzero()[0]:
        heads[number] += scores[starts[number] : ends[number]].argmax()
    return Mentions(starts, ends, heads, scores[heads])


def skip_apposition(tagged: Tagged, mentions: Mentions, number: int) -> Extent:
    """The name that a mention is an apposition to, or else the mention itself.

    An engine prefers "Arzt" in "Klein, ein Arzt, sagte" if it does not know the name as one.
    """
    start, end = int(mentions.starts[number]), int(mentions.ends[number])
    floor, ceiling = (int(bound[start]) for bound in tagged.bounds)
    before = tagged.forms[max(start - LONGEST_OPENING - 1, floor) : start]
    comma = start - count_opening(before, tagged.forms[end : min(end + 1, ceiling)])
    if comma == start or not _may_be_in_name(tagged.forms[comma - 1]):
        return start, end
    if number and mentions.ends[number - 1] == comma:
        return int(mentions.starts[number - 1]), comma
    # Alone before the apposition and the cue, a word can only be the subject.
    is_alone = comma - 1 == floor or tagged.ends_sentence[comma - 2]
    is_cued = end + 1 < ceiling and tagged.channel(CUES)[end + 1] > _LIKELY
    return (comma - 1, comma) if is_alone and is_cued else (start, end)


def choose_pairs(mentions: Mentions, stretches: Stretches, role: str) -> Ints:
    """Stretches × places: the numbers of the mentions to try, in text order, or -1."""
    before, onward, reach = _SEARCH[role]
    first = mentions.starts.searchsorted(stretches.starts)[:, None]
    after = mentions.starts.searchsorted(stretches.ends)[:, None]
    # In a long speech, the mentions inside must not crowd out those that follow it.
    inside = onward // 2
    grid = numpy.concatenate(
        [
            first + numpy.arange(-before, inside),
            numpy.maximum(first + inside, after - 1) + numpy.arange(onward - inside + 1),
        ],
        axis=1,
    )
    exists = (grid >= 0) & (grid < len(mentions.starts))
    heads = mentions.heads[numpy.where(exists, grid, 0)]
    near = (heads > stretches.starts[:, None] - reach) & (heads < stretches.ends[:, None] + reach)
    near &= (heads >= stretches.floors) & (heads <= stretches.ceilings)
    return numpy.where(exists & near, grid, -1)


def count_along(tagged: Tagged) -> numpy.ndarray:
    """Running totals of what may lie between a stretch and a mention, for `describe_pairs`."""
    names = (FRAMES, CUES, SPEAKERS, f"{DIRECT}_start", DIRECT)
    totals = numpy.zeros((len(tagged) + 1, len(names) + 2))
    totals[1:, : len(names)] = tagged.scores[:, [COLUMN[name] for name in names]]
    totals[1:, -2], totals[1:, -1] = tagged.ends_sentence, ~tagged.is_word
    return totals.cumsum(axis=0)


def describe_pairs(
    tagged: Tagged,
    totals: numpy.ndarray,
    mentions: Mentions,
    stretches: Stretches,
    pairs: tuple[Ints, Ints],
) -> Floats:
    """Pairs × PAIR_FEATURES, for pairs given as (stretch numbers, mention numbers)."""
    stretch, mention = pairs
    start, end = stretches.starts[stretch], stretches.ends[stretch]
    head = mentions.heads[mention]
    before, after = head < start, head >= end
    gap_start = numpy.where(before, mentions.ends[mention], numpy.where(after, end, start))
    gap_end = numpy.maximum(numpy.where(before, start, mentions.starts[mention]), gap_start)
    distance = gap_end - gap_start
    between = (totals[gap_end] - totals[gap_start]).astype(numpy.float32).T
    frames, cues, speakers, turns, direct, sentences, punctuation = between
    score = mentions.scores[mention]
    columns = [
        before,
        after,
        ~(before | after),
        numpy.log1p(distance) / 3,
        numpy.log1p(numpy.maximum(distance - direct, 0)) / 3,
        *(distance <= _DISTANCES[:, None]),
        score,
        numpy.log(score) / 2,
        *numpy.minimum(between[[1, 2, 5, 6]], 1),
        *numpy.log1p([cues, speakers, sentences, punctuation]) / 2,
        (frames + 0.5) / (distance + 0.5),
        direct / (distance + 1),
        *numpy.maximum(1 - numpy.abs(turns - numpy.arange(5)[:, None]), 0),
        numpy.cos(numpy.pi * turns),
        *tagged.scores[head][:, _AT_MENTION].T,
        tagged.scores[start, COLUMN[DIRECT]],
        tagged.scores[start, COLUMN["continues"]],
        numpy.log(end - start) / 3,
        numpy.log(mentions.ends[mention] - mentions.starts[mention]),
        tagged.ends_sentence[mentions.ends[mention] - 1],
    ]
    return numpy.array(columns, dtype=numpy.float32).T
