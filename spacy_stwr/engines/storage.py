"""An engine's weights as a folder: a card that says what they are, and the engine's own files."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from spacy.util import registry

from spacy_stwr.engines.migration import migrate
from spacy_stwr.engines.protocol import Engine, Files
from spacy_stwr.errors import PipelineError

FORMAT_VERSION = 3
CARD = "engine.json"
SHIPPED = Path(__file__).parent.parent / "data"


def digest_files(files: Files) -> str:
    """A short checksum of these files' names and contents."""
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    return hashlib.sha256(json.dumps(digests, sort_keys=True).encode()).hexdigest()[:8]


@dataclass
class Weights:
    """An engine, the name that outputs record, and the decoder's settings for it.

    `digest` is that of the engine's files. Whoever changes the engine sets it to None.
    """

    engine: Engine
    name: str = "custom"
    decoding: dict[str, Any] = field(default_factory=dict)
    steps: int = 0
    digest: str | None = None

    @property
    def checksum(self) -> str:
        """Of the engine's files and settings, and of the decoder's settings."""
        self.digest = self.digest or digest_files(self.engine.to_files())
        parts = [self.digest, self.engine.config, self.decoding]
        return digest_files({CARD: json.dumps(parts, sort_keys=True).encode()})

    def to_files(self) -> dict[str, bytes]:
        card = {
            "format_version": FORMAT_VERSION,
            "name": self.name,
            "steps": self.steps,
            "engine": self.engine.config,
            "decoding": self.decoding,
        }
        return {CARD: json.dumps(card, indent=2).encode() + b"\n", **self.engine.to_files()}


def shipped_names() -> list[str]:
    return sorted(card.parent.name for card in SHIPPED.glob(f"*/{CARD}"))


def find_weights(name: str) -> Path:
    """The folder of the shipped weights with this name, or of weights that were saved there."""
    folder = SHIPPED / name if name in shipped_names() else Path(name)
    if not (folder / CARD).is_file():
        raise PipelineError(
            f"Unknown engine {name!r}. Use one of {', '.join(shipped_names())}, "
            "or the folder of a trained pipeline."
        )
    return folder


def read_files(folder: Path) -> dict[str, bytes]:
    paths = (path for path in folder.iterdir() if not path.name.startswith("."))
    return {path.name: path.read_bytes() for path in paths if path.is_file()}


def write_files(folder: Path, files: Files) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)


def load_weights(files: Files, *, origin: object) -> Weights:
    """Build the engine that the card describes, with its weights. Errors name the `origin`."""
    try:
        card = json.loads(files[CARD])
        if card["format_version"] > FORMAT_VERSION:
            raise PipelineError(
                f"{origin}: these weights have format {card['format_version']}, and this release "
                f"reads up to {FORMAT_VERSION}. Upgrade spacy-stwr."
            )
        digest = digest_files({name: files[name] for name in files if name != CARD})
        if card["format_version"] < FORMAT_VERSION:
            card, files = migrate(card, files, origin=origin)
        engine = registry.resolve({"engine": card["engine"]})["engine"]
        engine.from_files(files)
        return Weights(engine, card["name"], card["decoding"], card["steps"], digest)
    except (KeyError, ValueError, SafetensorError) as error:
        raise PipelineError(f"{origin}: the weights are damaged or incomplete: {error}") from error
