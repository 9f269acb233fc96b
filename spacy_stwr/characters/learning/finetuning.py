"""Go on training the dialogue network. This needs torch."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

from spacy_stwr.characters.casting.people import NOBODY, STRANGER
from spacy_stwr.characters.dialogue.exchange import Exchange
from spacy_stwr.characters.learning.descent import DialogueCourse, Schedule, fit
from spacy_stwr.characters.learning.lessons import DialogueLesson, Tutor
from spacy_stwr.characters.protocol import Example
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.weights import Weights
from spacy_stwr.german.words import split_words
from spacy_stwr.schema import CAST_LAYERS, Place

Learned = dict[Place, set[str]]


def _make_lesson(example: Example, weights: Weights) -> tuple[DialogueLesson | None, Learned]:
    """Also, for each gold stretch that is a turn, the layers whose answer is no candidate."""
    gold, stretches = example
    tutor = Tutor(gold, Text(split_words(gold.text)), stretches, weights.vocabulary, [])
    tutor.resolution.resolve(weights.descriptions, weights.caution)
    tutor.resolution.join_aliases(weights.aliases)
    if not (lesson := tutor.teach_dialogue()):
        return None, {}
    exchange = Exchange(tutor.resolution.survey, tutor.turns)
    labels = (tutor.labels.get(exchange.numbers[row]) for row in exchange.chain.tolist())
    is_asked = (~lesson.right).sum(axis=2) > 0
    lacks = lesson.right[:, [0, 1], [STRANGER, NOBODY]] & is_asked
    rows = zip(filter(None, labels), lacks[is_asked[:, 0]], strict=True)
    learned = {label.place: set(compress(CAST_LAYERS, row)) for label, row in rows}
    # The user has named someone, so "a stranger" would be the wrong thing to learn.
    lesson.right[lacks] = True
    return lesson if (is_asked & ~lacks).any() else None, learned


def finetune(
    examples: Sequence[Example], weights: Weights, settings: Mapping[str, Any]
) -> tuple[Weights | None, list[Learned]]:
    """New weights, if any. The old ones give the network's size and the number of its members."""
    made = [_make_lesson(example, weights) for example in examples]
    learned = [own for _, own in made]
    if not (lessons := [lesson for lesson, _ in made if lesson]):
        return None, learned
    schedule = Schedule(hidden=0, members=0, **settings)
    dialogue = fit(DialogueCourse(lessons), schedule, lambda _: None, weights.dialogue)
    return replace(weights, dialogue=dialogue, name=Weights.name), learned
