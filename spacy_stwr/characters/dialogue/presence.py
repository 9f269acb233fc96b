"""Where in a text each person is mentioned, acts, is addressed and is spoken of."""

import numpy

from spacy_stwr.arrays import Floats, Ints
from spacy_stwr.characters import grammar
from spacy_stwr.characters.descriptions.resolution import Resolution
from spacy_stwr.characters.dialogue.focus import OBJECTS, SUBJECTS, Focus, find_pronouns
from spacy_stwr.characters.dialogue.style import Style
from spacy_stwr.characters.mentions.relations import Relations
from spacy_stwr.characters.text import shifted
from spacy_stwr.characters.timeline import PairCounts, Timeline
from spacy_stwr.characters.vocabulary import HE, SHE


class Presence:
    """Timelines in units. Those of pronouns have the gender, plus 1, in the place of a person."""

    def __init__(self, resolution: Resolution) -> None:
        survey, people = resolution.survey, resolution.people
        self.resolution, self.survey, self.people = resolution, survey, people
        self.of_mention = own = resolution.of_mention[:-1]
        text, told = survey.text, ~survey.in_speech
        self.relations = resolution.describer.relations
        if (own != people.of_mention).any():
            self.relations = Relations(survey, own, len(people.table))
        self.genders = people.column("gender", float)
        self.focus = Focus(survey, own, self.genders)
        self.style = Style(survey, resolution.of_mention, len(people.table))
        self.mentions = survey.timeline(own, told)
        self.subjects = survey.timeline(own, told & survey.is_subject)
        firsts = survey.starts - survey.usage.determiner[survey.starts]
        self.leads = survey.timeline(own, told & survey.is_subject & text.is_initial[firsts])
        self.objects = survey.timeline(own, told & ~survey.is_subject & ~survey.flag("is_genitive"))
        self.owners = survey.timeline(own, told & survey.flag("is_genitive"))
        towards = (
            shifted(text.among(grammar.TOWARDS), 1)[firsts] | text.among(grammar.TOWARDS)[firsts]
        )
        self.turned_to = survey.timeline(own, told & towards)
        self.called = survey.timeline(own, survey.is_vocative & survey.is_named)
        self.spoken_of = survey.timeline(
            own, survey.in_speech & survey.is_named & ~survey.is_vocative
        )
        self.calls_by_gender = survey.timeline(survey.genders + 1, survey.is_vocative)
        self.subject_pronouns = self._find_pronouns(SUBJECTS)
        self.object_pronouns = self._find_pronouns(OBJECTS)
        described = survey.is_described & told
        self._meant = PairCounts(people.of_mention[described], own[described])

    def _find_pronouns(self, genders: dict[str, int]) -> Timeline:
        places, found = find_pronouns(self.survey, genders)
        return Timeline(found + 1, places)

    def fit_pronoun(self, genders: Ints, person: Ints) -> Floats:
        """From 1 if a pronoun has the person's gender to -1 if not. It is no narrator or thing."""
        is_never = self.people.column("is_narrator") | self.people.column("is_thing")
        return numpy.where(is_never[person], -abs(genders), genders * self.genders[person])

    def find_gender(
        self, timeline: Timeline, starts: Ints, ends: Ints, *, first: bool = True
    ) -> Ints:
        """The gender of the first or last entry in each range, or 0 if it has none."""
        female, male = (
            timeline.until(0 * starts + gender + 1, starts)
            if first
            else timeline.since(0 * ends + gender + 1, ends) - 1
            for gender in (SHE, HE)
        )
        return numpy.sign(male - female) * (numpy.minimum(female, male) < ends - starts)

    def find_affinity(self, nameless: Ints, other: Ints) -> dict[str, Floats]:
        """How well a noun of address such as "Mama" or "Herr Baron" fits each person."""
        titles, first = self.resolution.describer.titles, self.resolution.describer.relations
        return {
            "bears": titles.counts.get(nameless, other) / (titles.titled[nameless] + 0.5)
            + titles.claims.get(nameless, other),
            "is_meant": self._meant.get(nameless, other) / (first.narrated[nameless] + 1)
            + (nameless == other) * (other >= 0) * 0.3,
            "answers": self.relations.answers.get(nameless, other)
            / (self.relations.answered[nameless] + 1),
            "uses": self.relations.calls.get(nameless, other)
            / (self.relations.calling[nameless] + 2),
        }
