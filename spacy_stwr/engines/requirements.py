"""What stored weights need from the pipeline around them, told without loading them."""

import json
from pathlib import Path
from typing import NamedTuple

from spacy_stwr.engines.segments.engine import BUILDER
from spacy_stwr.engines.storage import CARD
from spacy_stwr.errors import PipelineError


class Requirements(NamedTuple):
    """The factories of the components that must run before an engine, and after it."""

    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()


# By registered builder. An engine that is not listed needs only the text.
_REQUIREMENTS = {
    BUILDER: Requirements(("stwr_parser", "stwr_segmenter", "stwr_features"), ("stwr_medium",)),
}


def read_requirements(weights: Path) -> Requirements:
    try:
        builder = json.loads((weights / CARD).read_bytes())["engine"]["@misc"]
        return _REQUIREMENTS.get(builder, Requirements())
    except (KeyError, TypeError, ValueError) as error:
        raise PipelineError(f"{weights}: the weights are damaged or incomplete: {error}") from error
