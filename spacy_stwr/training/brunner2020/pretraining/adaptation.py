"""Adapt BERT to a period by masked language modelling (Brunner et al. 2020, section 3)."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import torch
from thinc.api import get_torch_default_device
from torch import Tensor, nn

from spacy_stwr.arrays import Ints
from spacy_stwr.engines.embedders.base_model import find_base_model
from spacy_stwr.engines.embedders.embedder import Excerpt
from spacy_stwr.engines.embedders.encoder_network import load_model, load_tokenizer, load_vocabulary
from spacy_stwr.engines.embedders.word_pieces import Splitter
from spacy_stwr.engines.neural.tagger_network import pad
from spacy_stwr.training.brunner2020.pretraining.training_loop import train_network

# BERT's own recipe: of the chosen pieces, most are masked, some replaced, and the rest kept.
_CHOSEN, _MASKED, _REPLACED = 0.15, 0.8, 0.1


def _find_loss(model: Any, tokenizer: Any, rows: list[Ints]) -> Tensor:
    ids, present = pad(rows), pad([row >= 0 for row in rows])
    is_text = present & (ids != tokenizer.cls_token_id) & (ids != tokenizer.sep_token_id)
    lots = torch.rand(ids.shape, device=ids.device).masked_fill(~is_text, 1)
    chosen = lots <= lots.min().clamp(min=_CHOSEN)
    shown = torch.where(
        lots < _CHOSEN * (_MASKED + _REPLACED), torch.randint_like(ids, len(tokenizer)), ids
    )
    shown = shown.masked_fill(lots < _CHOSEN * _MASKED, tokenizer.mask_token_id)
    # Only the chosen pieces go through the output layer, which is a sixth of the work otherwise.
    with model.get_output_embeddings().register_forward_pre_hook(lambda _, x: x[0][chosen]):
        logits = model(input_ids=shown, attention_mask=present).logits
    return nn.functional.cross_entropy(logits, ids[chosen])


def train(
    texts: list[list[str]],
    output: Path,
    log: Callable[[str], None],
    *,
    base: str,
    length: int,
    batch_size: int,
    epochs: int,
    rate: float,
    seed: int,
) -> None:
    """Tune all weights of the encoder `base`, on rows of up to `length` pieces with fresh masks."""
    folder = find_base_model(base)
    tokenizer = load_tokenizer(folder)
    model = load_model(folder, task="ForMaskedLM").to(get_torch_default_device())
    split = Splitter(load_vocabulary(folder), limit=length)
    rows = [row for forms in texts for row in split(Excerpt(forms, in_quotation=False)).rows]

    def find_losses() -> Iterator[Tensor]:
        for _ in range(epochs):
            for batch in torch.randperm(len(rows)).split(batch_size):
                yield _find_loss(model, tokenizer, [rows[number] for number in batch.tolist()])

    train_network(model, find_losses(), log, steps=epochs * -(-len(rows) // batch_size), rate=rate)
    model.save_pretrained(output)
    tokenizer.save_pretrained(output)
