"""The registered builders of the BiLSTM-CRF. Each imports its libraries only when called."""

from spacy.util import registry

from spacy_stwr.engines.embedders.embedder import Embedder
from spacy_stwr.engines.embedders.fasttext import FastText
from spacy_stwr.engines.protocol import Engine
from spacy_stwr.errors import PipelineError, require_extra


@registry.misc("spacy_stwr.Crf.v1")
def build_crf_engine(
    embedder: Embedder, hidden: int, depth: int, chunk: int, overlap: int
) -> Engine:
    """Chunks have up to `chunk` words, of which up to `overlap` repeat the chunk before."""
    require_extra("train", "The BiLSTM-CRF", "torch", "onnx")
    if not 0 <= overlap < chunk:
        raise PipelineError(f"The overlap must be from 0 to {chunk - 1} words, not {overlap}.")
    from spacy_stwr.engines.crf.engine import CrfEngine

    return CrfEngine(embedder, hidden=hidden, depth=depth, chunk=chunk, overlap=overlap)


@registry.misc("spacy_stwr.FastText.v1")
def build_fasttext(path: str, width: int) -> Embedder:
    return FastText(path=path, width=width)


@registry.misc("spacy_stwr.Characters.v1")
def build_characters(path: str, hidden: int) -> Embedder:
    require_extra("train", "A character language model", "torch", "onnx")
    from spacy_stwr.engines.embedders.character_models import Characters

    return Characters(path=path, hidden=hidden)


@registry.misc("spacy_stwr.Bert.v1")
def build_bert(name: str, width: int, layers: int) -> Embedder:
    """A BERT-like encoder by hub name or folder."""
    require_extra("transformer", "BERT", "spacy_transformers", "peft", "onnx")
    from spacy_stwr.engines.embedders.frozen_bert import Bert

    return Bert(name=name, width=width, layers=layers)
