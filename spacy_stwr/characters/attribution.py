"""Run the steps that find a text's cast, and each stretch's character and addressee."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy

from spacy_stwr.arrays import Ints, softmax
from spacy_stwr.cast import Character
from spacy_stwr.characters.confidence import describe_confidence
from spacy_stwr.characters.dialogue.candidates import Candidates
from spacy_stwr.characters.dialogue.inference import decide
from spacy_stwr.characters.dialogue.speakers import find_joint_speakers, reconcile_speakers
from spacy_stwr.characters.dialogue.timelines import Timelines
from spacy_stwr.characters.dialogue.turn_features import Dialogue
from spacy_stwr.characters.documents import with_people
from spacy_stwr.characters.linking.clusters import find_clusters
from spacy_stwr.characters.linking.cooccurrences import Cooccurrences, find_cooccurrences
from spacy_stwr.characters.linking.given import read_claim
from spacy_stwr.characters.linking.people import FIRST, STRANGER, People
from spacy_stwr.characters.linking.rounds import link
from spacy_stwr.characters.mentions.finding import find_mentions
from spacy_stwr.characters.mentions.quoted_letters import link_letters
from spacy_stwr.characters.naming import name_people
from spacy_stwr.characters.network import Features
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.turns import Turn, make_turns
from spacy_stwr.characters.weights import CONFIDENCE, CONTEXT, DIALOGUE, GENDER, TAGGER, Weights
from spacy_stwr.schema import ADDRESSEES, CAST_LAYERS, CHARACTERS, DIRECT, SPEAKERS, Stretch


class Role(NamedTuple):
    """The speakers and addressees of a turn, and the probability that the first is right."""

    speakers: list[int]
    addressees: list[int]
    score: float


class Prediction(NamedTuple):
    """A role for each turn, and the features from which the roles' scores were computed."""

    roles: list[Role]
    confidence_features: Features


class TextAnalysis:
    """The steps for one text, in order. The later ones run when their result is needed."""

    def __init__(
        self, text: Text, stretches: Sequence[Stretch], given: Sequence[Character], weights: Weights
    ) -> None:
        self.weights, self.numbers = weights, {c.id: n for n, c in enumerate(given, FIRST)}
        self.claims = [read_claim(character, weights.vocabulary) for character in given]
        turns = make_turns(text, stretches)
        self.mentions = find_mentions(
            text,
            turns,
            weights.vocabulary,
            weights.networks[TAGGER],
            names={key for claim in self.claims for name in claim.names for key in name.names},
            nouns={lemma for claim in self.claims for lemma in claim.heads},
        )
        self.turns = link_letters(self.mentions, turns)

    @cached_property
    def cooccurrences(self) -> Cooccurrences:
        return find_cooccurrences(self.mentions, self.turns)

    @cached_property
    def people(self) -> People:
        clusters = find_clusters(self.mentions, self.claims, self.weights.networks[GENDER])
        return link(clusters, self.cooccurrences, self.weights.networks, self.weights.thresholds)

    @cached_property
    def timelines(self) -> Timelines:
        return Timelines(self.people, self.cooccurrences)

    def find_fixed(self, turns: Sequence[Turn]) -> Ints:
        """Turns × 2: the speaker and the addressee that a user or a letter's signature gives."""
        fixed = numpy.full((len(turns), 2), -1)
        for row, turn in zip(fixed, turns, strict=True):
            stretch, mention = turn.stretch, self.mentions.at[turn.speaker]
            if stretch.is_given(CHARACTERS):
                row[0] = self.numbers[stretch.characters[0]] if stretch.characters else STRANGER
            elif turn.is_letter or (
                turn.is_framed and mention >= 0 and self.mentions.all[mention].writer >= 0
            ):
                row[0] = self.people.of_mention[mention]
            if stretch.addressees and stretch.is_given(ADDRESSEES):
                addressee = self.numbers[stretch.addressees[0]]
                row[1] = addressee if addressee != row[0] else -1
        return fixed

    def find_candidates(self, turns: Sequence[Turn]) -> Candidates:
        return Candidates(self.timelines, Dialogue(self.mentions, turns), self.find_fixed(turns))

    def predict(self, turns: Sequence[Turn]) -> Prediction:
        """`turns` may be only some of the text's turns, and may have other given characters."""
        is_offered = self.mentions.is_narrated | self.mentions.cover(self.mentions.usage.is_linked)
        if not (self.numbers or is_offered.any() or len(turns) > 1):
            return Prediction([Role([], [], 0.0)] * len(turns), {})
        candidates, networks = self.find_candidates(turns), self.weights.networks
        found = decide(candidates, networks[DIALOGUE], networks[CONTEXT])
        features = describe_confidence(self.people, candidates.dialogue, found)
        scores = softmax(networks[CONFIDENCE].classify(features))[:, 1]
        rows = zip(turns, found.speakers.tolist(), found.addressees.tolist(), scores, strict=True)
        roles = [
            Role(
                [by, *find_joint_speakers(self.people, turn, by)] if by >= 0 else [],
                [to] if to >= 0 else [],
                float(score),
            )
            for turn, by, to, score in rows
        ]
        return Prediction(roles, features)

    def apply(self, turn: Turn, role: Role, ids: dict[int, str]) -> Stretch:
        """Copy the turn's stretch and set the role on it. People not in `ids` are left out."""
        by, to = ([ids[person] for person in people if person in ids] for people in role[:2])
        stretch = with_people(turn.stretch, by, to, role.score)
        if by and stretch.characters and SPEAKERS not in stretch.manual:
            stretch.speakers = reconcile_speakers(self.people, turn, role.speakers[0])
        return stretch


def attribute(analysis: TextAnalysis) -> tuple[dict[int, Character], list[Stretch]]:
    """Return the cast by person number, sorted by words spoken, and the attributed stretches."""
    return apply_roles(analysis, analysis.predict(analysis.turns).roles)


def apply_roles(
    analysis: TextAnalysis, roles: Sequence[Role]
) -> tuple[dict[int, Character], list[Stretch]]:
    """The result of `attribute`, from a role for each of the text's turns."""
    turns, given = analysis.turns, analysis.numbers.values()
    spoken: Counter[int] = Counter()
    other: Counter[int] = Counter()
    before = numpy.append(0, analysis.mentions.text.is_word.cumsum()).tolist()
    for turn, role in zip(turns, roles, strict=True):
        is_speech = turn.stretch.type == DIRECT and turn.outer < 0
        for person in role.speakers:
            (spoken if is_speech else other)[person] += before[turn.end] - before[turn.start]
        other.update(dict.fromkeys(role.addressees, 0))
    order = sorted({*spoken, *other, *given}, key=lambda p: (-spoken[p], -other[p], p))
    cast = name_people(analysis.people, order) if order else {}
    ids = {person: character.id for person, character in cast.items()}
    attributed = [analysis.apply(turn, role, ids) for turn, role in zip(turns, roles, strict=True)]
    used = {id for stretch in attributed for layer in CAST_LAYERS for id in getattr(stretch, layer)}
    return {p: cast[p] for p in order if ids[p] in used or p in given}, attributed
