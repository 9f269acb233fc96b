"""How the corpus REDEWIEDERGABE and the 2020 recognizer spell our labels."""

from collections.abc import Iterable

from spacy_stwr.schema import CUES, FRAMES, FREE_INDIRECT, SPEAKERS, TYPES, Stretch

TYPE_NAMES = {name: name for name in TYPES} | {FREE_INDIRECT: "freeIndirect"}
TYPES_BY_NAME = {name: type for type, name in TYPE_NAMES.items()}
ROLES_BY_NAME = {"frame": FRAMES, "intExpr": CUES, "speaker": SPEAKERS}
# The corpus has this undocumented label twice. Such stretches are left out.
IGNORED_TYPE = "ruleFreeIndirect"
# The id of a stretch or link that belongs to no other.
NO_ID = "0"


def number_utterances(stretches: Iterable[tuple[Stretch, str]]) -> None:
    """Number the utterances from 1. Stretches that come with the same id share a number."""
    numbers: dict[object, int] = {}
    for stretch, id in stretches:
        stretch.utterance = numbers.setdefault(object() if id == NO_ID else id, len(numbers) + 1)
