"""Whether a pretrained encoder computes in 8 bits."""

import os

from thinc.api import get_torch_default_device
from thinc.compat import has_torch

from spacy_stwr.errors import PipelineError

PRECISION_VARIABLE = "SPACY_STWR_PRECISION"


def in_8_bits() -> bool:
    precision = os.environ.get(PRECISION_VARIABLE, "8")
    if precision not in ("8", "32"):
        raise PipelineError(f"{PRECISION_VARIABLE} must be 8 or 32, not {precision!r}.")
    return precision == "8" and not (has_torch and get_torch_default_device().type != "cpu")
