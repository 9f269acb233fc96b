"""From probabilities for words to whole stretches. Every engine goes through this one decoder."""

from collections.abc import Mapping, Sequence

import numpy

from spacy_stwr.arrays import Bools, Floats, logit
from spacy_stwr.decoding.settings import Rules
from spacy_stwr.engines.protocol import TIERS, Candidate, Prediction
from spacy_stwr.schema import Extent


def _find_changes(flags: Bools) -> Bools:
    """For each place between words, and for both ends, whether a run begins or ends there."""
    padded = numpy.zeros(len(flags) + 2, dtype=bool)
    padded[1:-1] = flags
    return padded[1:] != padded[:-1]


def find_runs(scores: numpy.ndarray, *, threshold: float) -> list[Extent]:
    """Return (start, end) for each run of words at or above the threshold."""
    edges = _find_changes(scores >= threshold).nonzero()[0]
    return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))


def find_best_extents(
    scores: Floats, starts: Floats, ends: Floats, *, threshold: float, rules: Rules
) -> list[Extent]:
    """The set of extents, none overlapping, with the highest gain.

    A word inside gains its score less the threshold. An extent also gains the weighted log odds
    that its first word starts and its last word ends one. So a short dip does not split a
    stretch, and two turns side by side stay separate.
    """
    above = scores >= threshold
    if not above.any():
        return []
    tried = _find_changes(above)
    tried[:-1] |= starts > rules.possible_edge
    tried[1:] |= ends > rules.possible_edge
    (places,) = tried.nonzero()
    gained = numpy.concatenate([[0], (scores - threshold).cumsum(dtype=float)])[places]
    opening = rules.edge_weight * logit(starts[numpy.minimum(places, len(scores) - 1)]) - gained
    closing = rules.edge_weight * logit(ends[places - 1]) + gained
    # The best gains so far, outside and inside an extent, each with its chain of extents.
    outside, inside, start = 0.0, -numpy.inf, 0
    chain: tuple | None = None
    inside_chain = None
    for place, opens, closes in zip(
        places.tolist(), opening.tolist(), closing.tolist(), strict=True
    ):
        if inside + closes > outside:
            outside, chain = inside + closes, (start, place, inside_chain)
        if outside + opens > inside:
            inside, start, inside_chain = outside + opens, place, chain
    extents = []
    while chain:
        extents.append(chain[:2])
        chain = chain[2]
    return extents[::-1]


def propose(
    prediction: Prediction, thresholds: Mapping[str, float], rules: Rules
) -> list[Candidate]:
    """The stretches of all types, in text order, outer before inner."""
    return propose_for_each(prediction, [0, len(prediction.scores)], thresholds, rules)[0]


def propose_for_each(
    prediction: Prediction, edges: Sequence[int], thresholds: Mapping[str, float], rules: Rules
) -> list[list[Candidate]]:
    """The same for each text between two edges. Its stretches count from its own start."""
    candidates: list[set[Candidate]] = [set() for _ in edges[1:]]
    for tier, name in TIERS.items():
        scores = prediction.channel(tier)
        if scores is None or not len(scores):
            continue
        starts, ends = prediction.channel(f"{tier}_start"), prediction.channel(f"{tier}_end")
        threshold = max(thresholds[name], 0 if tier == name else rules.lowest_nested_threshold)
        has_any = numpy.logical_or.reduceat(scores >= threshold, edges[:-1])
        for number in has_any.nonzero()[0].tolist():
            own = slice(edges[number], edges[number + 1])
            if starts is None or ends is None:
                extents = find_runs(scores[own], threshold=threshold)
            else:
                extents = find_best_extents(
                    scores[own], starts[own], ends[own], threshold=threshold, rules=rules
                )
            candidates[number] |= {Candidate(start, end, name) for start, end in extents}
    return [sorted(own, key=lambda c: (c.start, -c.end, c.type)) for own in candidates]
