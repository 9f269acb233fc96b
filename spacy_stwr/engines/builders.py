"""The registered builders of the neural engines. Each imports its libraries only when called."""

from spacy.util import registry

from spacy_stwr.engines.embedders.embedder import Embedder
from spacy_stwr.engines.embedders.hashed import HashedWords
from spacy_stwr.engines.embedders.stacked import Stacked
from spacy_stwr.engines.embedders.word_vectors import WordVectors
from spacy_stwr.engines.neural.engine import NAMES, NeuralEngine
from spacy_stwr.engines.protocol import Engine
from spacy_stwr.errors import require_extra


@registry.misc(NAMES[False])
def build_neural_engine(
    embedder: Embedder, hidden: int, depth: int, vectors: int, window: int, margin: int
) -> Engine:
    """`depth` BiLSTM layers of `hidden` units, over windows of `window` words."""
    shape = {"hidden": hidden, "depth": depth, "vectors": vectors}
    return NeuralEngine(embedder, **shape, window=window, margin=margin, sees_narration=False)


@registry.misc(NAMES[True])
def build_narration_engine(
    embedder: Embedder, hidden: int, depth: int, vectors: int, window: int, margin: int
) -> Engine:
    """The same, and it also sees how the whole book is told."""
    shape = {"hidden": hidden, "depth": depth, "vectors": vectors}
    return NeuralEngine(embedder, **shape, window=window, margin=margin, sees_narration=True)


@registry.misc("spacy_stwr.HashedWords.v1")
def build_hashed_words(rows: int, width: int) -> Embedder:
    return HashedWords(rows=rows, width=width)


@registry.misc("spacy_stwr.WordVectors.v1")
def build_word_vectors(pipeline: str, words: int, width: int) -> Embedder:
    """The vectors of a spaCy pipeline's first `words` words, cut down to `width` values."""
    return WordVectors(pipeline=pipeline, words=words, width=width)


@registry.misc("spacy_stwr.Stacked.v1")
def build_stacked(first: Embedder, second: Embedder) -> Embedder:
    return Stacked(first, second)


@registry.misc("spacy_stwr.Encoder.v1")
def build_encoder(name: str, width: int, lora_rank: int, frozen_layers: int) -> Embedder:
    """A BERT-like encoder by hub name or folder. A `lora_rank` of 0 means full fine-tuning."""
    require_extra("accurate", "The transformer engine", "tokenizers", "huggingface_hub", "onnx")
    from spacy_stwr.engines.embedders.encoder import Encoder

    return Encoder(name=name, width=width, lora_rank=lora_rank, frozen_layers=frozen_layers)
