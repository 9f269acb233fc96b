"""Which named people bear a noun as their title, and which given ones claim it."""

from collections import defaultdict

import numpy

from spacy_stwr.arrays import Ints
from spacy_stwr.characters.casting.people import People
from spacy_stwr.characters.timeline import PairCounts
from spacy_stwr.characters.vocabulary import Sort

_SUGGESTED = 4


def _tabulate(rows: list[tuple[int, int, float]]) -> PairCounts:
    table = numpy.array(rows, dtype=float).reshape(-1, 3)
    return PairCounts(table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2])


class Titles:
    """All pairs are (the nameless person of a noun, another person).

    `counts` is how often the other bears the title, and `alike` whether they bear one with the same
    last part, as "Bundeskanzlerin" is to "Kanzlerin". `claims` is 1 divided among the claimants.
    """

    def __init__(self, people: People) -> None:
        bearers, alike, claimants = defaultdict(list), defaultdict(list), defaultdict(list)
        for number, person in enumerate(people.table):
            for title, count in person.titles.items():
                bearers[title.lemma].append((number, count))
                alike[title.stem].append(number)
                if title.sort == Sort.RANK and title.stem != title.lemma:
                    bearers[title.stem].append((number, count))
            for lemma in sorted(person.claim.heads) if person.claim else ():
                claimants[lemma].append(number)
        size = len(people.table) + 1
        self.titled, self.claimed = numpy.zeros(size), numpy.zeros(size)
        self.has_rank = numpy.array(
            [*(any(t.sort == Sort.RANK for t in p.titles) for p in people.table), False]
        )
        self._suggested = numpy.full((size, _SUGGESTED), -1)
        counts, likes, claims = [], [], []
        for number, person in enumerate(people.table):
            if not (head := person.head):
                continue
            own = [n for n in claimants[head.lemma] if people.table[n].gender * person.gender >= 0]
            counts += [(number, other, float(count)) for other, count in bearers[head.lemma]]
            likes += [(number, other, 1.0) for other in alike[head.stem]]
            claims += [(number, other, 1 / len(own)) for other in own]
            self.titled[number] = sum(count for _, count in bearers[head.lemma])
            self.claimed[number] = len(own)
            best = [other for other, _ in sorted(bearers[head.lemma], key=lambda pair: -pair[1])]
            best += alike[head.stem]
            suggested = list(dict.fromkeys(own + best[:2] * (head.sort != Sort.ADDRESS)))[
                :_SUGGESTED
            ]
            self._suggested[number, : len(suggested)] = suggested
        self.counts, self.alike, self.claims = map(_tabulate, (counts, likes, claims))

    def suggest(self, nameless: Ints) -> Ints:
        """For each, a row of people whom the noun may mean wherever it stands, padded with -1."""
        return self._suggested[nameless]
