"""Read a BERT's parameters and word pieces from its files, without torch or transformers."""

import json
import re
from pathlib import Path

import numpy
import safetensors.numpy
from safetensors import safe_open
from tokenizers import BertWordPieceTokenizer, Tokenizer

from spacy_stwr.arrays import Floats
from spacy_stwr.engines.embedders.base_model import list_weights
from spacy_stwr.engines.embedders.word_pieces import Vocabulary
from spacy_stwr.errors import PipelineError

# What a head or a wrapper sets before the names of BertModel.
_PREFIX = re.compile(r"^.*?(?=embeddings\.|encoder\.layer\.)")


def _plain_name(name: str) -> str:
    return _PREFIX.sub("", name, count=1).replace(".gamma", ".weight").replace(".beta", ".bias")


class Parameters:
    """Gives one parameter at a time, with the adapter's change, so that memory stays small."""

    def __init__(self, folder: Path, adapter: bytes) -> None:
        self._folder = folder
        self._places: dict[str, tuple[Path, str]] = {}
        for path in list_weights(folder):
            with safe_open(path, "np") as tensors:
                names = tensors.keys()
            self._places |= {_plain_name(name): (path, name) for name in names}
        changes = safetensors.numpy.load(adapter) if adapter else {}
        self._changes = {_plain_name(k): v.astype(numpy.float32) for k, v in changes.items()}

    def __call__(self, name: str) -> Floats:
        if name in self._changes:
            return self._changes[name]
        if name not in self._places:
            raise PipelineError(f"{self._folder}: these weights are incomplete: they lack {name}.")
        path, stored_name = self._places[name]
        with safe_open(path, "np") as tensors:
            values = tensors.get_tensor(stored_name).astype(numpy.float32, copy=False)
        down, up = (
            self._changes.get(f"{name.removesuffix('.weight')}.lora_{side}.default.weight")
            for side in "AB"
        )
        return values if down is None or up is None else values + up @ down


def read_vocabulary(folder: Path) -> Vocabulary:
    """As transformers' BertTokenizer splits words."""
    if (whole := folder / "tokenizer.json").is_file():
        tokenizer = Tokenizer.from_file(str(whole))
    elif (pieces := folder / "vocab.txt").is_file():
        settings = json.loads((folder / "tokenizer_config.json").read_bytes())
        tokenizer = BertWordPieceTokenizer(
            str(pieces),
            lowercase=settings.get("do_lower_case", True),
            strip_accents=settings.get("strip_accents"),
        )
    else:
        raise PipelineError(f"{folder}: this copy is incomplete: it lacks vocab.txt.")
    tokenizer.no_padding()
    tokenizer.no_truncation()
    first, last = tokenizer.encode("").ids
    if (unknown := tokenizer.token_to_id(tokenizer.model.unk_token)) is None:
        raise PipelineError(f"{folder}: this vocabulary has no piece for unknown words.")

    def split(word: str) -> list[int]:
        return tokenizer.encode(word, add_special_tokens=False).ids

    return Vocabulary(split, first, last, unknown)
