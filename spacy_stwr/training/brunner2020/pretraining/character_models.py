"""Train a forward and a backward character language model (Brunner et al. 2020, section 3)."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from torch import Tensor, nn

from spacy_stwr.engines.embedders.character_models import LanguageModel, LanguageModels, join_forms
from spacy_stwr.engines.neural.tagger_network import pad
from spacy_stwr.errors import InputError
from spacy_stwr.training.brunner2020.pretraining.training_loop import train_network

_ALPHABET = 200


def _find_losses(
    model: LanguageModel, rows: Tensor, starts: range, epochs: int
) -> Iterator[Tensor]:
    """Each row is one long text. The state carries over between steps, but not the gradient."""
    for _ in range(epochs):
        state = None
        for start in starts:
            ids = rows[:, start : start + starts.step + 1]
            states, (hidden, cell) = model(ids[:, :-1], state)
            state = hidden.detach(), cell.detach()
            logits = model.output(states).flatten(0, 1)
            yield nn.functional.cross_entropy(logits, ids[:, 1:].flatten())


def train(
    texts: list[list[str]],
    output: Path,
    log: Callable[[str], None],
    *,
    hidden: int,
    length: int,
    batch_size: int,
    epochs: int,
    rate: float,
    seed: int,
) -> None:
    """A step reads `batch_size` sequences of `length` characters."""
    text = join_forms([form for forms in texts for form in forms])
    size = len(text) // batch_size
    if size < 2:
        raise InputError(f"{len(text)} characters are too few for batches of {batch_size}.")
    alphabet = "".join(sorted(character for character, _ in Counter(text).most_common(_ALPHABET)))
    models = LanguageModels(alphabet, hidden)
    rows = pad(list(models.encode(text)[: size * batch_size].reshape(batch_size, size)))
    starts = range(0, size - 1, length)
    for name, model, ids in [
        ("forward", models.ahead, rows),
        ("backward", models.back, rows.flip(1)),
    ]:
        log(f"characters: the {name} model")
        losses = _find_losses(model, ids, starts, epochs)
        train_network(model, losses, log, steps=epochs * len(starts), rate=rate)
    output.write_bytes(models.to_safetensors())
