"""Our addition: what the quotation marks of the whole document say about a segment."""

import numpy

from spacy_stwr.features.view import Features, View
from spacy_stwr.german.context import (
    CONTEXT_NAMES,
    by_quotation_rule,
    describe_context,
    find_quoted,
)


def context_features(view: View) -> Features:
    """Means over the segment's tokens, in coarse steps, so that they do not identify a text."""
    words = view.tokens.words
    columns = dict(zip(CONTEXT_NAMES, describe_context(words).T, strict=True))
    columns |= {"quoted": find_quoted(words), "quotation_rule": by_quotation_rule(words)}
    first_words = view.tokens.edges[:-1]
    return {
        f"context_{name}": numpy.round(view.share(values[first_words]), 1)
        for name, values in columns.items()
    }
