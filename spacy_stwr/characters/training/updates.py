"""Continue training the weights, in spaCy's training loop or by fine-tuning on corrections."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

from spacy_stwr.arrays import Floats
from spacy_stwr.characters.attribution import TextAnalysis
from spacy_stwr.characters.linking.people import NOBODY, STRANGER
from spacy_stwr.characters.protocol import Example
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.training import fitting
from spacy_stwr.characters.training.datasets import DialogueDataset
from spacy_stwr.characters.training.examples import Turns, make_dialogue_examples
from spacy_stwr.characters.training.labels import Labels
from spacy_stwr.characters.weights import DIALOGUE, Weights
from spacy_stwr.german.words import split_words
from spacy_stwr.schema import CAST_LAYERS, CHARACTERS, Place

Learned = dict[Place, set[str]]


def _make_examples(example: Example, weights: Weights) -> tuple[list[Turns], Learned]:
    """Return the examples, and for each gold stretch the layers whose answer is no candidate."""
    gold, stretches = example
    if not (CHARACTERS in gold.annotated and stretches and (words := split_words(gold.text))):
        return [], {}
    labels = Labels(gold, analysis := TextAnalysis(Text(words), stretches, [], weights))
    kept, learned = [], {}
    for turns in make_dialogue_examples(analysis, [labels]):
        right = turns.answers.right
        is_asked = ~right.all(axis=2)
        lacks = right[:, [0, 1], [STRANGER, NOBODY]] & is_asked
        for number, layers in zip(turns.answers.rows.tolist(), lacks, strict=True):
            if label := labels.of_turn.get(number):
                learned[label.place] = set(compress(CAST_LAYERS, layers))
        # The user has named someone, so "a stranger" would be the wrong thing to learn.
        right[lacks] = True
        kept += [turns] * bool((is_asked & ~lacks).any())
    return kept, learned


def find_gradients(
    examples: Iterable[Example], weights: Weights, drop: float
) -> tuple[float, dict[str, Floats]]:
    """The loss, and its gradient for each array of the dialogue network."""
    network = weights.networks[DIALOGUE]
    if not (turns := [own for example in examples for own in _make_examples(example, weights)[0]]):
        return 0.0, {}
    dataset = DialogueDataset(turns, [network.shared, network.own])
    return fitting.find_gradients(dataset, network, drop)


def finetune(
    examples: Sequence[Example], weights: Weights, settings: Mapping[str, Any]
) -> tuple[Weights | None, list[Learned]]:
    """New weights, if there was anything to learn."""
    made = [_make_examples(example, weights) for example in examples]
    learned, network = [own for _, own in made], weights.networks[DIALOGUE]
    if not (turns := [own for found, _ in made for own in found]):
        return None, learned
    dataset = DialogueDataset(turns, [network.shared, network.own])
    network = fitting.fit(dataset, fitting.Settings(**settings), lambda _: None, network)
    networks = weights.networks | {DIALOGUE: network}
    return replace(weights, networks=networks, name=Weights.name), learned
