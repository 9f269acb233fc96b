"""The command line, `spacy-stwr`."""

from collections.abc import Sequence

from spacy_stwr.cli.app import build_app

# A command's name, and its function as "module:function" in this package. All of these modules
# are imported at every start, so they import heavy libraries inside their functions.
COMMANDS: dict[str, str] = {
    "annotate": "annotate:annotate",
    "stats": "stats:stats",
    "explain": "explain:explain",
    "evaluate": "evaluate:evaluate",
    "benchmark": "benchmark:benchmark",
    "download": "training:download",
    "convert": "training:convert",
    "train": "training:train",
    "tune": "training:tune",
    "label": "training:label",
    "lexicon": "word_lists:lexicon",
    "vectors": "word_lists:vectors",
    "tables": "tables:tables",
    "pretrain": "crf:pretrain",
    "experiments": "crf:experiments",
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, by default that of sys.argv, and return its exit status."""
    try:
        build_app(COMMANDS).main(arguments, prog_name="spacy-stwr")
    except SystemExit as end:
        return int(end.code or 0)
    return 0
