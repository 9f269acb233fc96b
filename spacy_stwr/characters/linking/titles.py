"""Which people have a noun as their title, and which given characters claim it."""

from collections import Counter, defaultdict

import numpy

from spacy_stwr.arrays import Ints
from spacy_stwr.characters.linking.people import FIRST, People
from spacy_stwr.characters.timeline import PairCounts
from spacy_stwr.characters.vocabulary import Category

_SUGGESTED = 4


def _tabulate(rows: list[tuple[int, int, float]]) -> PairCounts:
    table = numpy.array(rows, dtype=float).reshape(-1, 3)
    return PairCounts(table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2])


class Titles:
    """All pairs are (the number of a noun, a person).

    `counts` is how often the person bears the title, and `alike` whether they bear one with the
    same last part, as "Parteichef" and "Firmenchef" do. `claims` is 1 divided among claimants.
    `meant` is how often the noun has been taken for the person so far.
    """

    def __init__(self, people: People) -> None:
        mentions, own = people.mentions, people.of_mention.tolist()
        bearers, alike = (defaultdict[str, Counter[int]](Counter) for _ in range(2))
        titled = [(n, title) for n, m in enumerate(mentions.all) if m.names for title in m.titles]
        # The noun in "Karin Wessel, die Ministerin" is her title as in "Ministerin Wessel".
        for second in (mentions.appositions >= 0).nonzero()[0].tolist():
            pair = second, int(mentions.appositions[second])
            named, noun = pair if mentions.is_named[second] else pair[::-1]
            fits = mentions.genders[noun] * people.genders[own[named]] >= -0.3
            if (head := mentions.all[noun].head) and mentions.is_narrated[noun] and fits:
                titled.append((named, head))
        self.has_rank = numpy.zeros(len(people) + 1, dtype=bool)
        for number, title in titled:
            # A "Bundeskanzlerin" is also "die Kanzlerin".
            for cut in [0, *range(3, len(title.lemma) - 3)]:
                bearers[title.lemma[cut:]][own[number]] += 1
            alike[title.stem][own[number]] += 1
            self.has_rank[own[number]] |= title.category in (Category.RANK, Category.PERSON)
        self.titled, self.claimed = numpy.zeros((2, len(people) + 1))
        self.suggested = numpy.full((len(people) + 1, _SUGGESTED), -1)
        counts, likes, claims = [], [], []
        nouns, firsts = numpy.unique(people.noun_of, return_index=True)
        for noun, first in zip(nouns[1:].tolist(), firsts[1:].tolist(), strict=True):
            mention, gender = mentions.all[first], round(people.genders[noun])
            head = mention.titles[-1]
            given = [n for n, c in enumerate(people.claims, FIRST) if c.has_noun(mention, gender)]
            if not (given or head.lemma in bearers or head.stem in alike):
                continue
            counts += [(noun, other, float(n)) for other, n in bearers[head.lemma].items()]
            likes += [(noun, other, 1.0) for other in alike[head.stem]]
            claims += [(noun, other, 1 / len(given)) for other in given]
            self.titled[noun], self.claimed[noun] = bearers[head.lemma].total(), len(given)
            best = [p for c in (bearers[head.lemma], alike[head.stem]) for p, _ in c.most_common(2)]
            suggested = [*dict.fromkeys(given + best[:2] * (head.category != Category.ADDRESS))]
            self.suggested[noun, : len(suggested)] = suggested[:_SUGGESTED]
        self.counts, self.alike, self.claims = map(_tabulate, (counts, likes, claims))
        is_narrated = numpy.append(mentions.is_narrated & mentions.is_described, False)
        self.meant = PairCounts(people.noun_of[is_narrated], people.of_mention[is_narrated])
        self.narrated: Ints = numpy.bincount(people.noun_of[is_narrated], minlength=len(people) + 1)
