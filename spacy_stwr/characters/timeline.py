"""Sorted lookup tables, for vectorised queries about thousands of people and positions."""

import numpy

from spacy_stwr.arrays import Bools, Floats, Ints

# Larger than any position in a text, and than any number of people.
FAR = 2**31


class Timeline:
    """The positions at which something happens to each person. Arguments are broadcast."""

    def __init__(self, people: Ints, places: Ints) -> None:
        keys = numpy.sort(people.astype(numpy.int64) * 2 * FAR + places)
        self._keys = numpy.concatenate([[-4 * FAR], keys, [2**62]])

    def _find(self, people: Ints, places: Ints) -> tuple[Ints, Ints]:
        keys = people * 2 * FAR + places
        return keys, self._keys.searchsorted(keys)

    def since(self, people: Ints, places: Ints) -> Ints:
        """The distance back to each person's last entry before a position, or FAR."""
        keys, found = self._find(people, places)
        return numpy.minimum(keys - self._keys[found - 1], FAR)

    def until(self, people: Ints, places: Ints) -> Ints:
        """The distance to each person's first entry at or after a position, or FAR."""
        keys, found = self._find(people, places)
        return numpy.minimum(self._keys[found] - keys, FAR)

    def has(self, people: Ints, starts: Ints, ends: Ints) -> Bools:
        return self.until(people, starts) < ends - starts

    def count(self, people: Ints, starts: Ints, ends: Ints) -> Ints:
        return numpy.maximum(self._find(people, ends)[1] - self._find(people, starts)[1], 0)


class PairCounts:
    """How often each ordered pair of people occurs, or the sum of its weights."""

    def __init__(self, first: Ints, second: Ints, weights: Floats | None = None) -> None:
        keys, inverse = numpy.unique(first.astype(numpy.int64) * FAR + second, return_inverse=True)
        self._keys = numpy.append(keys, 2**62)
        self._counts = numpy.bincount(inverse, weights, minlength=len(keys) + 1)

    def get(self, first: Ints, second: Ints | int) -> Floats:
        keys = first * FAR + second
        found = self._keys.searchsorted(keys)
        return numpy.where(self._keys[found] == keys, self._counts[found], 0)

    def find_commonest(self, size: int) -> Ints:
        """For each first person below `size`, the second with the highest count, or -1."""
        first, second = numpy.divmod(self._keys[:-1][self._counts[:-1].argsort(kind="stable")], FAR)
        commonest = numpy.full(size, -1)
        commonest[first] = second
        return commonest


def closeness(distances: Ints, reach: float) -> Floats:
    """1 at no distance, falling with its logarithm to 0 at `reach`."""
    return numpy.maximum(1 - numpy.log1p(numpy.maximum(distances, 0)) / numpy.log(reach), 0)


def rank(distances: Ints) -> Ints:
    """In each row, how many distances are smaller. FAR comes last."""
    smaller = (distances[:, None, :] < distances[:, :, None]).sum(axis=2)
    return numpy.where(distances >= FAR // 2, distances.shape[1], smaller)


def choose_strongest(people: Ints, weights: numpy.ndarray, count: int) -> Ints:
    """For each row, the `count` people with the highest sum of weights, padded with -1."""
    rows = numpy.broadcast_to(numpy.arange(len(people))[:, None], people.shape)
    used = (people >= 0) & (weights > 0)
    keys, inverse = numpy.unique(rows[used] * FAR + people[used], return_inverse=True)
    keys = keys[numpy.lexsort((-numpy.bincount(inverse, weights[used]), keys // FAR))]
    row, person = numpy.divmod(keys, FAR)
    place = numpy.arange(len(keys)) - row.searchsorted(row)
    chosen = numpy.full((len(people), count), -1)
    chosen[row[place < count], place[place < count]] = person[place < count]
    return chosen


def gather_nearby(places: Ints, at: Ints, before: int, after: int) -> tuple[Ints, Ints]:
    """For each of `at`, the indexes of the nearest `places`, and their offsets; FAR beyond them."""
    if not len(places):
        return numpy.zeros((len(at), 0), dtype=int), numpy.zeros((len(at), 0), dtype=int)
    indexes = places.searchsorted(at)[:, None] + numpy.arange(-before, after)
    clipped = indexes.clip(0, len(places) - 1)
    return clipped, numpy.where(indexes == clipped, places[clipped] - at[:, None], FAR)


def scaled(counts: numpy.ndarray) -> Floats:
    """Counts on a scale on which fifty are about 1."""
    return numpy.log1p(counts) / 4


def in_blocks(rows: Ints, size: int = 1000) -> list[Ints]:
    """Split rows into blocks, since a whole novel's features would take too much memory."""
    return [rows[first : first + size] for first in range(0, len(rows), size)]
