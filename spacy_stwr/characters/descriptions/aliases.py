"""Is one person really another? "Pierre" never meets "St. Arnaud", who answers to that name."""

import numpy

from spacy_stwr.arrays import Ints
from spacy_stwr.characters.casting.people import FIRST, People
from spacy_stwr.characters.descriptions.titles import Titles
from spacy_stwr.characters.mentions.encounters import find_encounters
from spacy_stwr.characters.mentions.survey import Survey
from spacy_stwr.characters.network import Columns, Questions
from spacy_stwr.characters.timeline import FAR, PairCounts, choose_strongest, gather_nearby, scaled
from spacy_stwr.characters.vocabulary import PERSONS, Sort

SLOTS = 7
# Only so many of a text's people can have aliases.
_BEST_KNOWN = 80
# With fewer mentions, a person's encounters say little.
LEAST_MENTIONS = 4
_ALIKE = ("answer", "alternate", "called_alike", "act_and_speak", "explain")
_APART = ("converse", "share_a_clause", "call", "talk_of", "called_in_turn")
# In units: how near two must stand to count as on the scene together.
_SCENE = 400


class Aliases:
    """Asks of each person whether they are one of the better known. The first slot is for no."""

    def __init__(self, survey: Survey, people: People, of_mention: Ints) -> None:
        self.survey, self.people, self.own = survey, people, of_mention
        self.encounters, self._titles = find_encounters(survey, of_mention), Titles(people)
        named = [mention.names for mention in survey.mentions]
        words = survey.vocabulary.words
        is_first = [bool(n) and words.get(n[0], ("",))[0] == Sort.FIRST_NAME for n in named]
        flags = {
            "told": ~survey.in_speech,
            "called": survey.is_vocative,
            "speaks": survey.usage.speakers[survey.ends - 1] & ~survey.in_speech,
            "named": survey.is_named,
            "first_name": numpy.array(is_first, dtype=bool),
            "full_name": numpy.array([len(n) > 1 for n in named], dtype=bool),
            "titled": survey.is_named & survey.flag("titles"),
        }
        size = len(people.table) + 1
        self._uses = numpy.bincount(of_mention, minlength=size)
        self._counts = {n: numpy.bincount(of_mention[f], minlength=size) for n, f in flags.items()}
        (present,) = (~survey.in_speech | survey.is_vocative).nonzero()
        starts, own = survey.starts[present], of_mention[present]
        indexes, offsets = gather_nearby(starts, starts, 10, 11)
        rows, columns = (abs(offsets) < _SCENE).nonzero()
        row, other = numpy.divmod(numpy.unique(rows * FAR + own[indexes[rows, columns]]), FAR)
        self._together, self._present = (
            PairCounts(own[row], other),
            numpy.bincount(own, minlength=size),
        )

    def list_asked(self) -> Ints:
        people = self.people
        is_asked = (
            (self._present >= LEAST_MENTIONS) & ~people.column("given") & ~people.column("is_group")
        )
        is_asked &= people.column("is_named") | (self._counts["speaks"] > 0)
        return (is_asked & ~people.column("is_narrator")).nonzero()[0]

    def _choose(self, asked: Ints) -> Ints:
        people, own = self.people, asked[:, None]
        others = numpy.argsort(-self._present, kind="stable")[None, :_BEST_KNOWN]
        genders = people.column("gender", float)
        has_name = people.column("is_named") | people.column("is_narrator")
        standing = self._present + FAR * has_name + FAR * people.column("given")
        fits = (standing[others] > standing[own]) & (genders[others] * genders[own] > -0.3)
        fits &= ~people.column("is_group")[others] & (others >= FIRST)
        weights = self._together.get(own, others) * fits
        others = numpy.broadcast_to(others, weights.shape)
        return numpy.hstack([own, choose_strongest(others, weights, SLOTS - 1)])

    def _describe_person(self, person: Ints) -> Columns:
        uses = self._uses[person]
        ways = [self.encounters[name] for name in _ALIKE]
        itself = numpy.sum([pairs.total(person, person) for pairs in ways], axis=0)
        return {
            "is_itself": itself / (sum(pairs.total_with_anyone(person) for pairs in ways) + 2),
            "uses": scaled(uses),
            "frames": scaled(self._counts["speaks"][person]),
            **{
                f"{name}_share": counts[person] / (uses + 1)
                for name, counts in self._counts.items()
            },
        }

    def _describe_pair(self, own: Ints, other: Ints) -> Columns:
        genders, titles = self.people.column("gender", float), self._titles
        together = self._together.get(own, other)
        totals = {name: pairs.total(own, other) for name, pairs in self.encounters.items()}
        alike, apart = (numpy.sum([totals[n] for n in names], axis=0) for names in (_ALIKE, _APART))
        with_anyone = {name: self.encounters[name].total_with_anyone(own) for name in _ALIKE}
        return {
            **{name: scaled(total) * 2 for name, total in totals.items()},
            **{f"{n}_share": numpy.sqrt(t / (together + 4)).clip(max=1) for n, t in totals.items()},
            **{f"{name}_of_all": totals[name] / (total + 2) for name, total in with_anyone.items()},
            "alike_of_all": 2 * alike / (sum(with_anyone.values()) + 3),
            "odds": numpy.log((alike + 1.5) / (apart + 1.5)),
            "lead": scaled((alike - 2 * apart).clip(min=0)) * 3,
            "together": scaled(together),
            "together_share": together / (self._present[own] + 2),
            "together_for_them": self._together.get(other, own) / (self._present[other] + 2),
            "unparted": numpy.log((together + 4) / (8 * apart + 4)) / 2,
            "unparted_share": (together - 8 * apart).clip(min=0) / (self._present[own] + 4),
            "gender": genders[own] * genders[other],
            "title_share": titles.counts.get(own, other) / (titles.titled[own] + 0.5),
            "has_like_title": titles.alike.get(own, other) > 0,
            "is_narrator": self.people.column("is_narrator")[other],
        }

    def ask(self, asked: Ints) -> Questions:
        candidates, own = self._choose(asked), asked[:, None]
        heads = [self.people.table[number].head for number in asked.tolist()]
        sorts = numpy.array([head.sort.value if head else "" for head in heads])
        shared = self._describe_person(asked) | {f"is_{s}": sorts == s for s in sorted(PERSONS)}
        columns = {f"their_{n}": values for n, values in self._describe_person(candidates).items()}
        columns |= self._describe_pair(own, candidates)
        columns = {name: values * (candidates != own) for name, values in columns.items()}
        return Questions.of(candidates, shared, columns | {"is_own": candidates == own})
