"""Open weights of format 2, which release 0.2.0 wrote. Its features were known by their order."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy

from spacy_stwr.arrays import Floats
from spacy_stwr.characters.network import Network

# The dialogue network's shared features, and after a blank line those of a candidate.
_FEATURES = Path(__file__).parent.parent / "data" / "character_features_2.txt"
# Some features no longer exist. The most similar remaining feature takes over their weights.
_REPLACED = {
    "some_chance_in_frame": "chance_in_frame",
    "^(pronoun_)?in_focus$": "subject_before_fitting",
    "^(agent|actor)_": "subject_",
}


def _find_successor(name: str) -> str:
    for old, new in _REPLACED.items():
        name = re.sub(old, new, name)
    return name


def migrate_dialogue(arrays: Mapping[str, Floats], current: Network) -> Network:
    """The stored dialogue network, on the features of the `current` one."""
    prefix = "dialogue."
    own = {key.removeprefix(prefix): a for key, a in arrays.items() if key.startswith(prefix)}
    shared, for_each = (part.split() for part in _FEATURES.read_text("utf-8").split("\n\n"))
    for key, old, new in [
        ("shared", shared, current.shared),
        ("own", for_each, current.own),
        ("direct", for_each, current.own),
    ]:
        moved = numpy.array(new)[:, None] == list(map(_find_successor, old))
        own[key] = moved.astype(numpy.float32) @ own[key]
    return Network(current.shared, current.own, own)
