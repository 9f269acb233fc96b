"""A pretrained encoder with its trained changes, in torch, wrapped by spacy-transformers."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import peft
import safetensors.torch
import torch
import transformers
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_wrapper import HFWrapper
from thinc.api import ArgsKwargs, Model
from torch import Tensor, nn

from spacy_stwr.arrays import Ints
from spacy_stwr.engines.backends.fast_linear import speed_up_frozen_layers
from spacy_stwr.engines.backends.onnx_export import export_onnx
from spacy_stwr.engines.embedders.base_model import read_config
from spacy_stwr.engines.embedders.word_pieces import Vocabulary
from spacy_stwr.engines.neural.tagger_network import from_torch, pad


def load_tokenizer(folder: Path) -> Any:
    # gbert's config names no model type, and the Auto classes cannot do without one.
    named = "model_type" in read_config(folder)
    loader = transformers.AutoTokenizer if named else transformers.BertTokenizer
    return loader.from_pretrained(folder)


def load_vocabulary(folder: Path) -> Vocabulary:
    tokenizer = load_tokenizer(folder)
    split = partial(tokenizer.encode, add_special_tokens=False)
    return Vocabulary(split, tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.unk_token_id)


def load_model(folder: Path, *, task: str = "", **options: Any) -> Any:
    """The bare encoder, or with the head of a `task` such as "ForMaskedLM"."""
    named = "model_type" in read_config(folder)
    loader = getattr(transformers, f"AutoModel{task}" if named else f"Bert{task or 'Model'}")
    verbosity = transformers.logging.get_verbosity()
    # It would report the unused weights of the pretraining task, with a progress bar.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return loader.from_pretrained(folder, **options)
    finally:
        transformers.logging.set_verbosity(verbosity)
        transformers.logging.enable_progress_bar()


class EncoderNetwork(nn.Module):
    """Piece ids in, the last layer's vectors out. A `lora_rank` of 0 tunes the layers fully."""

    def __init__(self, folder: Path, *, lora_rank: int, frozen_layers: int) -> None:
        super().__init__()
        self.encoder = load_model(folder, attn_implementation="eager").requires_grad_(False)
        count = self.encoder.config.num_hidden_layers
        tuned = {
            name: module
            for name, module in self.encoder.named_modules()
            if any(f".layer.{number}." in name for number in range(frozen_layers, count))
        }
        if lora_rank:
            linear = [name for name, module in tuned.items() if isinstance(module, nn.Linear)]
            settings = peft.LoraConfig(r=lora_rank, lora_alpha=lora_rank, target_modules=linear)
            peft.inject_adapter_in_model(settings, self.encoder)
        else:
            for module in tuned.values():
                module.requires_grad_(True)
        # In the short runs that a CPU allows, dropout only slows the learning.
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0

    def forward(self, inputs: Tensor, mask: Tensor | None = None) -> Tensor:
        return self.encoder(input_ids=inputs, attention_mask=mask).last_hidden_state

    def to_safetensors(self) -> bytes:
        """Only what training changes."""
        changed = {k: v.half().cpu() for k, v in self.named_parameters() if v.requires_grad}
        return safetensors.torch.save(changed)

    def from_safetensors(self, content: bytes) -> None:
        changed = safetensors.torch.load(content)
        with torch.no_grad():
            for name, parameter in self.named_parameters():
                if parameter.requires_grad:
                    parameter.copy_(changed[name])

    def speed_up(self) -> None:
        speed_up_frozen_layers(self)

    def to_onnx(self) -> bytes:
        """This adds the adapter into the base weights."""
        for module in self.modules():
            if isinstance(module, peft.tuners.lora.LoraLayer):
                module.merge()
        example = torch.ones(1, 4, dtype=torch.long)
        return export_onnx(self, example, outputs=["vectors"], operators=["MatMul"])


def _to_torch(
    model: Model, batch: tuple[list[Ints], None], is_train: bool
) -> tuple[ArgsKwargs, Callable]:
    rows, _ = batch
    return ArgsKwargs((pad(rows), pad([row >= 0 for row in rows])), {}), lambda gradients: None


def wrap(network: EncoderNetwork, folder: Path) -> Model:
    """A thinc model from (rows of piece ids, None) to the rows' vectors, on spaCy's device."""
    return HFWrapper(HFObjects(load_tokenizer(folder), network, None), _to_torch, from_torch)
