"""Whom does a description mean? "Der Alte" is another man in each scene, so each use is asked."""

from functools import cached_property

import numpy

from spacy_stwr.arrays import Floats, Ints
from spacy_stwr.characters import grammar
from spacy_stwr.characters.casting.people import People
from spacy_stwr.characters.descriptions.titles import Titles
from spacy_stwr.characters.mentions.encounters import find_encounters
from spacy_stwr.characters.mentions.relations import Relations, find_appositions
from spacy_stwr.characters.mentions.survey import Survey
from spacy_stwr.characters.network import Columns, Questions
from spacy_stwr.characters.timeline import (
    FAR,
    PairCounts,
    PairTimeline,
    Timeline,
    choose_strongest,
    closeness,
    gather_nearby,
    rank,
    scaled,
)
from spacy_stwr.characters.vocabulary import PERSONS, Sort
from spacy_stwr.schema import DIRECT

SLOTS = 8
# How the lemmas begin of the nouns that training puts in the place of names.
MASK = "#"
# In units: how near two must stand to count as on the scene together.
_SCENE = 200
_OFTEN = 12
_VAGUE = {Sort.GENERIC, Sort.ADJECTIVE, Sort.ADDRESS, Sort.THING}


class Describer:
    """Makes the questions. The first slot is always the mention's own nameless person."""

    def __init__(self, survey: Survey, people: People) -> None:
        self.survey, self.people, self.own = survey, people, people.of_mention
        self.relations, self.titles = Relations(survey, self.own, len(people.table)), Titles(people)
        self._told = told = (~survey.in_speech).nonzero()[0]
        self._mentions = Timeline(self.own[told], survey.starts[told])
        self._subjects = survey.timeline(self.own, survey.is_subject & ~survey.in_speech)
        self._calls = survey.timeline(self.own, survey.is_vocative)
        self._spoken_of = survey.timeline(self.own, survey.in_speech & ~survey.is_vocative)
        self._is_indefinite = numpy.array(
            [m.determiner in grammar.INDEFINITES for m in survey.mentions], dtype=bool
        )
        self._introductions = survey.timeline(self.own, self._is_indefinite & ~survey.in_speech)
        # A noun that a book uses often for one kind of person is as good as a name.
        is_telling = numpy.array(
            [*(bool(p.head and p.head.sort not in _VAGUE) for p in people.table), False]
        )
        self._is_named = people.column("is_named") | (
            is_telling & (self.relations.narrated >= _OFTEN)
        )
        explained = find_appositions(survey)
        (second,) = (explained >= 0).nonzero()
        first = explained[second]
        # For each mention, the person of the one that it explains, and of the one that explains it.
        self._explains, self.explained_by = numpy.full((2, len(explained)), -2)
        self._explains[second], self.explained_by[first] = self.own[first], self.own[second]
        one, other = self.own[first], self.own[second]
        self._appositions = PairCounts(numpy.append(one, other), numpy.append(other, one))

    def list_asked(self) -> Ints:
        """The descriptions that address nobody, and the names that several characters claim."""
        is_asked = self.survey.is_described & ~self.survey.is_vocative
        is_asked[list(self.people.claimants)] = True
        return is_asked.nonzero()[0]

    @cached_property
    def _encounters(self) -> dict[str, PairTimeline]:
        return find_encounters(self.survey, self.own)

    @cached_property
    def _together(self) -> PairCounts:
        """For (a, b), near how many of a's mentions b is mentioned."""
        starts, own = self.survey.starts[self._told], self.own[self._told]
        indexes, offsets = gather_nearby(starts, starts, 8, 8)
        rows, columns = (abs(offsets) < _SCENE).nonzero()
        row, other = numpy.divmod(numpy.unique(rows * FAR + own[indexes[rows, columns]]), FAR)
        return PairCounts(own[row], other)

    def _choose(self, asked: Ints) -> Ints:
        survey, people, own = self.survey, self.people, self.own[asked][:, None]
        listed = (survey.is_named | ~survey.in_speech).nonzero()[0]
        indexes, offsets = gather_nearby(survey.starts[listed], survey.starts[asked], 40, 16)
        nearby = self.own[listed][indexes]
        weights = numpy.where(offsets < 0, 1, 0.5) / (1 + abs(offsets) / 50) * (offsets < FAR)
        weights *= numpy.where(survey.in_speech[listed][indexes], 0.3, 1)
        suggested = self.titles.suggest(own[:, 0])
        others = numpy.hstack([nearby, suggested])
        weights = numpy.hstack([weights, numpy.full(suggested.shape, 5.0)])
        # Of two nouns for one person, the commoner one gives the name.
        known = self.relations.narrated + 4 * self.relations.speaks
        is_nameless = people.column("head")
        weights *= numpy.where(is_nameless[others], known[others] > known[own], 1)
        weights *= numpy.where(self._is_named[others], 1, 0.3)
        genders, groups = people.column("gender", float), people.column("is_group")
        fits = (genders[others] * genders[own] > -0.4) & (groups[others] == groups[own])
        weights *= (fits | (self.titles.claims.get(own, others) > 0)) & (others != own)
        candidates = numpy.hstack([own, choose_strongest(others, weights, SLOTS - 1)])
        for row in numpy.isin(asked, list(people.claimants)).nonzero()[0].tolist():
            claimants = people.claimants[int(asked[row])][: SLOTS - 1]
            candidates[row] = [-1, *claimants, *[-1] * (SLOTS - 1 - len(claimants))]
        return candidates

    def _describe_use(self, asked: Ints) -> Columns:
        survey, own, at = self.survey, self.own[asked], self.survey.starts[asked]
        mentions = [survey.mentions[number] for number in asked.tolist()]
        sorts = numpy.array([m.head.sort.value if m.head else "" for m in mentions])
        narrated, after = (
            self.relations.narrated[own],
            numpy.minimum(survey.ends[asked], len(survey.text) - 1),
        )
        return {
            **{f"sort_{sort}": sorts == sort for sort in sorted(PERSONS | {Sort.THING})},
            "is_compound": numpy.array(
                [bool(m.head and m.head.lemma != m.head.stem) for m in mentions]
            ),
            "is_masked": numpy.array(
                [bool(m.head and m.head.lemma.startswith(MASK)) for m in mentions]
            ),
            "is_indefinite": self._is_indefinite[asked],
            "is_possessed": numpy.array([m.determiner in grammar.POSSESSIVES for m in mentions]),
            "is_bare": survey.usage.determiner[at] == 0,
            "has_adjective": survey.usage.determiner[at] > 1,
            "has_age": numpy.array([bool(m.age) for m in mentions]),
            "has_complement": survey.text.among({"des", "der", "von", "mit", "aus"})[after],
            "is_plural": survey.is_plural[asked],
            "is_female": survey.genders[asked] > 0,
            "is_subject": survey.is_subject[asked],
            "in_speech": survey.in_speech[asked],
            "speaks_here": survey.usage.speakers[survey.ends[asked] - 1],
            "noun_uses": scaled(narrated),
            "noun_speaks": scaled(self.relations.speaks[own]),
            "noun_nearby": scaled(self._mentions.count(own, at - 1500, at + 1500)),
            "noun_last": closeness(self._mentions.since(own, at), 5000),
            "noun_introduced": closeness(self._introductions.since(own, at), 3000),
            "noun_is_title": scaled(self.titles.titled[own]),
            "noun_claimed": numpy.minimum(self.titles.claimed[own], 3) / 3,
        }

    def _describe_pair(self, own: Ints, other: Ints) -> Columns:
        """What the whole text says of the noun and the candidate."""
        people, relations, titles = self.people, self.relations, self.titles
        uses, theirs = relations.narrated[own] + 1, relations.narrated[other] + 1
        apart, together = relations.apart.get(own, other), self._together.get(own, other)
        called, answers = relations.answers.get(own, other), relations.answers.get(other, own)
        genders = people.column("gender", float)
        return {
            **{name: people.column(name)[other] for name in ("is_narrator", "given")},
            "is_named": self._is_named[other],
            "gender": genders[own] * genders[other],
            "uses": scaled(theirs),
            "speaks": scaled(relations.speaks[other]),
            "claims": titles.claims.get(own, other),
            "title": scaled(titles.counts.get(own, other)),
            "title_share": titles.counts.get(own, other) / (titles.titled[own] + 0.5),
            "has_title": titles.counts.get(own, other) > 0,
            "has_like_title": titles.alike.get(own, other) > 0,
            "has_rank": titles.has_rank[other],
            "appositions": scaled(self._appositions.get(own, other)) * 2,
            "apart": scaled(apart),
            "apart_share": numpy.minimum(2 * apart / (together + 1), 1.5),
            "together_share": together / (uses + 1),
            "together_unparted": (together - 4 * apart).clip(min=0) / (uses + 2),
            "together_for_them": self._together.get(other, own) / (theirs + 1),
            "answers_to_noun": called / (relations.answered[own] + 1),
            "noun_answers": answers / (relations.speaks[own] + 2),
            "noun_answers_share": answers / (relations.answered[other] + 1),
            "calls": scaled(relations.calls.get(own, other) + relations.calls.get(other, own)),
        }

    def _describe_scene(self, asked: Ints, other: Ints) -> Columns:
        survey, text, mentions = self.survey, self.survey.text, self._mentions
        at, end = survey.starts[asked][:, None], survey.ends[asked][:, None]
        since, until = mentions.since(other, at), mentions.until(other, end)
        subject = self._subjects.since(other, at)
        is_rival = (other >= 0) & (other != self.own[asked][:, None])
        is_named = is_rival & self._is_named[other]
        before, after = (at - since).clip(0), (end + until).clip(max=len(text) - 1)
        return {
            "since": closeness(since, 5000),
            "until": closeness(until, 5000),
            "subject_since": closeness(subject, 5000),
            "is_last": rank(numpy.where(is_rival, since, FAR)) == 0,
            "is_last_name": rank(numpy.where(is_named, since, FAR)) == 0,
            "is_next_name": rank(numpy.where(is_named, until, FAR)) == 0,
            "is_last_subject": rank(numpy.where(is_rival, subject, FAR)) == 0,
            "in_clause": ((since <= at) & (text.clause[before] == text.clause[at]))
            | ((until < FAR // 2) & (text.clause[after] == text.clause[at])),
            "earlier_in_sentence": (since <= at) & (text.sentence[before] == text.sentence[at]),
            "later_in_sentence": (until < FAR // 2) & (text.sentence[after] == text.sentence[at]),
            "in_last_sentence": (since <= at) & (text.sentence[before] == text.sentence[at] - 1),
            "explains": self._explains[asked][:, None] == other,
            "is_explained": self.explained_by[asked][:, None] == other,
            "on_scene": scaled(mentions.count(other, at - 300, at + 300)),
            "in_chapter": scaled(mentions.count(other, at - 2000, at + 2000)),
            "called_before": closeness(self._calls.since(other, at), 1000),
            "called_after": closeness(self._calls.until(other, end), 1000),
            "spoken_of": scaled(self._spoken_of.count(other, at - 200, at + 200)),
        }

    @cached_property
    def _frames(self) -> tuple[Ints, Ints]:
        """For each mention the number of the speech that it frames, and each speech's person."""
        survey, number, last = self.survey, -1, None
        numbers, speakers = numpy.full(len(self.own) + 1, -1), []
        for turn in survey.turns:
            if turn.stretch.type == DIRECT and turn.outer < 0:
                mention = survey.mention_at[turn.speaker if turn.is_framed else -1]
                if turn.stretch.utterance is None or turn.stretch.utterance != last:
                    number, last = number + 1, turn.stretch.utterance
                    speakers.append(self.own[mention] if mention >= 0 else -2)
                numbers[mention] = number
        return numbers[:-1], numpy.array([*speakers, -2, -2, -2, -2])

    def _describe_dialogue(self, asked: Ints, other: Ints) -> Columns:
        numbers, speakers = self._frames
        own = numbers[asked][:, None]
        return {
            f"speaks_at_{step}": (own >= 0) & (speakers[own + step] == other)
            for step in (-3, -2, -1, 1, 2, 3)
        }

    def _describe_encounters(self, asked: Ints, other: Ints) -> Columns:
        """How the noun's other uses meet the candidate, in this scene and in the whole text."""
        own, at = self.own[asked][:, None], self.survey.starts[asked][:, None]
        near = self._encounters["near"].total(own, other)
        columns = {}
        for name, pairs in self._encounters.items():
            columns[f"{name}_share"] = numpy.sqrt(pairs.total(own, other) / (near + 3)).clip(
                max=1.5
            )
            for reach in (250, 2000):
                columns[f"{name}_{reach}"] = 2 * scaled(pairs.count_around(own, other, at, reach))
        return columns

    def ask(self, asked: Ints, coverage: Floats) -> Questions:
        """`coverage` is, for each mention, how complete a user's cast is there."""
        candidates, own = self._choose(asked), self.own[asked][:, None]
        columns = self._describe_pair(own, candidates) | self._describe_scene(asked, candidates)
        columns |= self._describe_dialogue(asked, candidates)
        columns |= self._describe_encounters(asked, candidates)
        is_other = candidates != own
        is_other[:, 1:] = True
        columns = {name: values * is_other for name, values in columns.items()}
        columns["is_own"] = ~is_other
        columns["is_outsider"] = ~self.people.column("given")[candidates] * coverage[asked][:, None]
        return Questions.of(candidates, self._describe_use(asked), columns)
