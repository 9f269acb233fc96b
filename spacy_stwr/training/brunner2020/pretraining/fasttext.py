"""Train skip-gram fastText vectors (Brunner et al. 2020, section 3)."""

from collections.abc import Callable
from pathlib import Path

from gensim.models import FastText

from spacy_stwr.engines.embedders.fasttext import LONGEST, SHORTEST, save_vectors
from spacy_stwr.errors import InputError


def train(
    texts: list[list[str]],
    output: Path,
    log: Callable[[str], None],
    *,
    width: int,
    epochs: int,
    rate: float,
    buckets: int,
    least_uses: int,
    seed: int,
) -> None:
    """One thread, because several would make the result depend on their timing."""
    shape = {"vector_size": width, "min_n": SHORTEST, "max_n": LONGEST, "bucket": buckets}
    # The rest are fastText's own defaults.
    schedule = {"alpha": rate, "sample": 1e-4, "window": 5, "negative": 5}
    model = FastText(sg=1, min_count=least_uses, seed=seed, workers=1, **shape, **schedule)
    model.build_vocab(texts)
    words = model.wv.index_to_key
    if not words:
        raise InputError(f"No word occurs {least_uses} times in the texts, so none gets a vector.")
    log(f"fasttext: {len(words):,} words occur {least_uses} times or more")
    model.train(texts, total_examples=len(texts), epochs=epochs)
    output.write_bytes(save_vectors(words, model.wv.vectors, model.wv.vectors_ngrams))
