"""The corrections that teach nothing, each with the reason."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from spacy_stwr.corrections.manual import is_predicted
from spacy_stwr.evaluation.characters import CharacterComparison
from spacy_stwr.schema import ADDRESSEES, CHARACTERS, Place, Record, Stretch
from spacy_stwr.training.finetuning.measuring import judge_characters

UNCHECKED = "They are outside the checked passages. Mark their passages as checked in `review`"
NOT_FOUND = "The engine does not find these stretches, so it cannot learn their characters"
NO_TURN = "The engine for characters does not treat these stretches as turns of a dialogue"
NO_CANDIDATE = {
    layer: f"The {who} is not among the turn's candidates: the text does not mention them nearby, "
    "or does so by a name that the model takes for another's"
    for layer, who in [(CHARACTERS, "character"), (ADDRESSEES, "addressee")]
}


class Unused(NamedTuple):
    reason: str
    record: Record
    stretch: Stretch


def find_unchecked(records: Iterable[Record]) -> Iterator[Unused]:
    for record in records:
        for stretch in record.stretches or ():
            is_gold = record.is_checked(stretch) and (record.checked or not is_predicted(record))
            if stretch.manual and not is_gold:
                yield Unused(UNCHECKED, record, stretch)


def find_unlearned(
    learnt: Record, learned: dict[Place, set[str]], document: CharacterComparison
) -> Iterator[Unused]:
    """Of the stretches that the model has wrong in `document`, those that teach nothing."""
    partners = {theirs.place: ours for theirs, ours in document.pairs}
    for stretch, layer, is_right in judge_characters(document):
        if is_right or stretch.place not in partners or not learnt.is_checked(stretch):
            continue
        if stretch.place not in learned:
            yield Unused(NO_TURN if partners.pop(stretch.place) else NOT_FOUND, learnt, stretch)
        elif layer in learned[stretch.place]:
            yield Unused(NO_CANDIDATE[layer], learnt, stretch)
