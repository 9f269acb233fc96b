"""Compute every group's features, store them on the segments, and read them back as an array."""

from collections.abc import Sequence
from itertools import pairwise

import numpy
from spacy.tokens import Doc, Span, SpanGroup

from spacy_stwr.arrays import Floats
from spacy_stwr.errors import PipelineError
from spacy_stwr.extensions.values import store_values, stored_values
from spacy_stwr.features.grammar import grammar_features
from spacy_stwr.features.length import length_features
from spacy_stwr.features.morphology import person_features, verb_features
from spacy_stwr.features.nearby import nearby_features
from spacy_stwr.features.quotation_context import context_features
from spacy_stwr.features.reporting import reporting_features
from spacy_stwr.features.similarity import similarity_features
from spacy_stwr.features.speakers import speaker_features
from spacy_stwr.features.syntax import syntax_features
from spacy_stwr.features.tags import entity_features, punctuation_features, tag_features
from spacy_stwr.features.telling_words import word_features
from spacy_stwr.features.view import Features, View
from spacy_stwr.schema import SEGMENTS_KEY

GROUPS = (
    tag_features,
    entity_features,
    punctuation_features,
    person_features,
    verb_features,
    grammar_features,
    speaker_features,
    reporting_features,
    similarity_features,
    word_features,
    length_features,
    context_features,
    syntax_features,
)
# Patterns for the names of the features that the paper does not have.
ADDITIONS = ("context_*", "syntax_*", "nearby_*")
_NAMES = "feature_names"


def extract_features(view: View) -> Features:
    features = {name: values for group in GROUPS for name, values in group(view).items()}
    return features | nearby_features(view, features)


def get_segments(doc: Doc, *, user: str) -> SpanGroup:
    """The Doc's segments. Without any, the error says that `user` needs them."""
    if SEGMENTS_KEY not in doc.spans:
        raise PipelineError(
            f"{user} needs segments, but doc.spans[{SEGMENTS_KEY!r}] is missing. "
            "Add 'stwr_segmenter' and then 'stwr_features' to de_core_news_md, before "
            "'stwr_classifier', or use spacy_stwr.load('features')."
        )
    return doc.spans[SEGMENTS_KEY]


def store_features(segments: SpanGroup, features: Features) -> None:
    """Only the values that are not 0 are stored, a quarter of all. The group keeps every name."""
    table = numpy.array(list(features.values()), dtype=float).T.round(4)
    rows, columns = table.nonzero()
    names = numpy.array(list(features), dtype=object)[columns].tolist()
    values = table[rows, columns].tolist()
    edges = rows.searchsorted(numpy.arange(len(segments) + 1)).tolist()
    for segment, (start, end) in zip(segments, pairwise(edges), strict=True):
        own = {"features": dict(zip(names[start:end], values[start:end], strict=True))}
        store_values(segment.doc, segment.start_char, segment.end_char, segment.label_, own)
    segments.attrs[_NAMES] = list(features)


def get_names(segments: SpanGroup) -> Sequence[str]:
    """The names of the features that were computed for these segments."""
    if _NAMES not in segments.attrs:
        raise PipelineError(
            "The features engine needs the segments' features, but they have none. "
            "Add nlp.add_pipe('stwr_features', after='stwr_segmenter')."
        )
    return segments.attrs[_NAMES]


def read_features(segments: Sequence[Span], names: Sequence[str]) -> Floats:
    """An array of segments × names."""
    columns = {name: column for column, name in enumerate(names)}
    table = numpy.zeros((len(segments), len(names) + 1), dtype=numpy.float32)
    for row, segment in zip(table, segments, strict=True):
        features = stored_values(segment)["features"]
        row[[columns.get(name, -1) for name in features]] = list(features.values())
    return table[:, :-1]
