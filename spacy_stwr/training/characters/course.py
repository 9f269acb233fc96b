"""Train the built-in engine: learn its vocabulary and networks, and calibrate its score on dev."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy

from spacy_stwr.characters.attribution import attribute
from spacy_stwr.characters.engine import BuiltInEngine
from spacy_stwr.characters.learning.alias_lessons import teach_aliases, teach_parted
from spacy_stwr.characters.learning.descent import DescriptionCourse, DialogueCourse, Schedule, fit
from spacy_stwr.characters.learning.lessons import Tutor
from spacy_stwr.characters.learning.masking import teach_masked
from spacy_stwr.characters.learning.word_counts import learn_vocabulary
from spacy_stwr.characters.mentions.survey import make_usage
from spacy_stwr.characters.turns import make_turns
from spacy_stwr.characters.vocabulary import Vocabulary
from spacy_stwr.characters.weights import Weights
from spacy_stwr.errors import InputError
from spacy_stwr.evaluation.calibration import fit_calibration
from spacy_stwr.evaluation.characters import Attributed, CharacterScores
from spacy_stwr.training.characters.readings import Reading
from spacy_stwr.training.gold import MODEL_LABELLED

Log = Callable[[str], None]


@dataclass(frozen=True)
class Views:
    """How each novel is read. Lengths count characters.

    It is read with `context` on both sides of its labels, once without a cast and once with it, or
    with half of it in the share `partial`. `excerpts` of `excerpt_length` stand for short texts.
    `maskings` and `partings` count the rounds of free lessons on descriptions and on aliases.
    """

    context: int
    partial: float
    excerpts: int
    excerpt_length: int
    maskings: int
    partings: int
    seed: int


def _find_vocabulary(readings: Iterator[Reading]) -> Vocabulary:
    """A novel counts once, however many labelled ranges it has."""
    firsts = (next(same) for _, same in groupby(readings, lambda reading: reading.gold.text))
    return learn_vocabulary(make_usage(r.text, make_turns(r.text, r.stretches)) for r in firsts)


def _read(
    reading: Reading, vocabulary: Vocabulary, views: Views, random: numpy.random.Generator
) -> list[Tutor]:
    """The first tutor is the one without a cast."""
    (start, end), cast = reading.labelled, reading.gold.cast or []
    whole = reading.cut(start - views.context, end + views.context)
    given = cast[random.integers(2) :: 2] if random.random() < views.partial else cast
    firsts = random.integers(start, max(end - views.excerpt_length, start + 1), views.excerpts)
    excerpts = [reading.cut(first, first + views.excerpt_length) for first in firsts.tolist()]
    return [
        Tutor(part.gold, part.text, part.stretches, vocabulary, given if number == 1 else [])
        for number, part in enumerate([whole, whole, *excerpts])
        if part.stretches
    ]


def _learn(
    readings: Sequence[Reading],
    vocabulary: Vocabulary,
    views: Views,
    schedules: dict[str, Schedule],
    log: Log,
) -> Weights:
    random, weights = numpy.random.default_rng(views.seed), Weights(vocabulary)
    tutors, wholes, descriptions = [], [], []
    for reading in readings:
        own = _read(reading, vocabulary, views, random)
        descriptions += [tutor.teach_descriptions() for tutor in own]
        descriptions += [teach_masked(t.resolution, random) for t in own[:1] * views.maskings]
        tutors += own
        wholes += own[:1]
    if not any(descriptions) or not any(tutor.labels for tutor in tutors):
        raise InputError("The gold has too few stretches with characters to learn from.")
    log("Learning whom descriptions mean")
    weights.descriptions = fit(
        DescriptionCourse(list(filter(None, descriptions))), schedules["descriptions"], log
    )
    for tutor in tutors:
        tutor.resolution.resolve(weights.descriptions)
    aliases = [teach_aliases(tutor) for tutor in wholes]
    aliases += [teach_parted(tutor.resolution, random) for tutor in wholes * views.partings]
    if lessons := list(filter(None, aliases)):
        log("Learning who is another's alias")
        weights.aliases = fit(DescriptionCourse(lessons), schedules["aliases"], log)
    for tutor in tutors:
        tutor.resolution.join_aliases(weights.aliases)
    log("Learning dialogues")
    dialogues = list(filter(None, (tutor.teach_dialogue() for tutor in tutors)))
    weights.dialogue = fit(DialogueCourse(dialogues), schedules["dialogue"], log)
    return weights


def _calibrate(weights: Weights, dev: Sequence[Reading]) -> tuple[float, float]:
    """The slope and offset under which dev's speeches, without a cast, are likeliest."""
    scores = CharacterScores()
    for reading in (reading for reading in dev if reading.stretches):
        cast, stretches = attribute(reading.text, reading.stretches, [], weights)
        scores.add(Attributed(reading.gold, replace(reading.gold, stretches=stretches, cast=cast)))
    speeches = [(score, right) for score, right in scores.speeches if score]
    return fit_calibration([score for score, _ in speeches], [right for _, right in speeches])


class Recipe:
    """The settings of configs/characters.cfg. Wrong ones raise a KeyError or a TypeError."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._name, self._views = settings["run"]["name"], Views(**settings["views"])
        self._schedules = {
            name: Schedule(**settings[name]) for name in ("descriptions", "aliases", "dialogue")
        }

    def train(self, read: Callable[..., Iterator[Reading]], log: Log) -> BuiltInEngine:
        """`read` takes names of the config's paths, and yields their texts."""
        vocabulary = _find_vocabulary(read("train", MODEL_LABELLED, "texts"))
        weights = _learn(
            list(read("train", MODEL_LABELLED)), vocabulary, self._views, self._schedules, log
        )
        weights.calibration, weights.name = _calibrate(weights, list(read("dev"))), self._name
        log(f"Calibrated to {weights.calibration}")
        return BuiltInEngine(weights)
