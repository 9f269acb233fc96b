"""What stored weights need from the pipeline before them, told without loading them."""

import json
from pathlib import Path

from spacy_stwr.engines.segments.engine import BUILDER
from spacy_stwr.engines.storage import CARD
from spacy_stwr.errors import PipelineError


def needs_segments(weights: Path) -> bool:
    try:
        return json.loads((weights / CARD).read_bytes())["engine"]["@misc"] == BUILDER
    except (KeyError, TypeError, ValueError) as error:
        raise PipelineError(f"{weights}: the weights are damaged or incomplete: {error}") from error
