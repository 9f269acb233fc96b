"""Go on training the weights of `stwr_characters`. This needs torch."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

from spacy_stwr.characters.casting.people import NOBODY, STRANGER
from spacy_stwr.characters.dialogue.exchange import Exchange
from spacy_stwr.characters.learning.descent import DialogueCourse, Schedule, fit
from spacy_stwr.characters.learning.lessons import DialogueLesson, Tutor
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.weights import Weights
from spacy_stwr.evaluation.characters import Attributed
from spacy_stwr.german.words import split_words
from spacy_stwr.schema import CAST_LAYERS, Record, Stretch
from spacy_stwr.training.finetuning.measuring import judge_characters
from spacy_stwr.training.finetuning.unused import NO_CANDIDATE, NO_TURN, NOT_FOUND, Unused


class Teaching:
    """The lesson in one text. `found` is the engine's stretches, since `annotate` reads those.

    A reviewed file's own would give the answers away: their speaker mentions follow the characters.
    """

    def __init__(self, learnt: Record, found: Sequence[Stretch], weights: Weights) -> None:
        self._learnt = learnt
        tutor = Tutor(learnt, Text(split_words(learnt.text)), found, weights.vocabulary, [])
        tutor.resolution.resolve(weights.descriptions, weights.caution)
        tutor.resolution.join_aliases(weights.aliases)
        self.lesson: DialogueLesson | None = None
        # By the id of each gold stretch that is a turn: the layers whose answer is no candidate.
        self._lacking: dict[int, set[str]] = {}
        if lesson := tutor.teach_dialogue():
            exchange = Exchange(tutor.resolution.survey, tutor.turns)
            labels = (tutor.labels.get(exchange.numbers[row]) for row in exchange.chain.tolist())
            is_asked = (~lesson.right).sum(axis=2) > 0
            lacks = lesson.right[:, [0, 1], [STRANGER, NOBODY]] & is_asked
            for label, row in zip(filter(None, labels), lacks[is_asked[:, 0]], strict=True):
                self._lacking[id(label)] = set(compress(CAST_LAYERS, row))
            # The user has named someone, so "a stranger" would be the wrong thing to learn.
            lesson.right[lacks] = True
            self.lesson = lesson if (is_asked & ~lacks).any() else None

    def find_unused(self, document: Attributed) -> Iterator[Unused]:
        """Of the stretches that the model has wrong in `document`, those that teach nothing."""
        partners = {id(theirs): ours for theirs, ours in document.pairs}
        for stretch, layer, is_right in judge_characters(document):
            if is_right or id(stretch) not in partners or not self._learnt.is_checked(stretch):
                continue
            if id(stretch) not in self._lacking:
                reason = NO_TURN if partners.pop(id(stretch)) else NOT_FOUND
                yield Unused(reason, self._learnt, stretch)
            elif layer in self._lacking[id(stretch)]:
                yield Unused(NO_CANDIDATE[layer], self._learnt, stretch)


def train_dialogue(
    lessons: Sequence[DialogueLesson], weights: Weights, settings: Mapping[str, Any]
) -> Weights:
    """New weights. The old ones give the network's size and the number of its members."""
    schedule = Schedule(hidden=0, members=0, **settings)
    dialogue = fit(DialogueCourse(lessons), schedule, lambda _: None, weights.dialogue)
    return replace(weights, dialogue=dialogue, name=Weights.name)
