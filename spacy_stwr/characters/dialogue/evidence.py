"""For each turn, the people who may speak or be addressed, and what speaks for each."""

from typing import Any

import numpy

from spacy_stwr.arrays import Bools, Floats, Ints
from spacy_stwr.characters.casting.people import FIRST, NOBODY, STRANGER
from spacy_stwr.characters.dialogue.exchange import Exchange
from spacy_stwr.characters.dialogue.letters import (
    find_narrating_writers,
    find_quoting_writers,
    find_writers,
)
from spacy_stwr.characters.dialogue.narration import describe_actors, describe_recency
from spacy_stwr.characters.dialogue.orations import Orations
from spacy_stwr.characters.dialogue.presence import Presence
from spacy_stwr.characters.network import Columns, Questions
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
# From so many units on, a speech is long. With so many frames, someone is a regular speaker.
_LONG, _REGULAR = 50, 30


class Evidence:
    """`fixed` is turns × 2: the speaker and the addressee that a user gave, or -1.

    With `closed`, only the people of the user's cast are candidates.
    """

    def __init__(
        self, presence: Presence, exchange: Exchange, fixed: Ints, *, closed: bool = False
    ) -> None:
        self.presence, self.exchange, self.fixed, self._closed = presence, exchange, fixed, closed
        self._linked = presence.resolution.of_mention[exchange.mention]
        self._known = numpy.where(exchange.is_framed, self._linked, -1)
        self._known = numpy.where(fixed[:, 0] >= FIRST, fixed[:, 0], self._known)
        (rows,) = ((self._known >= 0) & exchange.is_chained).nonzero()
        self._speakers, self._known_rows = Timeline(self._known[rows], exchange.place[rows]), rows
        self._neighbours = {step: exchange.neighbour(step) for step in (-1, 1)}
        self._orations = Orations(presence, exchange, self._known)
        self.writers = find_writers(presence, exchange, self._orations.columns["is_read"])
        self.narrating = find_narrating_writers(presence, exchange)
        self.quoting = find_quoting_writers(presence, exchange)
        survey = presence.survey
        calls = survey.is_vocative.nonzero()[0]
        first = survey.starts[calls].searchsorted(exchange.start)
        is_inside = numpy.append(survey.starts[calls], FAR)[first] < exchange.end
        self._address = numpy.where(
            is_inside, numpy.append(presence.of_mention[calls], -1)[first], -1
        )

    def _choose(self, rows: Ints) -> Ints:
        presence, exchange, survey = self.presence, self.exchange, self.presence.survey
        listed = (~survey.in_speech | (survey.is_vocative & survey.is_named)).nonzero()[0]
        indexes, offsets = gather_nearby(survey.starts[listed], exchange.start[rows], 50, 25)
        nearby = presence.of_mention[listed][indexes]
        weights = numpy.where(offsets < 0, 1, 0.6) / (1 + abs(offsets) / 150) * (offsets < FAR)
        weights *= numpy.where(survey.is_subject[listed][indexes], 1, 0.6)
        is_minor = presence.people.column("head") & (presence.relations.speaks == 0)
        weights *= numpy.where(is_minor[nearby], 0.25, 1)
        known = self._known_rows
        indexes, offsets = gather_nearby(exchange.place[known], exchange.place[rows], 10, 10)
        mention, resolution = exchange.mention[rows], presence.resolution
        parts: list[tuple[Ints, Any]] = [
            (nearby, weights),
            (self._known[known][indexes], 2 / (1 + abs(offsets) / 4) * (offsets < FAR)),
            (resolution.candidates[mention], 8 * resolution.chances[mention]),
            (self._linked[rows, None], 10.0),
            (self.writers[rows, None], 10.0),
        ]
        # A user's choice must be able to reach the turns around it.
        for step in range(-6, 7):
            others = (rows + step).clip(0, len(exchange) - 1)
            parts.append((self.fixed[others], 3.0 if step else 1000.0))
        people = numpy.hstack([people for people, _ in parts])
        weights = numpy.hstack([numpy.broadcast_to(w, people.shape) for people, w in parts])
        is_given = presence.people.column("given")[people]
        weights = weights * (people >= FIRST) * (is_given if self._closed else 1 + is_given)
        chosen = choose_strongest(people, weights, SLOTS - FIRST)
        return numpy.hstack([numpy.tile([STRANGER, NOBODY], (len(rows), 1)), chosen])

    def _describe_person(self, rows: Ints, person: Ints) -> Columns:
        people, relations = self.presence.people, self.presence.relations
        coverage = self.presence.resolution.find_coverage(self.exchange.start[rows])[:, None]
        return {
            **{
                name: people.column(name)[person]
                for name in ("is_named", "is_narrator", "is_group", "is_thing")
            },
            "is_outsider": ~people.column("given")[person] * coverage,
            "sounds_like": self.presence.style.compare(
                self.exchange.start[rows], self.exchange.end[rows], person
            ),
            "gender_is_known": abs(self.presence.genders[person]),
            "speaks": scaled(relations.speaks[person]),
            "narrated": scaled(relations.narrated[person]),
            "speaks_share": numpy.sqrt(relations.speaks[person] / (relations.narrated[person] + 3)),
            "narrated_share": relations.narrated[person] / (relations.mentioned[person] + 1),
        }

    def _describe_link(self, rows: Ints, person: Ints) -> Columns:
        """What the frame says, or else the engine's guess of a speaker."""
        presence, exchange, resolution = self.presence, self.exchange, self.presence.resolution
        mention, framed = exchange.mention[rows], exchange.is_framed[rows, None]
        is_linked, gender = self._linked[rows, None] == person, presence.genders[person]
        matches = resolution.candidates[mention][:, None] == person[..., None]
        chance = (matches * resolution.chances[mention][:, None]).sum(axis=2)
        noun = numpy.append(presence.survey.genders, 0)[mention, None]
        by_name = exchange.columns["by_name"][rows, None]
        pronoun = presence.fit_pronoun(exchange.pronoun[rows, None], person)
        start, end = exchange.frame_start[rows, None], exchange.frame_end[rows, None]
        return {
            "named_in_frame": is_linked & by_name,
            "described_in_frame": is_linked & framed & ~by_name,
            "chance_in_frame": chance * framed,
            "some_chance_in_frame": numpy.sqrt(chance) * framed,
            "linked_outside": is_linked & ~framed,
            "pronoun_fits": pronoun.clip(min=0) * framed,
            "pronoun_clashes": (-pronoun).clip(min=0) * framed,
            "outside_pronoun": pronoun * ~framed,
            "noun_fits": noun * gender * framed,
            "object_in_frame": (presence.mentions.count(person, start, end) > 0) & ~is_linked,
            "turned_to": presence.turned_to.count(person, start, end + 6 * (end > start)) > 0,
            "object_pronoun": presence.find_gender(presence.object_pronouns, start, end) * gender,
        }

    def _describe_speech(self, rows: Ints, person: Ints) -> Columns:
        """Who is addressed and who is spoken of, in this turn and in those around it."""
        presence, exchange, gender = self.presence, self.exchange, self.presence.genders[person]
        columns: Columns = {}
        for step in (0, -1, 1):
            other = (self._neighbours[step][rows] if step else rows)[:, None]
            start, end = exchange.start[other], numpy.where(other < 0, 0, exchange.end[other])
            columns[f"called_{step}"] = presence.called.count(person, start, end) > 0
            columns[f"spoken_of_{step}"] = presence.spoken_of.count(person, start, end) > 0
            columns[f"called_gender_{step}"] = (
                presence.find_gender(presence.calls_by_gender, start, end) * gender
            )
            affinity = presence.find_affinity(
                numpy.where(other < 0, -1, self._address[other]), person
            )
            columns |= {f"address_{name}_{step}": values for name, values in affinity.items()}
        start, end = exchange.start[rows, None], exchange.end[rows, None]
        for name, timeline in [("called", presence.called), ("spoken_of", presence.spoken_of)]:
            columns[f"{name}_before"] = closeness(timeline.since(person, start), 2000)
            columns[f"{name}_after"] = closeness(timeline.until(person, end), 2000)
            columns[f"{name}_around"] = scaled(timeline.count(person, start - 400, end + 400))
        return columns

    def _describe_turns(self, rows: Ints, person: Ints) -> Columns:
        """Who is known to speak nearby."""
        place, speakers = self.exchange.place[rows, None], self._speakers
        after = place + self.exchange.is_chained[rows, None]
        columns: Columns = {}
        for name, distance in [
            ("spoke", speakers.since(person, place)),
            ("will_speak", speakers.until(person, after)),
        ]:
            places = rank(distance)
            columns |= {
                name: closeness(distance, 100),
                f"{name}_nearest": places == 0,
                f"{name}_second": places == 1,
            }
        for reach in (6, 25):
            columns[f"spoke_in_{reach}"] = scaled(speakers.count(person, place - reach, place))
            columns[f"speaks_in_{reach}"] = scaled(speakers.count(person, after, after + reach))
        return columns

    def find_clashes(self, rows: Ints, person: Ints) -> Bools:
        """Whom the pronoun in each turn's frame cannot mean."""
        pronoun = self.exchange.pronoun[rows, None] * self.exchange.is_framed[rows, None]
        return (pronoun * self.presence.genders[person] < -0.7) & (person >= FIRST)

    def find_surprise(self, rows: Ints, person: Ints) -> Floats:
        """It grows with a turn's length, and with how seldom the book's frames name the person."""
        length = (self.exchange.end - self.exchange.start)[rows, None]
        frames = self.presence.relations.speaks[person].clip(max=_REGULAR)
        rarity = numpy.log((_REGULAR + 1) / (frames + 1))
        is_found = ~self.presence.people.column("given")[person]
        return numpy.log(length.clip(min=_LONG) / _LONG) * rarity * is_found

    def ask(self, rows: Ints) -> Questions:
        person = self._choose(rows)
        columns = self._describe_person(rows, person) | self._describe_link(rows, person)
        for describe in (describe_recency, describe_actors):
            columns |= describe(self.presence, self.exchange, rows, person)
        columns |= self._describe_speech(rows, person) | self._describe_turns(rows, person)
        columns = {name: values * (person >= FIRST) for name, values in columns.items()}
        columns |= {"is_stranger": person == STRANGER, "is_nobody": person == NOBODY}
        # Weights of format 1 lack these, so they come last.
        shared = self.exchange.describe(rows) | self._orations.describe(rows)
        return Questions.of(person, shared, columns | self._orations.describe_people(rows, person))
