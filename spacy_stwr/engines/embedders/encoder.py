"""The transformer engine's embedder: a pretrained encoder, of which only the changes are stored."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

import onnxruntime
from thinc.api import Model, Optimizer

from spacy_stwr.arrays import Floats
from spacy_stwr.engines.backends.bert_graph import GRAPH_VERSION, build_bert_graph, is_bert
from spacy_stwr.engines.backends.graph_cache import find_graph
from spacy_stwr.engines.backends.onnx_session import Session
from spacy_stwr.engines.backends.precision import in_8_bits
from spacy_stwr.engines.embedders import base_model
from spacy_stwr.engines.embedders.bert_files import Parameters, read_vocabulary
from spacy_stwr.engines.embedders.embedder import Excerpt
from spacy_stwr.engines.embedders.word_pieces import Pieces, Splitter
from spacy_stwr.engines.protocol import Files
from spacy_stwr.errors import PipelineError, require_extra

if TYPE_CHECKING:
    from spacy_stwr.engines.embedders.encoder_network import EncoderNetwork

_FILE, _BASE = "adapter.safetensors", "base.sha256"


def _import_network() -> ModuleType:
    purpose = "Training an encoder, a GPU, 32 bits, or an encoder other than BERT"
    require_extra("transformer", purpose, "torch", "spacy_transformers", "peft")
    from spacy_stwr.engines.embedders import encoder_network

    return encoder_network


class Encoder:
    """Predicts with an 8-bit ONNX graph on the CPU, and with torch on a GPU or in training."""

    batch_size = 8
    goes_by_form = False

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
    def _folder(self) -> Path:
        return base_model.find_encoder(self.name, self.width)

    @cached_property
    def _fingerprint(self) -> str:
        return base_model.fingerprint(self._folder)

    def _check_base(self) -> None:
        if self._base not in ("", self._fingerprint):
            raise PipelineError(
                f"{self._folder}: this is not the {self.name} that the engine learned on: it has "
                f"other weights. Set {base_model.FOLDER_VARIABLE} to an exact copy, or unset it."
            )

    @cached_property
    def _split(self) -> Splitter:
        is_plain = is_bert(base_model.read_config(self._folder))
        read = read_vocabulary if is_plain else _import_network().load_vocabulary
        return Splitter(read(self._folder), limit=base_model.read_limit(self._folder))

    def _load_network(self) -> "EncoderNetwork":
        network_module = _import_network()
        self._check_base()
        network = network_module.EncoderNetwork(self._folder, **self._tuning)
        if self._stored:
            network.from_safetensors(self._stored)
        return network

    def _model(self) -> Model:
        if self._torch is None:
            network = self._load_network()
            if in_8_bits():
                network.speed_up()
            self._torch = network, _import_network().wrap(network, self._folder)
        return self._torch[1]

    def _build_graph(self) -> bytes:
        if not is_bert(config := base_model.read_config(self._folder)):
            return self._load_network().to_onnx()
        self._check_base()
        return build_bert_graph(config, Parameters(self._folder, self._stored))

    def _find_graph(self) -> Path:
        """Only a new graph reads and checks the base model's weights."""
        versions = f"{GRAPH_VERSION} {onnxruntime.__version__}"
        identity = f"{versions} {self._tuning} {self._base} {base_model.stamp(self._folder)}"
        return find_graph(ascii(identity).encode() + self._stored, self._build_graph)

    def initialize(self) -> None:
        self.from_files({_FILE: b"", _BASE: b""})
        self._model()

    def _encode(self, pieces: Pieces) -> list[Floats]:
        if self._torch or not in_8_bits():
            return self._model().predict((pieces.rows, None))
        self._session = self._session or Session(self._find_graph())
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
            return {_FILE: self._torch[0].to_safetensors(), _BASE: self._fingerprint.encode()}
        return {_FILE: self._stored, _BASE: self._base.encode()}

    def from_files(self, files: Files) -> None:
        self._stored, self._torch, self._session = files[_FILE], None, None
        self._base = (
            files[_BASE].decode() if _BASE in files else base_model.FINGERPRINTS.get(self.name, "")
        )
