"""A dialogue as a chain of pairs (speaker, addressee): a conditional random field.

From one turn to the next, all that counts is how the new pair relates to the old. There are seven
MOVES, and the network weighs them anew at each turn. So a step costs as much as there are pairs.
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
# Seen backwards, passing on is being answered by another.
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
    same, moves = match_slots(candidates[:-1], candidates[1:]), moves[:, :, None, None]
    marginals = weights.copy()
    for turn in range(len(weights)):
        if turn:
            marginals[turn] *= advance(
                marginals[turn - 1], same[turn - 1].astype(float), moves[turn]
            )
        marginals[turn] /= marginals[turn].sum()
    later, backwards = numpy.ones(weights.shape[1:]), moves[:, _REVERSED]
    for turn in range(len(weights) - 1, 0, -1):
        later = later * weights[turn]
        later = advance(later / later.sum(), same[turn - 1].T.astype(float), backwards[turn])
        marginals[turn - 1] *= later
    return normalise(marginals)
