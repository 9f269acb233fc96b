"""Align a gold document's labels with the turns, mentions and people that were found."""

from collections import defaultdict
from functools import cached_property

import numpy

from spacy_stwr.arrays import Ints, lie_within
from spacy_stwr.cast import IS_NOBODYS, MENTIONS, WORDS
from spacy_stwr.characters.attribution import TextAnalysis
from spacy_stwr.characters.linking.given import find_claimants, read_claim
from spacy_stwr.characters.linking.names import list_names
from spacy_stwr.characters.linking.people import FIRST, People
from spacy_stwr.characters.timeline import PairCounts
from spacy_stwr.pairing import pair_extents
from spacy_stwr.schema import TYPES, Record, Stretch

# Used instead of a gold character's number: not labelled, and not in the gold cast.
UNKNOWN, OUTSIDER = -1, 10**6


class Labels:
    """Gold characters are numbered as in the gold cast."""

    def __init__(self, gold: Record, analysis: TextAnalysis) -> None:
        self.gold, self.analysis, self.text = gold, analysis, analysis.mentions.text
        self.claims = [read_claim(c, analysis.weights.vocabulary) for c in gold.cast or ()]
        self.numbers = {claim.character.id: number for number, claim in enumerate(self.claims)}

    @cached_property
    def of_turn(self) -> dict[int, Stretch]:
        """Pair each turn with a gold stretch, preferably one of the same type."""
        turns = self.analysis.turns
        labels: dict[int, Stretch] = {}
        gold = [s for s in self.gold.stretches or () if s.characters or IS_NOBODYS in s.further]
        gold = list(filter(self.gold.is_checked, gold))
        for types in [*zip(TYPES), TYPES]:
            ours = [n for n, t in enumerate(turns) if t.stretch.type in types and n not in labels]
            taken = set(map(id, labels.values()))
            theirs = [s for s in gold if s.type in types and id(s) not in taken]
            extents = [self.text.find(*stretch.extent) for stretch in theirs]
            pairs = pair_extents([turns[number][1:3] for number in ours], extents)
            labels |= {ours[own]: theirs[other] for own, other in pairs.items()}
        return labels

    @cached_property
    def of_mention(self) -> Ints:
        """Each mention's gold character, from the frames, the cast's names and labelled nouns."""
        mentions, meta = self.analysis.mentions, self.gold.meta
        labels, starts = numpy.full(len(mentions) + 1, UNKNOWN), self.text.starts[mentions.starts]
        is_checked = lie_within(starts, starts + 1, self.gold.checked)
        if MENTIONS in meta:
            labels[:-1][is_checked & mentions.is_described & mentions.is_narrated] = OUTSIDER
        # Only a cast with WORDS lists the nouns that mean one person in the whole text.
        nouns = defaultdict(list)
        for number, claim in enumerate(self.claims if WORDS in meta else ()):
            for lemma in claim.heads if claim.character.descriptions else ():
                nouns[lemma].append(number)
        for number in (
            (mentions.is_described & mentions.is_narrated & ~is_checked).nonzero()[0].tolist()
        ):
            mention = mentions.all[number]
            if len(own := nouns.get(mention.titles[-1].lemma, [])) == 1 and not mention.is_plural:
                labels[number] = own[0]
        for number, stretch in self.of_turn.items():
            turn = self.analysis.turns[number]
            if turn.is_framed and len(stretch.characters) == 1:
                labels[mentions.at[turn.speaker]] = self.numbers[stretch.characters[0]]
        for name, numbers in list_names(mentions).items():
            claimants, is_sure = find_claimants(name, mentions.genders[numbers].mean(), self.claims)
            if is_sure and len(claimants) == 1:
                labels[numbers] = claimants[0]
        for start, end, id in meta.get(MENTIONS, ()):
            if 0 <= start < len(self.text.text):
                number = mentions.at[self.text.find(start, end)[0]]
                if number >= 0 and (id or mentions.is_described[number]):
                    labels[number] = self.numbers.get(id, OUTSIDER)
        labels[-1] = UNKNOWN
        return labels

    def identify(self, people: People) -> Ints:
        """For each person, the label that most of their labelled mentions have."""
        is_known, mentions = self.of_mention[:-1] != UNKNOWN, people.mentions
        weights = 1 + 2 * mentions.speaks + 4 * ~mentions.is_described
        own, labels = people.of_mention[:-1][is_known], self.of_mention[:-1][is_known]
        found = PairCounts(own, labels, weights[is_known]).find_commonest(len(people) + 1)
        for person, claim in enumerate(people.claims, FIRST):
            found[person] = self.numbers.get(claim.character.id, UNKNOWN)
        return found
