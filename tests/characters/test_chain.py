from itertools import product

import numpy

from spacy_stwr.characters.dialogue.chain import MOVES, find_marginals


def name_move(old, new):
    (speaker, addressee), (speaks, hears) = old, new
    if speaks == speaker:
        return "goes_on" if hears == addressee else "turns_to_another"
    if speaks == addressee:
        return "answers" if hears == speaker else "passes_on"
    return {speaker: "another_answers", addressee: "another_joins"}.get(hears, "new_pair")


def test_the_marginals_are_those_of_all_paths():
    random = numpy.random.default_rng(0)
    candidates = numpy.array([[0, 1, 2, 3], [3, 0, 4, -1], [2, 4, 0, 3]])
    filled = candidates >= 0
    weights = random.random((3, 4, 4)) * (1 - numpy.eye(4)) * filled[:, None] * filled[..., None]
    moves = numpy.exp(random.normal(size=(3, len(MOVES))))
    expected = numpy.zeros_like(weights)
    for path in product(product(range(4), repeat=2), repeat=3):
        people = [candidates[turn, list(slots)].tolist() for turn, slots in enumerate(path)]
        weight = numpy.prod([weights[turn][slots] for turn, slots in enumerate(path)])
        for turn in (1, 2):
            weight *= moves[turn, MOVES.index(name_move(people[turn - 1], people[turn]))]
        for turn, slots in enumerate(path):
            expected[turn][slots] += weight
    assert numpy.allclose(find_marginals(candidates, weights, moves), expected / expected[0].sum())
