"""One step of learning, for spaCy's own training loop."""

from collections.abc import Iterable

from spacy_stwr.arrays import Floats
from spacy_stwr.characters.learning.descent import DescriptionCourse, DialogueCourse, differentiate
from spacy_stwr.characters.learning.lessons import Tutor
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.weights import Weights
from spacy_stwr.german.words import split_words
from spacy_stwr.schema import CHARACTERS, Record, Stretch


def find_gradients(
    examples: Iterable[tuple[Record, list[Stretch]]], weights: Weights, drop: float
) -> tuple[float, dict[tuple[str, str], Floats]]:
    """The loss on pairs of gold and stretches, and its gradients by network and array."""
    descriptions, dialogues = [], []
    for gold, stretches in examples:
        if CHARACTERS in gold.annotated and stretches and (words := split_words(gold.text)):
            tutor = Tutor(gold, Text(words), stretches, weights.vocabulary, [])
            descriptions += list(filter(None, [tutor.teach_descriptions()]))
            tutor.resolution.resolve(weights.descriptions, weights.caution)
            tutor.resolution.join_aliases(weights.aliases)
            dialogues += list(filter(None, [tutor.teach_dialogue()]))
    courses = {
        "descriptions": DescriptionCourse(descriptions) if descriptions else None,
        "dialogue": DialogueCourse(dialogues) if dialogues else None,
    }
    total = 0.0
    gradients: dict[tuple[str, str], Floats] = {}
    for part, course in courses.items():
        if course:
            loss, own = differentiate(course, getattr(weights, part), drop)
            total += loss
            gradients |= {(part, name): gradient for name, gradient in own.items()}
    return total, gradients
