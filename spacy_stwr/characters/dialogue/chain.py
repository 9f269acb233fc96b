"""A dialogue as a chain of pairs (speaker, addressee): a conditional random field.

A transition depends only on how the new pair relates to the old one. There are seven such MOVES,
and the network scores them at each turn. So the cost of a step is linear in the number of pairs.
"""

from typing import Any

import numpy

from spacy_stwr.arrays import Floats, Ints

MOVES = (
    "goes_on",  # A to B, then A to B
    "answers",  # B to A
    "turns_to_another",  # A to C
    "passes_on",  # B to C
    "another_answers",  # C to A
    "another_joins",  # C to B
    "new_pair",  # C to D
)
# When the chain is read backwards, "passes_on" and "another_answers" change places.
_REVERSED = [0, 1, 2, 4, 3, 5, 6]


def advance(pairs: Any, same: Any, moves: Any) -> Any:
    """Carry the weights of speaker × addressee over to the next turn, on NumPy's arrays or torch's.

    `pairs` must sum to 1. `same` is old slots × new slots, and is 1 where they hold one person.
    `moves` is MOVES × 1 × 1. All may have a further first axis.
    """
    into = same.swapaxes(-1, -2)
    kept = into @ pairs @ same
    swapped = kept.swapaxes(-1, -2)
    spoke, heard = into @ pairs.sum(-1)[..., None], into @ pairs.sum(-2)[..., None]
    on, answer, turn, passed, answered, joined, new = (
        moves[..., n, :, :] for n in range(len(MOVES))
    )
    return (
        (on - turn - joined + new) * kept
        + (answer - passed - answered + new) * swapped
        + ((turn - new) * spoke + (passed - new) * heard + new)
        + ((answered - new) * spoke + (joined - new) * heard).swapaxes(-1, -2)
    ).clip(min=1e-30)


def match_slots(old: Ints, new: Ints) -> numpy.ndarray:
    return (old[..., :, None] == new[..., None, :]) & (new[..., None, :] >= 0)


def normalise(pairs: Floats) -> Floats:
    return pairs / pairs.sum(axis=(-1, -2), keepdims=True)


def find_marginals(candidates: Ints, weights: Floats, moves: Floats) -> Floats:
    """The probability of each pair at each turn, given all turns.

    `weights` is turns × slots × slots. `moves` is turns × MOVES, for the step into each turn.
    """
    # The chain is walked from both ends at once, which halves the number of steps.
    same = match_slots(candidates[:-1], candidates[1:])
    same = numpy.stack([same, same[::-1].swapaxes(1, 2)], axis=1)
    moves = numpy.stack([moves[1:], moves[:0:-1, _REVERSED]], axis=1)[..., None, None]
    carried = numpy.ones((len(weights), 2, *weights.shape[1:]), dtype=weights.dtype)
    for turn in range(len(weights) - 1):
        pairs = normalise(weights.take([turn, -1 - turn], axis=0) * carried[turn])
        carried[turn + 1] = advance(pairs, same[turn].astype(float), moves[turn])
    return normalise(weights * carried[:, 0] * carried[::-1, 1])
