"""Choose each turn's candidates for speaker and addressee, and compute their features."""

from typing import Any

import numpy

from spacy_stwr.arrays import Ints
from spacy_stwr.characters.dialogue.narration import describe_actors, describe_recency
from spacy_stwr.characters.dialogue.timelines import Timelines
from spacy_stwr.characters.dialogue.turn_features import Dialogue
from spacy_stwr.characters.linking.people import FIRST, NOBODY, STRANGER
from spacy_stwr.characters.network import Features, Inputs
from spacy_stwr.characters.timeline import (
    FAR,
    Timeline,
    choose_strongest,
    closeness,
    gather_nearby,
    rank,
    scaled,
)

SLOTS = 12


class Candidates:
    """`fixed` is turns × 2: the speaker and the addressee that a user gave, or -1."""

    def __init__(self, timelines: Timelines, dialogue: Dialogue, fixed: Ints) -> None:
        self.timelines, self.dialogue, self.fixed = timelines, dialogue, fixed
        self.people, mentions = timelines.people, dialogue.mentions
        self.linked = self.people.of_mention[dialogue.mention]
        known = numpy.where(dialogue.is_framed, self.linked, -1)
        self._known = numpy.where(fixed[:, 0] >= FIRST, fixed[:, 0], known)
        (rows,) = ((self._known >= 0) & dialogue.is_chained).nonzero()
        self._speakers, self._known_rows = Timeline(self._known[rows], dialogue.place[rows]), rows
        (vocatives,) = mentions.is_vocative.nonzero()
        first = mentions.starts[vocatives].searchsorted(dialogue.start)
        is_inside = numpy.append(mentions.starts[vocatives], FAR)[first] < dialogue.end
        self._called = self.people.of_mention[
            numpy.where(is_inside, numpy.append(vocatives, -1)[first], -1)
        ]

    def _choose(self, rows: Ints) -> Ints:
        """A rough ranking, which only has to bring the right ones among the first ten."""
        people, dialogue, mentions = self.people, self.dialogue, self.dialogue.mentions
        (listed,) = (mentions.is_narrated | (mentions.is_vocative & mentions.is_named)).nonzero()
        indexes, offsets = gather_nearby(mentions.starts[listed], dialogue.start[rows], 50, 25)
        nearby = people.of_mention[listed][indexes]
        weights = numpy.where(offsets < 0, 1, 0.6) / (1 + abs(offsets) / 150) * (offsets < FAR)
        weights *= numpy.where(mentions.is_subject[listed][indexes], 1, 0.6)
        weights *= numpy.where(people.is_named[nearby] | (people.speaks[nearby] > 0), 1, 0.25)
        known, mention = self._known_rows, dialogue.mention[rows]
        indexes, offsets = gather_nearby(dialogue.place[known], dialogue.place[rows], 10, 10)
        (listed,) = (~mentions.is_vocative).nonzero()
        closest, gaps = gather_nearby(mentions.starts[listed], dialogue.start[rows], 3, 1)
        is_close = (abs(gaps) < 40) | ((gaps < 0) & (dialogue.outer[rows, None] >= 0))
        parts: list[tuple[Ints, Any]] = [
            (nearby, weights),
            (self._known[known][indexes], 2 / (1 + abs(offsets) / 4) * (offsets < FAR)),
            (people.of_mention[listed][closest], 1.0 * is_close),
            (self.linked[rows, None], 100.0),
            (people.alternatives[mention], 8 * people.alternative_probs[mention]),
            (
                people.rivals[self.linked[rows, None]],
                8 * people.rival_probs[self.linked[rows, None]],
            ),
        ]
        # A user's choice must be able to reach the turns around it.
        chain = numpy.append(dialogue.chain, rows[:1])
        for step in range(-6, 7) if (self.fixed >= 0).any() else ():
            parts.append(
                (self.fixed[chain[(dialogue.place[rows] + step).clip(0, len(chain) - 1)]], 3.0)
            )
        parts.append((self.fixed[rows], 1000.0))
        listed = numpy.hstack([own for own, _ in parts])
        weights = numpy.hstack([numpy.broadcast_to(w, own.shape) for own, w in parts])
        chosen = choose_strongest(listed, weights * (listed >= FIRST), SLOTS - FIRST)
        return numpy.hstack([numpy.tile([STRANGER, NOBODY], (len(rows), 1)), chosen])

    def _describe_person(self, person: Ints) -> Features:
        people = self.people
        features = {
            "is_named": people.is_named,
            "is_narrator": people.is_narrator,
            "is_group": people.is_group,
            "is_thing": people.is_institution,
            "gender_is_known": abs(people.genders),
            "may_be_another": people.rival_probs,
            "speaks": scaled(people.speaks),
            "narrated": scaled(people.narrated),
            "speaks_share": numpy.sqrt(people.speaks / (people.narrated + 3)),
            "narrated_share": people.narrated / (people.uses + 1),
        }
        return {name: values[person] for name, values in features.items()}

    def _describe_link(self, rows: Ints, person: Ints) -> Features:
        """Features of the speaker mention, whether it is in the frame or was guessed outside it."""
        timelines, dialogue, people = self.timelines, self.dialogue, self.people
        mention, framed = dialogue.mention[rows], dialogue.is_framed[rows, None]
        is_linked, gender = self.linked[rows, None] == person, people.genders[person]
        noun = numpy.append(dialogue.mentions.genders, 0)[mention, None]
        by_name, at = dialogue.features["by_name"][rows, None], dialogue.start[rows, None]
        pronoun = timelines.fit_pronoun(dialogue.pronoun[rows, None], person, at)
        start, end = dialogue.frame_start[rows, None], dialogue.frame_end[rows, None]
        linked, matches = (
            self.linked[rows, None],
            people.alternatives[mention, None] == person[..., None],
        )
        prob = (matches * people.alternative_probs[mention, None]).sum(axis=2) * ~is_linked
        doubt = people.alternative_probs[mention].sum(axis=1, keepdims=True)
        return {
            "may_be_meant": numpy.sqrt(prob),
            "may_be_same": numpy.sqrt(people.rival_probs[linked])
            * (people.rivals[linked] == person),
            "link_is_doubted": is_linked * doubt,
            "named_in_frame": is_linked & by_name,
            "described_in_frame": is_linked & framed & ~by_name,
            "chance_in_frame": is_linked * framed * people.certainty[mention, None],
            "linked_outside": is_linked & ~framed,
            "pronoun_fits": pronoun.clip(min=0) * framed,
            "pronoun_clashes": (-pronoun).clip(min=0) * framed,
            "outside_pronoun": pronoun * ~framed,
            "noun_fits": noun * gender * framed,
            "object_in_frame": (timelines.anywhere.has(person, start, end)) & ~is_linked,
            "turned_to": timelines.turned_to.has(person, start, end + 6 * (end > start)),
            "object_pronoun": timelines.find_gender(timelines.object_pronouns, start, end) * gender,
        }

    def _describe_speech(self, rows: Ints, person: Ints) -> Features:
        """Who is addressed and who is spoken of, in this turn and in those around it."""
        timelines, dialogue, gender = self.timelines, self.dialogue, self.people.genders[person]
        features: Features = {}
        for step in (0, -1, 1):
            other = (dialogue.neighbour(step)[rows] if step else rows)[:, None]
            start, end = dialogue.start[other], numpy.where(other < 0, 0, dialogue.end[other])
            called = timelines.find_gender(timelines.vocatives_by_gender, start, end)
            features |= {
                f"called_{step}": timelines.called.has(person, start, end),
                f"spoken_of_{step}": timelines.spoken_of.has(person, start, end),
                f"called_gender_{step}": called * gender,
            }
            address = timelines.describe_address(
                numpy.where(other < 0, -1, self._called[other]), person
            )
            features |= {f"address_{name}_{step}": values for name, values in address.items()}
        start, end = dialogue.start[rows, None], dialogue.end[rows, None]
        features["may_be_meant_before"] = closeness(
            timelines.may_be_meant.since(person, start), 1000
        )
        features["may_be_meant_after"] = closeness(timelines.may_be_meant.until(person, end), 1000)
        for name, timeline in [("called", timelines.called), ("spoken_of", timelines.spoken_of)]:
            features[f"{name}_before"] = closeness(timeline.since(person, start), 2000)
            features[f"{name}_after"] = closeness(timeline.until(person, end), 2000)
            features[f"{name}_around"] = scaled(timeline.count(person, start - 400, end + 400))
        return features

    def _describe_turns(self, rows: Ints, person: Ints) -> Features:
        """Who is known to speak nearby."""
        place, speakers = self.dialogue.place[rows, None], self._speakers
        after = place + self.dialogue.is_chained[rows, None]
        features: Features = {}
        for name, distance in [
            ("spoke", speakers.since(person, place)),
            ("will_speak", speakers.until(person, after)),
        ]:
            places = rank(distance)
            features |= {
                name: closeness(distance, 100),
                f"{name}_nearest": places == 0,
                f"{name}_second": places == 1,
            }
        for reach in (6, 25):
            features[f"spoke_in_{reach}"] = scaled(speakers.count(person, place - reach, place))
            features[f"speaks_in_{reach}"] = scaled(speakers.count(person, after, after + reach))
        return features

    def describe(self, rows: Ints) -> Inputs:
        candidates = self._choose(rows)
        person = candidates[:, FIRST:]
        features = self._describe_person(person) | self._describe_link(rows, person)
        for describe in (describe_recency, describe_actors):
            features |= describe(self.timelines, self.dialogue, rows, person)
        features |= self._describe_speech(rows, person) | self._describe_turns(rows, person)
        table = numpy.zeros((len(features), *candidates.shape), dtype=numpy.float32)
        for row, values in zip(table, features.values(), strict=True):
            row[:, FIRST:] = values
        table *= candidates >= FIRST
        own = dict(zip(features, table, strict=True))
        own |= {"is_stranger": candidates == STRANGER, "is_nobody": candidates == NOBODY}
        return Inputs(self.dialogue.describe(rows), candidates, own)
