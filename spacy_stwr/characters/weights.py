"""The weights of `stwr_characters`, and their files. None of them is a pickle."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy
import safetensors.numpy
from safetensors import SafetensorError

from spacy_stwr.characters.network import Parameters
from spacy_stwr.characters.vocabulary import Vocabulary
from spacy_stwr.engines.storage import digest_files
from spacy_stwr.errors import PipelineError

FORMAT_VERSION = 2
CARD, _NETWORKS, _VOCABULARY = "characters.json", "networks.safetensors", "vocabulary.tsv"
_PARTS = ("descriptions", "aliases", "dialogue")
# The rows that format 2 added to the dialogue's arrays, for the features of `Orations`.
_ADDED = {"shared": 19, "own": 6, "direct": 6}


@dataclass
class Weights:
    """`calibration` is a slope and an offset for the log odds of a character.

    `caution` is for `Resolution.resolve`. Only weights that began in format 1 have any.
    """

    vocabulary: Vocabulary
    descriptions: Parameters = field(default_factory=dict)
    aliases: Parameters = field(default_factory=dict)
    dialogue: Parameters = field(default_factory=dict)
    calibration: tuple[float, float] = (1.0, 0.0)
    name: str = "custom"
    caution: float = 0.0

    def find_checksum(self) -> str:
        """Of all that decides the result, and so not of the name."""
        return digest_files(replace(self, name="").to_files())

    def to_files(self) -> dict[str, bytes]:
        card = {
            "format_version": FORMAT_VERSION,
            "name": self.name,
            "calibration": self.calibration,
            "caution": self.caution,
        }
        arrays = {
            f"{part}.{name}": array
            for part in _PARTS
            for name, array in getattr(self, part).items()
        }
        words = sorted(self.vocabulary.words.items())
        return {
            CARD: json.dumps(card, indent=2).encode() + b"\n",
            _NETWORKS: safetensors.numpy.save(arrays),
            _VOCABULARY: "".join(
                f"{key}\t{sort}\t{gender}\n" for key, (sort, gender) in words
            ).encode(),
        }


def load_weights(files: Mapping[str, bytes], *, origin: object) -> Weights:
    if CARD not in files:
        raise PipelineError(
            f"{origin}: there are no weights for characters here: {CARD} is missing."
        )
    try:
        card = json.loads(files[CARD])
        if card["format_version"] > FORMAT_VERSION:
            raise PipelineError(
                f"{origin}: these weights have format {card['format_version']}, and this release "
                f"reads up to {FORMAT_VERSION}. Upgrade spacy-stwr."
            )
        parts: dict[str, dict[str, numpy.ndarray]] = {part: {} for part in _PARTS}
        for key, array in sorted(safetensors.numpy.load(files[_NETWORKS]).items()):
            part, _, name = key.partition(".")
            parts[part][name] = array
        if card["format_version"] == 1:
            card["caution"] = 0.5
            parts["dialogue"] = {
                name: numpy.pad(array, [(0, 0), (0, _ADDED.get(name, 0)), (0, 0)])
                for name, array in parts["dialogue"].items()
            }
        rows = (line.split("\t") for line in files[_VOCABULARY].decode().splitlines())
        vocabulary = Vocabulary({key: (sort, int(gender)) for key, sort, gender in rows})
        slope, offset = card["calibration"]
        name, caution = card["name"], card["caution"]
        return Weights(vocabulary, **parts, calibration=(slope, offset), name=name, caution=caution)
    except (KeyError, ValueError, SafetensorError) as error:
        raise PipelineError(f"{origin}: the weights are damaged or incomplete: {error}") from error
