"""Where in a text each person is mentioned, acts, is addressed and is spoken of."""

import numpy

from spacy_stwr.arrays import Floats, Ints
from spacy_stwr.characters import grammar
from spacy_stwr.characters.linking.cooccurrences import CooccurrenceCounts, Cooccurrences
from spacy_stwr.characters.linking.people import People
from spacy_stwr.characters.linking.titles import Titles
from spacy_stwr.characters.mentions.table import Mentions
from spacy_stwr.characters.network import Features
from spacy_stwr.characters.text import shifted
from spacy_stwr.characters.timeline import Timeline
from spacy_stwr.characters.vocabulary import HE, SHE


def _find_pronouns(mentions: Mentions, genders: dict[str, int]) -> Timeline:
    text = mentions.text
    is_pronoun = text.among(genders) & (mentions.usage.speech < 0)
    # Before a noun, "ihr" is a possessive.
    (places,) = (is_pronoun & ~(text.among({"ihr"}) & shifted(text.is_capitalised, -1))).nonzero()
    return Timeline(numpy.array([genders[text.forms[at].lower()] + 1 for at in places]), places)


class Timelines:
    """The positions of each person's mentions, by kind of mention.

    The timelines of pronouns are indexed by gender + 1 instead of by person.
    """

    def __init__(self, people: People, cooccurrences: Cooccurrences) -> None:
        self.people, mentions, own = people, people.mentions, people.of_mention
        text, narrated, firsts = mentions.text, mentions.is_narrated, mentions.firsts
        self.mentions = mentions.timeline(own, narrated)
        self.anywhere = mentions.timeline(own, ~mentions.is_vocative)
        self.subjects = mentions.timeline(own, narrated & mentions.is_subject)
        self.any_subjects = mentions.timeline(own, mentions.is_subject & ~mentions.is_vocative)
        self.leads = mentions.timeline(
            own, narrated & mentions.is_subject & text.is_initial[firsts]
        )
        self.objects = mentions.timeline(
            own, narrated & ~mentions.is_subject & ~mentions.is_genitive
        )
        self.owners = mentions.timeline(own, narrated & mentions.is_genitive)
        is_likely = narrated & (people.alternative_probs[:-1, 0] > 0.2)
        self.may_be_meant = mentions.timeline(people.alternatives[:, 0], is_likely)
        self.says_i = mentions.timeline(own, mentions.is_i)
        towards = text.among(grammar.TOWARDS)
        self.turned_to = mentions.timeline(own, (shifted(towards, 1) | towards)[firsts])
        is_source = shifted(text.among(grammar.BEFORE_SOURCE), 1)[firsts]
        is_source |= shifted(text.among({"zufolge"}), -1)[mentions.ends - 1]
        self.sources = mentions.timeline(own, is_source)
        self.called = mentions.timeline(own, mentions.is_vocative & mentions.is_named)
        self.spoken_of = mentions.timeline(
            own, ~narrated & mentions.is_named & ~mentions.is_vocative
        )
        self.vocatives_by_gender = mentions.timeline(mentions.genders + 1, mentions.is_vocative)
        self.subject_pronouns = _find_pronouns(mentions, {"er": HE, "sie": SHE})
        self.object_pronouns = _find_pronouns(mentions, {"ihm": HE, "ihn": HE, "ihr": SHE})
        self._titles = Titles(people)
        self._cooccurrences = CooccurrenceCounts(cooccurrences, own, own)

    def fit_pronoun(self, genders: Ints, person: Ints, at: Ints) -> Floats:
        """From 1 if a pronoun has the person's gender to -1 if not. Nobody is "er" beside "ich"."""
        is_i = (self.says_i.since(person, at) < 2000) & (self.says_i.until(person, at) < 2000)
        is_never = is_i | self.people.is_narrator[person] | self.people.is_institution[person]
        return numpy.where(is_never, -abs(genders), genders * self.people.genders[person])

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

    def describe_address(self, called: Ints, other: Ints) -> Features:
        """How well a word of address such as "Mama" or "Herr Baron" fits each person."""
        titles, uses = self._titles, self.people.uses[called]
        bears = titles.counts.get(called, other) / (titles.titled[called] + 0.5)
        is_meant = titles.meant.get(called, other) / (titles.narrated[called] + 1)
        return {
            "bears": bears + titles.claims.get(called, other),
            "is_meant": is_meant + 0.3 * ((called == self.people.nouns[other]) & (other >= 0)),
            "answers": self._cooccurrences.count("answer", called, other) / (uses + 1),
            "uses": self._cooccurrences.count("call", called, other) / (uses + 2),
        }
