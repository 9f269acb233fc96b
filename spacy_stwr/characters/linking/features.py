"""Choose the candidates with whom a person may be identical, and compute their features."""

from functools import cached_property
from typing import Any

import numpy

from spacy_stwr.arrays import Bools, Ints
from spacy_stwr.characters import grammar
from spacy_stwr.characters.linking.cooccurrences import CooccurrenceCounts, Cooccurrences
from spacy_stwr.characters.linking.name_features import Names
from spacy_stwr.characters.linking.people import FIRST, People
from spacy_stwr.characters.linking.titles import Titles
from spacy_stwr.characters.network import Features, Inputs
from spacy_stwr.characters.text import shifted
from spacy_stwr.characters.timeline import (
    FAR,
    Timeline,
    choose_strongest,
    closeness,
    gather_nearby,
    rank,
    scaled,
)
from spacy_stwr.characters.vocabulary import PERSONS, Category

SLOTS = 9
_CATEGORIES = sorted(PERSONS | {Category.THING, Category.ANIMAL})


class Linker:
    """Computes the features of one round. A person can only join one of higher `priority`.

    `samples` is the number of a person's mentions whose surroundings are examined. The first slot
    holds the person themselves, and means "none of the others".
    """

    def __init__(
        self,
        people: People,
        cooccurrences: Cooccurrences,
        priority: Ints,
        *,
        samples: int,
        names: bool,
    ) -> None:
        self._people, self._mentions, self._priority = people, people.mentions, priority
        self._samples, self.names = samples, Names(people) if names else None
        self._titles, own = Titles(people), people.of_mention
        self._cooccurrences = CooccurrenceCounts(cooccurrences, own, own)
        self._of_noun = CooccurrenceCounts(
            cooccurrences, numpy.where(people.noun_of < 0, own, people.noun_of), own
        )
        mentions = self._mentions
        self._narrated = mentions.timeline(own, mentions.is_narrated)
        self._any = mentions.timeline(own, mentions.starts >= 0)
        self._subjects = mentions.timeline(own, mentions.is_narrated & mentions.is_subject)
        self._vocatives = mentions.timeline(own, mentions.is_vocative)
        self._spoken_of = mentions.timeline(own, ~mentions.is_narrated & ~mentions.is_vocative)
        self._order = own[:-1].argsort(kind="stable")

    def join_names(self, person: int, other: int) -> bool:
        """Add a person's names to another's. Return False if the names show them to be two."""
        return not self.names or self.names.add_if_possible(person, other)

    def _sample(self, asked: Ints) -> Ints:
        """People × samples: mentions from the first to the last, evenly spread."""
        uses = self._people.uses
        steps = (numpy.linspace(0, 1, self._samples) * (uses[asked, None] - 1)).round().astype(int)
        return self._order[(uses.cumsum() - uses)[asked, None] + steps]

    def _find_same_noun(self, asked: Ints) -> Ints:
        """Whom each person's noun referred to at its previous use, and whom it usually does."""
        people, first = self._people, self._sample(asked)[:, 0]
        (listed,) = (self._mentions.is_described & ~self._mentions.is_vocative).nonzero()
        gaps = Timeline(people.noun_of[listed], listed).since(people.noun_of[first], first)
        last = people.of_mention[numpy.where(gaps <= first, first - gaps, -1)]
        usual, by_priority = numpy.full(len(people) + 1, -1), self._priority.argsort()
        usual[people.nouns[by_priority]] = by_priority
        meant = self._titles.meant.find_commonest(len(people) + 1)
        return numpy.stack([last, usual[people.nouns[asked]], meant[people.nouns[asked]]], axis=1)

    def _choose(self, asked: Ints) -> Ints:
        people, mentions, own = self._people, self._mentions, asked[:, None]
        (listed,) = (mentions.is_named | mentions.is_narrated).nonzero()
        at = mentions.starts[self._sample(asked)].ravel()
        indexes, offsets = gather_nearby(mentions.starts[listed], at, 30, 12)
        nearby = people.of_mention[listed][indexes]
        near = numpy.where(offsets < 0, 1, 0.5) / (1 + abs(offsets) / 50) * (offsets < FAR)
        near *= numpy.where(mentions.is_narrated[listed][indexes], 1, 0.3) / self._samples
        near *= numpy.where(people.is_named[nearby] | (people.speaks[nearby] > 0), 1, 0.3)
        nouns = people.nouns[asked]
        parts: list[tuple[Ints, Any]] = [
            (nearby.reshape(len(asked), -1), near.reshape(len(asked), -1)),
            (self._titles.suggested[nouns], 5.0),
            (self._find_same_noun(asked), 5.0),
            (self._of_noun.find_most_alike(len(people) + 1)[nouns, None], 5.0),
        ]
        parts += [(self.names.find_related(asked, self._priority), 9.0)] if self.names else []
        others = numpy.hstack([others for others, _ in parts])
        weights = numpy.hstack([numpy.broadcast_to(w, others.shape) for others, w in parts])
        fits = people.genders[others] * people.genders[own] > -0.6
        fits &= (people.is_group[others] == people.is_group[own]) & (people.uses[others] > 0)
        fits &= (self._priority[others] > self._priority[own]) & (others >= FIRST)
        # "Pauls Mutter" may be someone with a name, but is not just any other mother.
        fits &= people.is_named[others] | (people.count(mentions.flag("owner")) == 0)[own]
        # The networks have not learned whether the narrator is the person whom a letter addresses.
        is_outside = numpy.ones(len(mentions), dtype=bool)
        for start, end, _ in mentions.letters:
            is_outside[slice(*mentions.starts.searchsorted([start, end]))] = False
        fits &= ~people.is_narrator[others] | (people.count(is_outside) > 0)[own]
        return numpy.hstack([own, choose_strongest(others, weights * fits, SLOTS - 1)])

    @cached_property
    def _each_person(self) -> Features:
        people, mentions, titles = self._people, self._mentions, self._titles
        categories = numpy.array([head.category.value if head else "" for head in people.heads])
        uses, nouns = people.uses + 0.1, people.nouns
        noun_uses = numpy.bincount(people.noun_of[:-1] % len(uses), minlength=len(uses))
        is_new = mentions.is_described & self._has_article(grammar.INDEFINITES)
        introduced = numpy.bincount(people.noun_of[is_new.nonzero()], minlength=len(uses))
        features = {
            **{f"is_{category}": categories == category for category in _CATEGORIES},
            "is_named": people.is_named,
            "is_narrator": people.is_narrator | (people.count(mentions.is_i) > 0),
            "is_group": people.is_group,
            "is_body": people.is_institution,
            "gender_is_known": abs(people.genders),
            "is_female": people.genders > 0,
            "uses": scaled(people.uses),
            "speaks": scaled(people.speaks),
            "told_share": people.narrated / uses,
            "called_share": people.count(mentions.is_vocative) / uses,
            "speaks_share": people.speaks / uses,
            "subject_share": people.count(mentions.is_subject & mentions.is_narrated) / uses,
            "possessed_share": people.count(self._has_article(grammar.POSSESSIVES)) / uses,
            "bare_share": people.count(mentions.firsts == mentions.starts) / uses,
            "mine_share": people.count(self._has_article(grammar.FIRST_PERSON)) / uses,
            "is_introduced": people.count(is_new) > 0,
            "has_owner": people.count(mentions.flag("owner")) > 0,
            "has_rank": titles.has_rank,
            "noun_uses": scaled(noun_uses[nouns]),
            "noun_introduced": numpy.sqrt(introduced[nouns] / (noun_uses[nouns] + 1)),
            "noun_scenes": scaled(numpy.bincount(nouns, people.uses > 0)[nouns]),
            "noun_speaks": scaled(numpy.bincount(nouns, people.speaks)[nouns]),
            "noun_is_title": scaled(titles.titled[nouns]),
            "meets_itself": self._cooccurrences.find_own_share(numpy.arange(len(uses))),
        }
        return features | (self.names.describe_people() if self.names else {})

    def _has_article(self, articles: frozenset[str]) -> Bools:
        return self._mentions.text.among(articles)[self._mentions.firsts]

    def _describe_first_use(self, asked: Ints) -> Features:
        mentions, text, first = self._mentions, self._mentions.text, self._sample(asked)[:, 0]
        follows = shifted(text.among({"des", "der", "von", "mit", "aus"}), -1)
        heads = [self._people.heads[person] for person in asked.tolist()]
        return {
            "is_compound": numpy.array([bool(head and head.lemma != head.stem) for head in heads]),
            "has_adjective": (mentions.starts - mentions.firsts)[first] > 1,
            "has_age": mentions.flag("age")[first],
            "has_complement": follows[mentions.ends[first] - 1],
            "is_pointed_at": self._has_article(grammar.POINTERS)[first],
            "speaks_at_once": mentions.speaks[first],
            "noun_claimed": self._titles.claimed[self._people.nouns[asked]] > 0,
            "text_length": numpy.full(len(asked), scaled(numpy.array(len(text) / 1000))),
        }

    def _describe_pair(self, own: Ints, other: Ints) -> Features:
        """What the whole text says of the two."""
        people, titles, noun = self._people, self._titles, self._people.nouns[own]
        lemmas = [head.lemma if head else "" for head in people.heads]
        ends_alike = [
            [
                min(len(one), len(two)) > 2 and (one.endswith(two) or two.endswith(one))
                for two in row
            ]
            for one, *row in (
                [lemmas[n] for n in row] for row in numpy.hstack([own, other]).tolist()
            )
        ]
        features = {
            "gender": people.genders[own] * people.genders[other],
            "same_noun": noun == people.nouns[other],
            "ends_alike": numpy.array(ends_alike),
            "claims": titles.claims.get(noun, other),
            "title": scaled(titles.counts.get(noun, other)),
            "title_share": titles.counts.get(noun, other) / (titles.titled[noun] + 0.5),
            "has_title": titles.counts.get(noun, other) > 0,
            "has_like_title": titles.alike.get(noun, other) > 0,
            "noun_means": titles.meant.get(noun, other) / (titles.narrated[noun] + 1),
        }
        features |= self._cooccurrences.describe(own, other)
        return features | {f"noun_{n}": v for n, v in self._of_noun.describe(noun, other).items()}

    def _describe_scenes(self, asked: Ints, others: Ints) -> Features:
        """Where the others are at the person's first mention, and on average."""
        mentions, text, sample = self._mentions, self._mentions.text, self._sample(asked)
        at, end = (places[sample].reshape(-1, 1) for places in (mentions.starts, mentions.ends))
        other = numpy.where(others == asked[:, None], -1, others).repeat(self._samples, axis=0)
        since, until = self._narrated.since(other, at), self._narrated.until(other, end)
        subject, is_named = self._subjects.since(other, at), self._people.is_named[other]
        before = text.sentence[(at - since).clip(0)] - text.sentence[at]
        features = {
            "since": closeness(since, 5000),
            "any_since": closeness(self._any.since(other, at), 200_000),
            "until": closeness(until, 5000),
            "subject_since": closeness(subject, 5000),
            "is_last": rank(since) == 0,
            "is_last_name": rank(numpy.where(is_named, since, FAR)) == 0,
            "is_next_name": rank(numpy.where(is_named, until, FAR)) == 0,
            "is_last_subject": rank(subject) == 0,
            "earlier_in_sentence": (since <= at) & (before == 0),
            "in_last_sentence": (since <= at) & (before == -1),
            "on_scene": scaled(self._narrated.count(other, at - 300, at + 300)),
            "in_chapter": scaled(self._narrated.count(other, at - 2000, at + 2000)),
            "is_present": numpy.minimum(since, until) < 300,
            "called_before": closeness(self._vocatives.since(other, at), 1000),
            "called_after": closeness(self._vocatives.until(other, end), 1000),
            "spoken_of": scaled(self._spoken_of.count(other, at - 200, at + 200)),
        }
        tables = {n: v.reshape(len(asked), self._samples, -1) for n, v in features.items()}
        first = {f"first_{name}": values[:, 0] for name, values in tables.items()}
        return first | {name: values.mean(axis=1) for name, values in tables.items()}

    def describe(self, asked: Ints) -> Inputs:
        candidates, own = self._choose(asked), asked[:, None]
        shared = {name: values[asked] for name, values in self._each_person.items()}
        features = {f"their_{n}": values[candidates] for n, values in self._each_person.items()}
        features |= self._describe_pair(own, candidates) | self._describe_scenes(asked, candidates)
        features |= self.names.describe_pairs(asked, candidates) if self.names else {}
        is_other = (candidates != own) & (candidates >= 0)
        shared |= self._describe_first_use(asked) | {"candidates": scaled(is_other.sum(axis=1))}
        features = {name: values * is_other for name, values in features.items()}
        return Inputs(shared, candidates, features | {"is_own": candidates == own})
