"""Decide the speakers and addressees of all turns, in two passes with a network each.

The second network's scores are added to those of the first.
"""

from dataclasses import dataclass

import numpy

from spacy_stwr.arrays import Bools, Floats, Ints, sigmoid
from spacy_stwr.characters.dialogue.candidates import Candidates
from spacy_stwr.characters.dialogue.chain import MOVES, find_marginals, normalise
from spacy_stwr.characters.dialogue.context import REPEATED, Context
from spacy_stwr.characters.dialogue.turn_features import Dialogue
from spacy_stwr.characters.linking.people import FIRST, NOBODY, STRANGER
from spacy_stwr.characters.network import Features, Network
from spacy_stwr.characters.timeline import in_blocks

# The networks' outputs. Each candidate has a score as speaker and one as addressee. Each turn has
# scores for the moves, and one for having an addressee at all.
FOR_EACH, FOR_ALL = 2, len(MOVES) + 1
# Scores are clipped to this range, so that a user's choice is never impossible.
LIMIT = 12.0
# A turn gets no speaker unless the best candidate has this share of a stranger's probability. It
# gets no addressee below the second probability.
_OPEN, _HEARD = 0.4, 0.25


@dataclass
class Pass:
    """The scores of all turns. `pairs` has the probability of each speaker and addressee."""

    candidates: Ints
    for_each: Floats
    for_all: Floats
    pairs: Floats


@dataclass
class Decisions:
    """For each turn: the people's numbers, or -1, and the two best speakers' probabilities."""

    speakers: Ints
    addressees: Ints
    probs: Floats
    rival_probs: Floats


def find_possible(candidates: Ints, fixed: Ints) -> Bools:
    """Turns × slots × slots: two different people, and the given ones where there are any."""
    speaks, hears = (
        (candidates >= 0) & ((fixed[:, [side]] < 0) | (candidates == fixed[:, [side]]))
        for side in (0, 1)
    )
    speaks &= candidates != NOBODY
    return speaks[:, :, None] & hears[:, None, :] & ~numpy.eye(candidates.shape[1], dtype=bool)


def _decode(scores: Pass, rows: Ints, dialogue: Dialogue, fixed: Ints) -> None:
    """Fill in `pairs` for the rows, which must include either the whole chain or none of it."""
    powers = numpy.exp(scores.for_each[rows].clip(-LIMIT, LIMIT), dtype=float)
    pairs = powers[:, :, None, 0] * powers[:, None, :, 1]
    pairs *= find_possible(scores.candidates[rows], fixed[rows])
    if (is_chained := dialogue.is_chained[rows]).sum() > 1:
        chain = dialogue.chain
        moves = numpy.exp(scores.for_all[chain, :-1].clip(-LIMIT / 2, LIMIT / 2), dtype=float)
        pairs[is_chained] = find_marginals(scores.candidates[chain], pairs[is_chained], moves)
    scores.pairs[rows] = normalise(pairs)


def run_first_pass(found: Candidates, network: Network) -> tuple[Pass, Context]:
    dialogue, blocks, repeated = found.dialogue, [], []
    for rows in in_blocks(everything := numpy.arange(len(dialogue))):
        inputs = found.describe(rows)
        blocks.append((inputs.candidates, *network.score(inputs)))
        repeated.append(numpy.stack([inputs.own[name] for name in REPEATED]))
    candidates, for_each, for_all = map(numpy.concatenate, zip(*blocks, strict=True))
    pairs = numpy.empty((*candidates.shape, candidates.shape[1]), dtype=numpy.float32)
    _decode(first := Pass(candidates, for_each, for_all, pairs), everything, dialogue, found.fixed)
    features: Features = dict(zip(REPEATED, numpy.concatenate(repeated, axis=1), strict=True))
    return first, Context(dialogue, candidates, pairs, features)


def decide(found: Candidates, first: Network, second: Network) -> Decisions:
    dialogue, (scores, context) = found.dialogue, run_first_pass(found, first)
    for level in range(1, dialogue.level.max() + 1):
        (rows,) = (dialogue.level == level).nonzero()
        for block in in_blocks(rows):
            for_each, for_all = second.score(context.describe(block, scores.pairs))
            scores.for_each[block] += for_each
            scores.for_all[block] += for_all
        _decode(scores, rows, dialogue, found.fixed)
    candidates, rows = scores.candidates, numpy.arange(len(dialogue))
    speaks = scores.pairs.sum(axis=2)
    speaker = (speaks * (candidates >= FIRST)).argmax(axis=1)
    probs, hears = speaks[rows, speaker], scores.pairs[rows, speaker]
    addressee = (hears * (candidates >= FIRST)).argmax(axis=1)
    # Someone who does not fit the frame's "er" or "sie" must be likelier than a stranger.
    fit = found.timelines.fit_pronoun(dialogue.pronoun, candidates[rows, speaker], dialogue.start)
    least = numpy.where(dialogue.is_framed & (fit < -0.5), 1.0, _OPEN)
    is_known = (candidates[rows, speaker] >= FIRST) & (probs > least * speaks[:, STRANGER])
    is_heard = sigmoid(scores.for_all[:, -1]) * hears[rows, addressee] > _HEARD * probs
    is_heard &= ~dialogue.features["is_thought"] & ~dialogue.features["to_oneself"]
    is_heard &= is_known & (candidates[rows, addressee] >= FIRST)
    return Decisions(
        numpy.where(is_known, candidates[rows, speaker], -1),
        numpy.where(is_heard, candidates[rows, addressee], -1),
        probs,
        numpy.sort(speaks, axis=1)[:, -2],
    )
