"""The people of a text, as numbers, and the person to whom each mention refers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy

from spacy_stwr.arrays import Bools, Floats, Ints
from spacy_stwr.cast import GROUP
from spacy_stwr.characters.linking.given import Claim
from spacy_stwr.characters.linking.names import Name
from spacy_stwr.characters.mentions.table import Mentions
from spacy_stwr.characters.timeline import FAR
from spacy_stwr.characters.vocabulary import Entry

# The first two numbers mean someone who is not among the candidates, and nobody. The characters of
# a user's cast follow, in their order.
STRANGER, NOBODY, FIRST = 0, 1, 2
# The log odds of a gender that a noun or a user states.
STATED = 8.0
ALTERNATIVES = 3


@dataclass
class People:
    """Arrays over people and over mentions. Each has an extra last value for the index -1.

    For each person, `heads` has the noun of someone without a name, and `gender_odds` the log odds
    of being female. `rivals` is the other person with whom they are most likely identical, and
    `rival_probs` is the probability of that.

    For each mention, `of_mention` is its person, and `certainty` the probability that it was linked
    correctly. `alternatives` has a row of other people whom a noun may mean in its scene. `noun_of`
    is the same number for all uses of one noun, and -1 for a name. The person with that number
    holds the noun's vocative uses, as in "Komm, Mutter".
    """

    mentions: Mentions
    claims: Sequence[Claim]
    names: dict[Name, list[int]]
    heads: list[Entry | None]
    gender_odds: Floats
    rivals: Ints
    rival_probs: Floats
    of_mention: Ints
    noun_of: Ints
    certainty: Floats
    alternatives: Ints
    alternative_probs: Floats

    def __len__(self) -> int:
        return len(self.heads) - 1

    def count(self, weights: numpy.ndarray) -> numpy.ndarray:
        """For each person, the sum of a value over their mentions."""
        return numpy.bincount(self.of_mention[:-1], weights, len(self) + 1)

    def _claimed(self, values: list[bool]) -> Bools:
        flags = numpy.zeros(len(self) + 1, dtype=bool)
        flags[FIRST : FIRST + len(values)] = values
        return flags

    @cached_property
    def uses(self) -> Ints:
        return numpy.bincount(self.of_mention[:-1], minlength=len(self) + 1)

    @cached_property
    def narrated(self) -> numpy.ndarray:
        return self.count(self.mentions.is_narrated)

    @cached_property
    def speaks(self) -> numpy.ndarray:
        return self.count(self.mentions.speaks)

    @cached_property
    def first_mentions(self) -> Ints:
        """The number of each person's first mention, or FAR if there is none."""
        firsts = numpy.full(len(self) + 1, FAR)
        people, numbers = numpy.unique(self.of_mention[:-1], return_index=True)
        firsts[people] = numbers
        return firsts

    @cached_property
    def is_linkable(self) -> Bools:
        """Who may be joined with someone else. Given characters and words of address may not."""
        is_linkable = (self.uses > 0) & ~self.is_given
        is_linkable[self.noun_of] = False
        return is_linkable

    @cached_property
    def is_nameless(self) -> Bools:
        """Who is known only by a noun, and so has no name and is not the narrator."""
        return ~(self.is_named | self.is_narrator)

    @cached_property
    def is_given(self) -> Bools:
        return self._claimed([True] * len(self.claims))

    @cached_property
    def is_named(self) -> Bools:
        claimed = self._claimed([bool(claim.names) for claim in self.claims])
        return (self.count(self.mentions.is_named) > 0) | claimed

    @cached_property
    def is_narrator(self) -> Bools:
        says_i = [m.writer < 0 and not (m.names or m.titles) for m in self.mentions.all]
        claimed = self._claimed([claim.is_narrator for claim in self.claims])
        return (self.count(numpy.array(says_i, dtype=bool)) > 0) | claimed

    @cached_property
    def is_institution(self) -> Bools:
        return 2 * self.count(self.mentions.flag("is_institution")) > self.uses

    @cached_property
    def is_group(self) -> Bools:
        is_many = (2 * self.count(self.mentions.is_plural) > self.uses) & ~self.is_named
        claimed = self._claimed([claim.character.gender == GROUP for claim in self.claims])
        return is_many | self.is_institution | claimed

    @cached_property
    def genders(self) -> Floats:
        """From -1 for surely male to 1 for surely female."""
        genders = numpy.tanh(self.gender_odds / 2)
        for number, claim in enumerate(self.claims, FIRST):
            genders[number] = claim.gender or genders[number]
        return genders

    @cached_property
    def nouns(self) -> Ints:
        """For a nameless person, the number of their first noun. For others, their own number."""
        nouns, (described,) = numpy.arange(len(self) + 1), (self.noun_of >= 0).nonzero()
        nouns[self.of_mention[described[::-1]]] = self.noun_of[described[::-1]]
        return numpy.where(self.is_nameless, nouns, numpy.arange(len(nouns)))

    def join(self, meant: Ints, probs: Floats | None = None) -> "People":
        """A copy in which each person has become the one in `meant`, with these probabilities."""
        own = self.of_mention
        # A noun may have been joined wrongly, so its gender counts less than it does for itself.
        is_open = ~numpy.array(list(map(bool, self.heads))) | (meant == numpy.arange(len(meant)))
        odds = numpy.where(is_open, self.gender_odds, self.gender_odds / 3)
        return replace(
            self,
            gender_odds=numpy.bincount(meant[:-1], odds[:-1], len(meant)).astype(numpy.float32),
            rivals=meant[self.rivals],
            alternatives=meant[self.alternatives],
            of_mention=meant[own],
            certainty=self.certainty if probs is None else self.certainty * probs[own],
        )

    def list_numbers(self) -> Ints:
        """Each person's own number, from which `join`'s argument can be made."""
        return numpy.append(numpy.arange(len(self)), -1)
