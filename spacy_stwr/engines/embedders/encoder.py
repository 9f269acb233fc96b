"""The transformer engine's embedder: a pretrained encoder, of which only the changes are stored."""

import hashlib
import os
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import onnxruntime
from filelock import FileLock
from thinc.api import Model, Optimizer

from spacy_stwr.arrays import Floats
from spacy_stwr.engines.backends.fast_linear import in_8_bits, speed_up_frozen_layers
from spacy_stwr.engines.backends.onnx_session import Session
from spacy_stwr.engines.embedders import encoder_network
from spacy_stwr.engines.embedders.base_model import (
    FINGERPRINTS,
    FOLDER_VARIABLE,
    find_encoder,
    fingerprint,
)
from spacy_stwr.engines.embedders.embedder import Excerpt
from spacy_stwr.engines.embedders.encoder_network import EncoderNetwork
from spacy_stwr.engines.embedders.word_pieces import Pieces, Splitter
from spacy_stwr.engines.protocol import Files
from spacy_stwr.errors import PipelineError

_FILE, _BASE = "adapter.safetensors", "base.sha256"
CACHE_VARIABLE = "SPACY_STWR_CACHE"


class Encoder:
    """Predicts with an 8-bit ONNX export on the CPU, and with torch on a GPU or in training."""

    batch_size = 8

    def __init__(self, *, name: str, width: int, lora_rank: int, frozen_layers: int) -> None:
        self._tuning = {"lora_rank": lora_rank, "frozen_layers": frozen_layers}
        self.config = {"@misc": "spacy_stwr.Encoder.v1", "name": name, "width": width}
        self.config |= self._tuning
        self.name, self.width = name, width
        self._stored = b""
        # The fingerprint of the encoder that the stored changes belong to, if it is known.
        self._base = ""
        self._torch: tuple[EncoderNetwork, Model] | None = None
        self._session: Session | None = None

    @cached_property
    def _found(self) -> tuple[Path, str]:
        folder = find_encoder(self.name, self.width)
        return folder, fingerprint(folder)

    @property
    def _folder(self) -> Path:
        folder, found = self._found
        if self._base not in ("", found):
            raise PipelineError(
                f"{folder}: this is not the {self.name} that the engine learned on: it has other "
                f"weights. Set {FOLDER_VARIABLE} to a true copy, or unset it."
            )
        return folder

    @cached_property
    def _split(self) -> Splitter:
        return encoder_network.load_splitter(self._folder)

    def _load_network(self) -> EncoderNetwork:
        network = EncoderNetwork(self._folder, **self._tuning)
        if self._stored:
            network.from_safetensors(self._stored)
        return network

    def _model(self) -> Model:
        if self._torch is None:
            network = self._load_network()
            if in_8_bits():
                speed_up_frozen_layers(network)
            self._torch = network, encoder_network.wrap(network, self._split.tokenizer)
        return self._torch[1]

    def _export(self) -> Path:
        """The cached 8-bit model. One process builds it while the others wait."""
        default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "spacy-stwr")
        cache = Path(os.environ.get(CACHE_VARIABLE) or default)
        base = f"{self._tuning}{self._found[1]}{onnxruntime.__version__}"
        identity = base.encode() + self._stored
        path = cache / f"encoder-{hashlib.sha256(identity).hexdigest()[:16]}.onnx"
        if path.exists():
            return path
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock")):
                if not path.exists():
                    merged = self._load_network()
                    merged.merge()
                    path.with_suffix(".part").write_bytes(merged.to_onnx())
                    path.with_suffix(".part").replace(path)
        except OSError as error:
            raise PipelineError(
                f"{cache}: cannot store the 8-bit encoder ({error.strerror}). "
                f"Set {CACHE_VARIABLE} to a folder with 200 MB free."
            ) from error
        return path

    def initialize(self) -> None:
        self.from_files({_FILE: b"", _BASE: b""})
        self._model()

    def _encode(self, pieces: Pieces) -> list[Floats]:
        if self._torch or not in_8_bits():
            return self._model().predict((pieces.rows, None))
        self._session = self._session or Session(self._export())
        return [self._session(inputs=row[None])[0][0] for row in pieces.rows]

    def predict(self, excerpts: Sequence[Excerpt]) -> list[Floats]:
        return [pieces.pool(self._encode(pieces)) for pieces in map(self._split, excerpts)]

    def begin_update(
        self, excerpts: Sequence[Excerpt], *, drop: float
    ) -> tuple[list[Floats], Callable[[list[Floats]], None]]:
        split = [self._split(excerpt) for excerpt in excerpts]
        passes = [self._model().begin_update((pieces.rows, None)) for pieces in split]

        def backprop(gradients: list[Floats]) -> None:
            for pieces, (_, callback), gradient in zip(split, passes, gradients, strict=True):
                callback(pieces.spread(gradient))

        return [p.pool(vectors) for p, (vectors, _) in zip(split, passes, strict=True)], backprop

    def finish_update(self, optimizer: Optimizer) -> None:
        self._model().finish_update(optimizer)

    def to_files(self) -> dict[str, bytes]:
        if self._torch:
            return {_FILE: self._torch[0].to_safetensors(), _BASE: self._found[1].encode()}
        return {_FILE: self._stored, _BASE: self._base.encode()}

    def from_files(self, files: Files) -> None:
        self._stored, self._torch, self._session = files[_FILE], None, None
        self._base = files[_BASE].decode() if _BASE in files else FINGERPRINTS.get(self.name, "")
