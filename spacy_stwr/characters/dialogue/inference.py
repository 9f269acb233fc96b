"""Decide the speakers and addressees of all outermost turns together."""

from dataclasses import dataclass

import numpy

from spacy_stwr.arrays import Bools, Floats, Ints, logit, sigmoid
from spacy_stwr.characters.casting.people import FIRST, NOBODY
from spacy_stwr.characters.dialogue.chain import (
    MOVES,
    advance,
    find_marginals,
    match_slots,
    normalise,
)
from spacy_stwr.characters.dialogue.evidence import Evidence
from spacy_stwr.characters.dialogue.habits import weigh_habits
from spacy_stwr.characters.dialogue.register import weigh_registers
from spacy_stwr.characters.network import Parameters, score
from spacy_stwr.characters.timeline import in_blocks

# The network's outputs: for each candidate, to speak and to be addressed; for each turn, the
# moves, and whether it has an addressee at all.
FOR_EACH, FOR_ALL = 2, len(MOVES) + 1
# Scores are cut off here, so that a user's choice is never impossible.
LIMIT = 12.0
# Taken from the log odds of a man for "sagte sie". In a novel there is always a woman to prefer, so
# the network has not learned to leave the speaker open where a short text has none.
_CLASH = 3.0
# Taken from the log odds of someone who hardly speaks, for a long speech. Often that is only
# another name for a main character, which training counts as right and a cast's shares do not.
_SURPRISE = 0.2
# The lead of a letter's writer over its likeliest speaker. Novels have too few letters to teach it.
_WRITER = 4.0
_LEAST_CHANCE, _IS_ADDRESSED = 0.08, 0.3


@dataclass
class Decisions:
    """For each outermost turn: the people's numbers, or -1, and the speaker's probability."""

    speakers: Ints
    addressees: Ints
    chances: Floats


def find_possible(candidates: Ints, fixed: Ints) -> Bools:
    """Turns × slots × slots: two different people, and the given ones where there are any."""
    speaks, hears = (
        (candidates >= 0) & ((fixed[:, [side]] < 0) | (candidates == fixed[:, [side]]))
        for side in (0, 1)
    )
    speaks &= candidates != NOBODY
    return speaks[:, :, None] & hears[:, None, :] & ~numpy.eye(candidates.shape[1], dtype=bool)


def _weigh_writers(evidence: Evidence, rows: Ints, candidates: Ints, for_each: Floats) -> None:
    """Change the scores in place, for what the network does not know of letters."""
    wrote, narrates, quotes = (
        (candidates == people[rows, None]) & (candidates >= 0)
        for people in (evidence.writers, evidence.narrating, evidence.quoting)
    )
    for_each[wrote, 0] = for_each[wrote.any(axis=1), :, 0].max(axis=1) + _WRITER
    for_each[wrote, 1] = -LIMIT / 2
    # In a frame inside a letter, "ich" is always the writer, and "er" or "die Tante" is not.
    for_each[quotes, 0] = -LIMIT
    says_i = narrates & evidence.exchange.columns["by_i"][rows, None]
    for_each[says_i.any(axis=1), :, 0] = -LIMIT
    for_each[says_i, 0] = LIMIT


def _find_pairs(evidence: Evidence, parameters: Parameters) -> tuple[Ints, Floats, Floats]:
    exchange, blocks = evidence.exchange, []
    for rows in in_blocks(numpy.arange(len(exchange))):
        questions = evidence.ask(rows)
        for_each, for_all = score(parameters, questions)
        for_each[..., 0] -= _CLASH * evidence.find_clashes(rows, questions.candidates)
        for_each[..., 0] -= _SURPRISE * evidence.find_surprise(rows, questions.candidates)
        _weigh_writers(evidence, rows, questions.candidates, for_each)
        blocks.append((questions.candidates, for_each, for_all))
    candidates, for_each, for_all = map(numpy.concatenate, zip(*blocks, strict=True))
    powers = numpy.exp(for_each.clip(-LIMIT, LIMIT), dtype=float)
    pairs = (
        powers[:, :, None, 0] * powers[:, None, :, 1] * find_possible(candidates, evidence.fixed)
    )
    moves = numpy.exp(for_all[:, :-1].clip(-LIMIT / 2, LIMIT / 2), dtype=float)
    chain, last = exchange.chain, exchange.neighbour(-1)
    if len(exchange) == 1:
        return candidates, normalise(pairs), sigmoid(for_all[:, -1])
    first = numpy.zeros_like(pairs)
    first[chain] = find_marginals(candidates[chain], pairs[chain], moves[chain])
    pairs *= weigh_registers(exchange, candidates, first) * weigh_habits(
        exchange, candidates, first
    )
    pairs[chain] = find_marginals(candidates[chain], pairs[chain], moves[chain])
    (aside,) = (~exchange.is_chained & (last >= 0)).nonzero()
    same = match_slots(candidates[last[aside]], candidates[aside]).astype(float)
    pairs[aside] *= advance(pairs[last[aside]], same, moves[aside][:, :, None, None])
    return candidates, normalise(pairs), sigmoid(for_all[:, -1])


def decide(
    evidence: Evidence, parameters: Parameters, calibration: tuple[float, float]
) -> Decisions:
    """`calibration` is a slope and an offset for the log odds of the speaker."""
    candidates, pairs, is_addressed = _find_pairs(evidence, parameters)
    rows = numpy.arange(len(candidates))
    speaks = pairs.sum(axis=2) * (candidates >= FIRST)
    speaker = speaks.argmax(axis=1)
    # A noun whose every use means someone else is nobody to speak to.
    is_there = (evidence.presence.relations.mentioned > 0) | evidence.presence.people.column(
        "given"
    )
    hears = pairs[rows, speaker] * (candidates >= FIRST) * is_there[candidates]
    addressee, chances = hears.argmax(axis=1), speaks[rows, speaker]
    columns = evidence.exchange.columns
    is_known = (chances >= _LEAST_CHANCE) & ~(columns["by_anyone"] & ~columns["is_direct"])
    is_addressed *= ~columns["is_thought"] | columns["has_vocative"]
    is_heard = hears[rows, addressee] > 0.15 * pairs[rows, speaker].sum(axis=1)
    slope, offset = calibration
    return Decisions(
        numpy.where(is_known, candidates[rows, speaker], -1),
        numpy.where(
            is_known & is_heard & (is_addressed > _IS_ADDRESSED), candidates[rows, addressee], -1
        ),
        sigmoid(slope * logit(chances) + offset),
    )
