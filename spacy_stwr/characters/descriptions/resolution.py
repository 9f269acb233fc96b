"""A text with every mention given to a person."""

from collections.abc import Sequence
from functools import cached_property

import numpy

from spacy_stwr.arrays import Bools, Floats, Ints, softmax
from spacy_stwr.cast import Character
from spacy_stwr.characters.casting.given import read_claim
from spacy_stwr.characters.casting.people import FIRST, find_people
from spacy_stwr.characters.descriptions.aliases import LEAST_MENTIONS, Aliases
from spacy_stwr.characters.descriptions.questions import SLOTS, Describer
from spacy_stwr.characters.mentions.letter_parts import find_correspondents
from spacy_stwr.characters.mentions.survey import Survey
from spacy_stwr.characters.mentions.writers import add_writers
from spacy_stwr.characters.network import Parameters, score
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.timeline import FAR, PairCounts, Timeline, closeness, in_blocks
from spacy_stwr.characters.turns import Turn
from spacy_stwr.characters.vocabulary import Sort, Vocabulary

# In units: the reach over which a user's cast is judged complete or not.
_COVERAGE = 2500
# Taken from the log odds of a nameless person whose noun seldom names anyone: "die Frau".
_VAGUE = {Sort.ADDRESS: 2.0, Sort.GENERIC: 0.5, Sort.ADJECTIVE: 0.5, Sort.THING: 0.5}
# In units: after a longer gap, a noun's next use begins another scene.
_GAP = 800
# The least chance with which a name, and a noun, is taken for another's alias.
_ALIAS_NAME, _ALIAS_NOUN = 0.6, 0.4
# Added for the name in "der Sprecher des Amtes, Karl Roth,". Novels have too few such to teach it.
_APPOSITION = 2.5
# Added by the share of a noun's uses in which it is someone's title: "Ministerin Wessel".
_TITLE = 3.0
# Added for the nearest of those who share a name, which the network is not taught either.
_ON_SCENE = 6.0
# A noun is one person's if it means them this often, in this share of the uses that mean someone
# named, and in this share of all its uses.
_USUAL_USES, _OF_NAMED, _OF_ALL = 4, 0.85, 0.3


class Resolution:
    """`of_mention` is each mention's person; `candidates` and `chances` are the choice behind it.

    All three have a last row for the mention -1. Until `resolve`, descriptions are nameless.
    """

    def __init__(
        self, text: Text, turns: Sequence[Turn], vocabulary: Vocabulary, given: Sequence[Character]
    ) -> None:
        claims = [read_claim(character, vocabulary) for character in given]
        names = {key for claim in claims for name in claim.names for key in name.names}
        names |= find_correspondents(text, vocabulary)
        heads = {lemma for claim in claims for lemma in claim.heads}
        self.survey = add_writers(Survey(text, turns, vocabulary, names=names, heads=heads))
        self.people = find_people(self.survey, claims)
        self.of_mention: Ints = numpy.append(self.people.of_mention, -1)
        self.candidates = numpy.full((len(self.of_mention), SLOTS), -1)
        self.chances = numpy.zeros(self.candidates.shape, dtype=numpy.float32)
        self.candidates[:, 0], self.chances[:-1, 0] = self.of_mention, 1

    @cached_property
    def describer(self) -> Describer:
        return Describer(self.survey, self.people)

    @cached_property
    def _frames(self) -> tuple[Timeline, Timeline]:
        survey, own = self.survey, self.people.of_mention
        speaks = survey.usage.speakers[survey.ends - 1] & ~survey.in_speech
        is_given = self.people.column("given")[own] | (self.describer.titles.claimed[own] > 0)
        return survey.timeline(0 * own, speaks), survey.timeline(0 * own, speaks & is_given)

    def find_coverage(self, places: Ints) -> Floats:
        """Around each place, the share of the frames' speakers whom a user's cast lists."""
        anyone, given = (
            t.count(0 * places, places - _COVERAGE, places + _COVERAGE) for t in self._frames
        )
        return numpy.divide(given, anyone + 1, dtype=numpy.float32) ** 2

    @cached_property
    def _is_shared(self) -> Bools:
        return numpy.isin(numpy.arange(len(self.survey.mentions)), list(self.people.claimants))

    @cached_property
    def _unshared(self) -> Timeline:
        return self.survey.timeline(
            self.people.of_mention, ~self._is_shared & ~self.survey.in_speech
        )

    def _find_claimants_on_scene(self, block: Ints, others: Ints) -> Floats:
        """For a name that several claim, how near each is told of by a name of their own."""
        at = self.survey.starts[block, None]
        distance = numpy.minimum(
            self._unshared.since(others, at), 2 * self._unshared.until(others, at)
        )
        return closeness(distance, _COVERAGE) * self._is_shared[block, None]

    def resolve(self, parameters: Parameters, caution: float = 0.0) -> None:
        """`caution` is taken from the log odds of a named person who does not bear the noun."""
        if len(self.people.table) < FIRST + 2 or not len(asked := self.describer.list_asked()):
            return
        coverage = self.find_coverage(self.survey.starts)
        heads = [person.head and person.head.sort for person in self.people.table]
        vagueness = numpy.array([*(_VAGUE.get(sort, 0) if sort else 0 for sort in heads), 0])
        for block in in_blocks(asked):
            questions = self.describer.ask(block, coverage)
            scores = score(parameters, questions)[0][..., 0]
            others, nouns = questions.candidates, self.people.of_mention[block, None]
            titles = self.describer.titles
            has_reason = titles.counts.get(nouns, others) + titles.claims.get(nouns, others) > 0
            scores -= caution * ~(self.people.column("head")[others] | has_reason)
            scores -= vagueness[others]
            uses = titles.titled[nouns] + self.describer.relations.mentioned[nouns]
            scores += _TITLE * titles.counts.get(nouns, others) / uses * (vagueness[nouns] == 0)
            scores += _APPOSITION * (others == self.describer.explained_by[block, None])
            scores += _ON_SCENE * self._find_claimants_on_scene(block, others)
            self.candidates[block] = questions.candidates
            self.chances[block] = softmax(numpy.where(questions.candidates >= 0, scores, -1e9))
        described = asked[~self._is_shared[asked]]
        self._pool(described)
        chosen = self.candidates[numpy.arange(len(self.chances)), self.chances.argmax(axis=1)]
        self.of_mention = self._follow(chosen)
        self._generalise(described)

    def _generalise(self, asked: Ints) -> None:
        """If "die Mama" is one woman wherever that one is named, it is her elsewhere too."""
        table, nouns = self.people.table, self.people.of_mention[asked]
        meant = self.of_mention[asked]
        is_named = self.people.column("is_named")[meant]
        uses, named = (numpy.bincount(nouns, w, len(table)) for w in (None, is_named))
        for (noun, person), count in PairCounts(nouns[is_named], meant[is_named]).to_dict().items():
            head = table[noun].head
            is_usual = count >= max(_USUAL_USES, _OF_NAMED * named[noun], _OF_ALL * uses[noun])
            if head and head.sort not in _VAGUE and is_usual:
                rest = asked[meant == noun]
                self.of_mention[rest] = self.candidates[rest, 0] = person

    def _pool(self, asked: Ints) -> None:
        """A noun tends to mean one person throughout, and still more within a scene."""
        nouns = self.people.of_mention[asked]
        asked, nouns = asked[nouns.argsort(kind="stable")], numpy.sort(nouns)
        gaps = numpy.diff(self.survey.starts[asked], prepend=0)
        scenes = ((numpy.diff(nouns, prepend=-1) > 0) | (gaps > _GAP)).cumsum()
        candidates, chances = self.candidates[asked], self.chances[asked]
        rows, slots = (candidates >= 0).nonzero()
        own, people = chances[rows, slots], candidates[rows, slots]
        in_text, in_scene = (nouns[rows], people), (scenes[rows], people)
        usual = PairCounts(*in_text, own).get(*in_text) / PairCounts(*in_text).get(*in_text)
        chances[rows, slots] *= usual * PairCounts(*in_scene, own).get(*in_scene)
        self.chances[asked] = chances / chances.sum(axis=1, keepdims=True)

    def join_aliases(self, parameters: Parameters) -> None:
        """After `resolve`, give all mentions of an alias to the better known person."""
        if not parameters or len(self.survey.mentions) < LEAST_MENTIONS:
            return
        aliases = Aliases(self.survey, self.people, self.of_mention[:-1])
        if not len(asked := aliases.list_asked()):
            return
        questions = aliases.ask(asked)
        scores = score(parameters, questions)[0][..., 0]
        chances = softmax(numpy.where(questions.candidates >= 0, scores, -1e9))[:, 1:]
        least = numpy.where(self.people.column("head")[asked], _ALIAS_NOUN, _ALIAS_NAME)
        (rows,) = (chances.max(axis=1) > least).nonzero()
        meant = numpy.append(numpy.arange(len(self.people.table)), -1)
        meant[asked[rows]] = questions.candidates[rows, 1 + chances[rows].argmax(axis=1)]
        while (meant[meant] != meant).any():
            meant = meant[meant]
        for number in asked[rows].tolist():
            alias, person = self.people.table[number], self.people.table[meant[number]]
            person.gender = max(person.gender, alias.gender, key=abs)
        self.of_mention, self.candidates = meant[self.of_mention], meant[self.candidates]

    def _follow(self, chosen: Ints) -> Ints:
        """If "der Alte" is "der Graf", he is whoever the nearest "Graf" is."""
        survey, own = self.survey, self.people.of_mention
        (passed,) = (self.people.column("head")[chosen[:-1]] & (chosen[:-1] != own)).nonzero()
        uses, at = survey.timeline(own, ~survey.is_vocative), survey.starts[passed]
        since, until = uses.since(chosen[passed], at), uses.until(chosen[passed], at)
        nearest = numpy.where(since <= until, at - since, at + until)
        is_found = numpy.minimum(since, until) < FAR // 2
        result = chosen.copy()
        result[passed[is_found]] = chosen[survey.mention_at[nearest[is_found]]]
        return result
