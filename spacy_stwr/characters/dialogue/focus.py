"""Whom the narration's "er" and "sie" mean: the fitting person who has lately mattered most."""

from collections.abc import Sequence

import numpy

from spacy_stwr.arrays import Bools, Floats, Ints
from spacy_stwr.characters import grammar
from spacy_stwr.characters.mentions.table import Mentions
from spacy_stwr.characters.text import shifted
from spacy_stwr.characters.timeline import Timeline
from spacy_stwr.characters.turns import Turn
from spacy_stwr.characters.vocabulary import HE, SHE
from spacy_stwr.schema import REPORTED

SUBJECTS, OBJECTS = {"er": HE, "sie": SHE}, {"ihm": HE, "ihn": HE, "ihr": SHE}
# What a mention adds to its person's weight: one who acts, another subject, and the rest.
_AGENT, _SUBJECT, _OTHER = 1.0, 0.45, 0.25
# The share of a weight that is left after one more sentence of narration, and after one more
# mention of someone of that gender.
_FADING, _RIVALRY = 0.75, 0.7
_REMEMBERED = 6
_POINTERS = {"dieser": HE, "diese": SHE}
# In units: how far before "dieser" its person stands at most.
_POINTING_REACH = 20


def find_pronouns(mentions: Mentions, genders: dict[str, int]) -> tuple[Ints, Ints]:
    """Where the narration has these pronouns, and the gender of each."""
    text = mentions.text
    is_pronoun = text.among(genders) & (mentions.usage.speech < 0)
    # Before a noun, "ihr" is a possessive.
    (places,) = (is_pronoun & ~(text.among({"ihr"}) & shifted(text.is_capitalised, -1))).nonzero()
    return places, numpy.array([genders[text.forms[at].lower()] for at in places], dtype=int)


def _find_action(mentions: Mentions, turns: Sequence[Turn]) -> Bools:
    """The units of the narrator's main clauses, outside what anyone says or thinks."""
    text = mentions.text
    opens = shifted(text.ends_clause, 1) | text.is_initial
    is_relative = text.among(grammar.RELATIVES) & shifted(text.among({","}), 1)
    is_relative &= ~shifted(mentions.usage.determiner == 1, -1)
    governed = text.among(grammar.PREPOSITIONS) & shifted(text.among(grammar.RELATIVES), -1)
    governed &= ~shifted(mentions.usage.determiner > 0, -2) | shifted(mentions.at[:-1] >= 0, -2)
    is_subordinate = opens & (text.among(grammar.SUBORDINATORS) | is_relative | governed)
    is_action = ~numpy.isin(text.clause, text.clause[is_subordinate])
    for turn in turns:
        if turn.outer < 0 and turn.stretch.type != REPORTED:
            is_action[turn.start : turn.end] = False
    return is_action


def _find_pointers(mentions: Mentions, of_mention: Ints, genders: Floats) -> tuple[Ints, Ints]:
    """Each "dieser" or "diese" that stands for the last mention, even one in a speech, and who."""
    text, places, people = mentions.text, [], []
    opens = shifted(text.ends_clause | text.among({"und", "aber"}), 1) | text.is_initial
    may_point = opens & shifted(text.is_word & ~text.is_capitalised, -1)
    before_noun = shifted(text.is_capitalised, -2)
    found, signs = find_pronouns(mentions, _POINTERS)
    for at, sign in zip(found[may_point[found]], signs[may_point[found]], strict=True):
        last, following = mentions.starts.searchsorted(at) - 1, text.forms[at + 1]
        is_article = following.endswith("en") or (following.endswith("e") and before_noun[at])
        if is_article or last < 0 or at - mentions.starts[last] > _POINTING_REACH:
            continue
        person = of_mention[last]
        if person >= 0 and genders[person] * sign > 0:
            places.append(at)
            people.append(person)
    return numpy.array(places, dtype=int), numpy.array(people, dtype=int)


class Focus:
    """`agents` are the action's named subjects. `actors` has those that are pronouns too."""

    def __init__(
        self, mentions: Mentions, turns: Sequence[Turn], of_mention: Ints, genders: Floats
    ) -> None:
        text, is_action = mentions.text, _find_action(mentions, turns)
        (told,) = (mentions.is_told).nonzero()
        pronouns, signs = find_pronouns(mentions, SUBJECTS | OBJECTS)
        pointers, meant = _find_pointers(mentions, of_mention, genders)
        named = numpy.append(of_mention[told], meant)
        places = numpy.concatenate([mentions.starts[told], pointers, pronouns])
        order = places.argsort()
        people = numpy.append(named, -numpy.ones_like(pronouns))[order]
        signs = numpy.append(numpy.sign(genders[named]), signs).astype(int)[order]
        is_subject = numpy.concatenate(
            [
                mentions.is_subject[told],
                numpy.ones(len(pointers), bool),
                text.among(SUBJECTS)[pronouns],
            ]
        )[order]
        places, is_named = places[order], people >= 0
        is_agent = is_subject & is_action[places]
        weights = numpy.where(is_agent, _AGENT, numpy.where(is_subject, _SUBJECT, _OTHER))
        sentences = (numpy.diff(text.sentence[places], prepend=0) > 0).cumsum()
        self._choices = {}
        for sign in (HE, SHE):
            (own,) = (signs == sign).nonzero()
            ranked, shares = _follow(
                people[own], weights[own], sentences[own], text.clause[places[own]], is_subject[own]
            )
            people[own] = numpy.where(is_named[own], people[own], ranked[:-1, 0])
            self._choices[sign] = (places[own], ranked, shares)
        self.agents, self.actors, self.pronouns = (
            Timeline(people[chosen & (people >= 0)], places[chosen & (people >= 0)])
            for chosen in (is_agent & is_named, is_agent, ~is_named)
        )

    def weigh(self, places: Ints, people: Ints) -> numpy.ndarray:
        """For rows of people, each one's share in the weight of their gender before a place."""
        result = numpy.zeros(people.shape)
        for own, ranked, shares in self._choices.values():
            rows = own.searchsorted(places)
            result += ((ranked[rows, None] == people[..., None]) * shares[rows, None]).sum(axis=2)
        return result


def _follow(
    people: Ints, weights: Floats, sentences: Ints, clauses: Ints, is_subject: Bools
) -> tuple[Ints, Floats]:
    """Before each mention of one gender and after the last, the weightiest people, with shares."""
    fading = _FADING ** numpy.diff(sentences, prepend=0).clip(max=4) * _RIVALRY
    current: dict[int, float] = {}
    ranked, shares, taken, last = [], [], -1, -1
    for person, weight, kept, clause, acts in zip(
        *(a.tolist() for a in (people, weights, fading, clauses, is_subject)), strict=True
    ):
        best = sorted(current, key=current.__getitem__, reverse=True)[:_REMEMBERED]
        # In "Karl sah ihn an", the object is another man.
        if clause == last and not acts and best[1:] and best[0] == taken:
            best[:2] = best[1::-1]
        ranked.append(best + [-1] * (_REMEMBERED - len(best)))
        shares.append([current.get(other, 0.0) for other in ranked[-1]])
        current = {other: current[other] * kept for other in best}
        if (person := person if person >= 0 else ranked[-1][0]) >= 0:
            current[person] = current.get(person, 0.0) + weight
        if acts:
            taken, last = person, clause
    table = numpy.array([*shares, [0.0] * _REMEMBERED])
    return numpy.array([*ranked, [-1] * _REMEMBERED]), table / (table.sum(1, keepdims=True) + 1e-9)
