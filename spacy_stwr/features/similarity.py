"""Nearness to typical reporting words, in two models of word vectors (section 3.4.5)."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy
from spacy.vocab import Vocab

from spacy_stwr.arrays import Floats
from spacy_stwr.features.view import Features, View
from spacy_stwr.german.lexicon import make_key
from spacy_stwr.german.lists import Vectors


def _directions(table: numpy.ndarray, rows: Sequence[int]) -> Floats:
    """These rows at length 1. Row -1 stands for an unknown word, and is all zeros."""
    vectors = table[rows].astype(numpy.float32) * (numpy.array(rows) >= 0)[:, None]
    return vectors / numpy.maximum(numpy.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def look_up_modern(vocab: Vocab, words: Sequence[str]) -> Floats:
    rows = [vocab.vectors.key2row.get(vocab.strings[word], -1) for word in words]
    return _directions(numpy.asarray(vocab.vectors.data), rows)


def look_up_historical(vectors: Vectors, words: Sequence[str]) -> Floats:
    rows, table = vectors
    return _directions(table, [rows.get(make_key(word), -1) if word else -1 for word in words])


def similarity_features(view: View) -> Features:
    """The highest cosine of a lemma to the mean of the words of penalty 0, and at least 0."""
    models: dict[str, Callable[[Sequence[str]], Floats]] = {
        "modern": partial(look_up_modern, view.doc.vocab),
        "historical": partial(look_up_historical, view.lists.vectors),
    }
    typical = [entry for entry in view.lists.lexicon.entries if entry.penalty == 0]
    features = {}
    for model, look_up in models.items():
        lemmas = look_up(view.lemma.strings)
        for kind, marked in [("reporting", False), ("reported_only", True)]:
            mean = look_up([e.word for e in typical if e.reported_only or not marked]).mean(axis=0)
            # A sum for each row, since a matrix product rounds by the number of rows.
            cosines = (lemmas * mean).sum(axis=1) / max(float(numpy.linalg.norm(mean)), 1e-9)
            highest = view.highest(cosines[view.lemma.codes] * view.is_word)
            features[f"{model}_{kind}_similarity"] = numpy.maximum(highest, 0).round(2)
    return features
