"""The registered builders of the neural engines. Each imports its libraries only when called."""

from spacy.util import registry

from spacy_stwr.engines.embedder import Embedder
from spacy_stwr.engines.hashed import HashedWords
from spacy_stwr.engines.neural import NeuralEngine
from spacy_stwr.engines.protocol import Engine
from spacy_stwr.errors import require_extra


@registry.misc("spacy_stwr.Neural.v1")
def build_neural_engine(
    embedder: Embedder, hidden: int, depth: int, vectors: int, window: int, margin: int
) -> Engine:
    """`depth` BiLSTM layers of `hidden` units, over windows of `window` words."""
    return NeuralEngine(
        embedder, hidden=hidden, depth=depth, vectors=vectors, window=window, margin=margin
    )


@registry.misc("spacy_stwr.HashedWords.v1")
def build_hashed_words(rows: int, width: int) -> Embedder:
    return HashedWords(rows=rows, width=width)


@registry.misc("spacy_stwr.Encoder.v1")
def build_encoder(name: str, width: int, lora_rank: int, frozen_layers: int) -> Embedder:
    """A BERT-like encoder by hub name or folder. A `lora_rank` of 0 means full fine-tuning."""
    require_extra("transformer", "The transformer engine", "spacy_transformers", "peft", "onnx")
    from spacy_stwr.engines.transformer import Encoder

    return Encoder(name=name, width=width, lora_rank=lora_rank, frozen_layers=frozen_layers)
