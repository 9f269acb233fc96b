"""The command line, `spacy-stwr`."""

import gc
from collections.abc import Sequence

from spacy_stwr.cli.app import build_app

# A command's name, and its function as "module:function" in this package. All of these modules
# are imported at every start, so they import heavy libraries inside their functions.
COMMANDS: dict[str, str] = {
    "annotate": "annotate:annotate",
    "review": "review:review",
    "stats": "counting.stats:stats",
    "cast": "counting.cast:cast",
    "network": "counting.network:network",
    "cues": "counting.cues:cues",
    "explain": "explain:explain",
    "evaluate": "evaluate:evaluate",
    "benchmark": "benchmark:benchmark",
    "download": "training.steps:download",
    "convert": "training.steps:convert",
    "train": "training.steps:train",
    "train-characters": "training.characters:train_characters",
    "tune": "training.steps:tune",
    "finetune": "training.finetune:finetune",
    "label": "training.steps:label",
    "lexicon": "training.word_lists:lexicon",
    "vectors": "training.word_lists:vectors",
    "tables": "training.schricker2019:tables",
    "pretrain": "training.brunner2020:pretrain",
    "experiments": "training.brunner2020:experiments",
}
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. The arguments default to sys.argv."""
    app = build_app(COMMANDS)
    if arguments is None:
        gc.freeze()  # Otherwise every garbage collection scans all the libraries' objects.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        app.main(arguments, prog_name="spacy-stwr")
    except SystemExit as end:
        return int(end.code or 0)
    return 0
