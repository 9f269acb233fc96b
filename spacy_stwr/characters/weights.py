"""The weights of the built-in engine, and their files. None of them is a pickle."""

import json
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import safetensors.numpy
from safetensors import SafetensorError

from spacy_stwr.characters.migration import migrate_dialogue
from spacy_stwr.characters.network import Network
from spacy_stwr.characters.vocabulary import Vocabulary
from spacy_stwr.engines.storage import digest_files, read_files
from spacy_stwr.errors import PipelineError, StwrWarning

FORMAT_VERSION = 3
SHIPPED = Path(__file__).parent.parent / "data" / "characters"
CARD, NETWORKS, VOCABULARY = "characters.json", "networks.safetensors", "vocabulary.tsv"
# The names of the networks, besides those of the rounds in linking/rounds.py.
TAGGER, GENDER, CONFIDENCE = "tagger", "gender", "confidence"
DIALOGUE, CONTEXT = "dialogue", "context"


@dataclass
class Weights:
    """`thresholds` has the minimum probability at which each round of linking joins two people."""

    vocabulary: Vocabulary
    networks: dict[str, Network] = field(default_factory=dict)
    thresholds: dict[str, float] = field(default_factory=dict)
    name: str = "custom"

    def find_checksum(self) -> str:
        """A checksum of everything that affects the result, which excludes the name."""
        return digest_files(replace(self, name="").to_files())

    def to_files(self) -> dict[str, bytes]:
        networks = sorted(self.networks.items())
        card = {
            "format_version": FORMAT_VERSION,
            "name": self.name,
            "thresholds": self.thresholds,
            "features": {name: {"shared": n.shared, "own": n.own} for name, n in networks},
        }
        arrays = {f"{name}.{key}": a for name, n in networks for key, a in n.arrays.items()}
        words = sorted(self.vocabulary.words.items())
        return {
            CARD: json.dumps(card, indent=1).encode() + b"\n",
            NETWORKS: safetensors.numpy.save(arrays),
            VOCABULARY: "".join(
                f"{key}\t{category}\t{sign}\n" for key, (category, sign) in words
            ).encode(),
        }


def _read_network(name: str, features: Mapping[str, list[str]], arrays: Mapping) -> Network:
    own = {key.partition(".")[2]: a for key, a in arrays.items() if key.startswith(f"{name}.")}
    for part, names in features.items():
        if len(names) != (own[part].shape[1] if names or part in own else 0):
            raise ValueError(f"the network {name!r} does not match the features listed in {CARD}")
    return Network(features["shared"], features["own"], own)


def _read_words(content: bytes) -> dict[str, tuple[str, int]]:
    rows = (line.split("\t") for line in content.decode().splitlines())
    return {key: (category, int(gender)) for key, category, gender in rows}


def _migrate(name: str, arrays: Mapping, words: dict, origin: object) -> Weights:
    shipped = read_shipped_weights()
    networks = shipped.networks | {DIALOGUE: migrate_dialogue(arrays, shipped.networks[DIALOGUE])}
    note = (
        f"{origin}: these weights for characters are from release 0.2. Their dialogue network "
        "and their vocabulary are kept, but the cast is now found by the shipped networks, so the "
        "results will differ. To stop this warning, save the pipeline again or retrain it."
    )
    warnings.warn(StwrWarning(note), stacklevel=1)
    vocabulary = Vocabulary(words | dict(shipped.vocabulary.words))
    return Weights(vocabulary, networks, shipped.thresholds, name)


def read_shipped_weights() -> Weights:
    return load_weights(read_files(SHIPPED), origin=SHIPPED)


def read_shipped_vocabulary() -> Vocabulary:
    """Which words are first names, titles and nouns for people. This loads no network."""
    return Vocabulary(_read_words((SHIPPED / VOCABULARY).read_bytes()))


def load_weights(files: Mapping[str, bytes], *, origin: object) -> Weights:
    if CARD not in files:
        raise PipelineError(
            f"{origin}: no weights for characters were found, because {CARD} is missing. "
            "Use the folder of a trained stwr_characters component."
        )
    try:
        card = json.loads(files[CARD])
        if card["format_version"] not in (2, FORMAT_VERSION):
            raise PipelineError(
                f"{origin}: these weights have format {card['format_version']}, but this version "
                f"reads only formats 2 to {FORMAT_VERSION}. Upgrade spacy-stwr, or train the "
                "weights again."
            )
        arrays = dict(sorted(safetensors.numpy.load(files[NETWORKS]).items()))
        words = _read_words(files[VOCABULARY])
        if card["format_version"] == 2:
            return _migrate(card["name"], arrays, words, origin)
        networks = {n: _read_network(n, own, arrays) for n, own in card["features"].items()}
        return Weights(Vocabulary(words), networks, card["thresholds"], card["name"])
    except (KeyError, ValueError, SafetensorError) as error:
        raise PipelineError(
            f"{origin}: the weights are damaged or incomplete: {error}. Copy or train them again."
        ) from error
