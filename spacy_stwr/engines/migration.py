"""Convert the weights of an earlier release. No other module knows the old formats."""

import warnings
from pathlib import Path
from typing import Any

from spacy_stwr.engines.protocol import Files
from spacy_stwr.errors import StwrWarning
from spacy_stwr.german.lists import read_lists

# Format 1 held neither word lists nor the decoder's constants. These are the ones that it ran with.
_FIRST_LISTS = Path(__file__).parent.parent / "data" / "format_1"
_FIRST_RULES = {
    "convention_reach": 3000,
    "doubt": 6.0,
    "unmarked_share": 0.7,
    "words_per_speech": 600,
    "long_quotation": 40,
    "trust": 3.5,
    "inner_speech": 0.9,
    "edge_at_paragraph": 0.9,
    "edge_weight": 0.5,
    "possible_edge": 0.05,
    "lowest_nested_threshold": 0.4,
    "rival_share": 0.9,
    "longest_interruption": 60,
    "continues_if_expected": 0.05,
    "continues_otherwise": 0.4,
}
# The rules for neural engines that format 3 lacks, each with the value that switched it off.
_REMOVED = {"pooling": 0.0, "longest_pause": -1, "edge_inside_marks": 1.0}


def migrate(card: dict[str, Any], files: Files, *, origin: object) -> tuple[dict[str, Any], Files]:
    """From format 1 or 2. It warns if the weights were tuned with a rule that is gone."""
    rules = _FIRST_RULES | card["decoding"].get("rules", {})
    lost = [name for name, off in _REMOVED.items() if rules.pop(name, None) != off]
    if lost and card["engine"]["@misc"].startswith("spacy_stwr.Neural."):
        message = (
            f"{origin}: these weights were tuned with decoding rules that this release no longer "
            "has, so a few stretches may differ. Run `spacy-stwr tune` on the pipeline, or save "
            "it again to end this warning."
        )
        warnings.warn(StwrWarning(message), stacklevel=1)
    if card["format_version"] == 1:
        files = {**read_lists(_FIRST_LISTS).files, **files}
    return card | {"decoding": {"nonfactual": 0.5, **card["decoding"], "rules": rules}}, files
