"""The transformer engine's embedder: a pretrained encoder, of which only the changes are stored."""

import hashlib
import os
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import onnxruntime
from filelock import FileLock
from thinc.api import Model, Optimizer, get_torch_default_device

from spacy_stwr.engines import encoder_network
from spacy_stwr.engines.base_model import find_base_model
from spacy_stwr.engines.embedder import Excerpt
from spacy_stwr.engines.encoder_network import EncoderNetwork
from spacy_stwr.engines.fast_linear import speed_up_frozen_layers
from spacy_stwr.engines.pieces import Pieces, Splitter
from spacy_stwr.engines.protocol import Files
from spacy_stwr.engines.runtime import Session
from spacy_stwr.errors import PipelineError
from spacy_stwr.german.words import Floats

_FILE = "adapter.safetensors"
CACHE_VARIABLE, PRECISION_VARIABLE = "SPACY_STWR_CACHE", "SPACY_STWR_PRECISION"


def _in_8_bits() -> bool:
    precision = os.environ.get(PRECISION_VARIABLE, "8")
    if precision not in ("8", "32"):
        raise PipelineError(f"{PRECISION_VARIABLE} must be 8 or 32, not {precision!r}.")
    return precision == "8" and get_torch_default_device().type == "cpu"


class Encoder:
    """Predicts with an 8-bit ONNX export on the CPU, and with torch on a GPU or in training."""

    batch_size = 8

    def __init__(self, *, name: str, width: int, lora_rank: int, frozen_layers: int) -> None:
        self._tuning = {"lora_rank": lora_rank, "frozen_layers": frozen_layers}
        self.config = {"@misc": "spacy_stwr.Encoder.v1", "name": name, "width": width}
        self.config |= self._tuning
        self.name, self.width = name, width
        self._stored = b""
        self._torch: tuple[EncoderNetwork, Model] | None = None
        self._session: Session | None = None

    @cached_property
    def _folder(self) -> Path:
        folder = find_base_model(self.name)
        config = encoder_network.read_config(folder)
        if (width := config.get("hidden_size", config.get("dim"))) != self.width:
            raise PipelineError(f"{folder}: the encoder's width is {width}, not {self.width}.")
        return folder

    @cached_property
    def _tokenizer(self) -> object:
        return encoder_network.load_tokenizer(self._folder)

    @cached_property
    def _split(self) -> Splitter:
        positions = encoder_network.read_config(self._folder)["max_position_embeddings"]
        return Splitter(self._tokenizer, limit=min(positions, 512))

    def _load_network(self) -> EncoderNetwork:
        network = EncoderNetwork(self._folder, **self._tuning)
        if self._stored:
            network.from_safetensors(self._stored)
        return network

    def _model(self) -> Model:
        if self._torch is None:
            network = self._load_network()
            if _in_8_bits():
                speed_up_frozen_layers(network)
            self._torch = network, encoder_network.wrap(network, self._tokenizer)
        return self._torch[1]

    def _export(self) -> Path:
        """The cached 8-bit model. One process builds it while the others wait."""
        default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "spacy-stwr")
        cache = Path(os.environ.get(CACHE_VARIABLE) or default)
        identity = f"{self.config}{onnxruntime.__version__}".encode() + self._stored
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
        self.from_files({_FILE: b""})
        self._model()

    def _encode(self, pieces: Pieces) -> list[Floats]:
        if self._torch or not _in_8_bits():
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
        return {_FILE: self._torch[0].to_safetensors() if self._torch else self._stored}

    def from_files(self, files: Files) -> None:
        self._stored, self._torch, self._session = files[_FILE], None, None
