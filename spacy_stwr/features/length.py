"""Length and position (section 3.4.8)."""

import numpy

from spacy_stwr.features.view import Features, View, of_previous, shift


def length_features(view: View) -> Features:
    """Characters are counted without white space, so that line wraps do not matter."""
    lengths = {"token_length": view.lengths, "character_length": view.count(view.form.map(len))}
    last_tokens = numpy.append(view.tokens.begin_paragraph[1:], True)
    own = lengths | {"ends_paragraph": view.ends_with(last_tokens)}
    sums = {f"{name}_with_previous": values + shift(values, 1) for name, values in lengths.items()}
    return own | of_previous(own) | sums
