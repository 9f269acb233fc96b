import re
import warnings
from pathlib import Path

from commands import write

from spacy_stwr.cli import COMMANDS
from spacy_stwr.cli.batch.annotator import Annotator
from spacy_stwr.errors import StwrWarning


def test_help_sets_the_everyday_commands_apart(cli):
    _, everyday, training = re.split(r"\nCommands.*:\n", cli("--help").out)
    everyday, training = (re.findall(r"^  (\S+)", part, re.M) for part in (everyday, training))
    assert {"annotate", "stats", "explain", "evaluate", "benchmark"} <= set(everyday)
    assert {"download", "train", "experiments"} <= set(training)
    assert sorted(everyday + training) == sorted(COMMANDS)


def test_a_warning_is_one_line_and_no_failure(cli, monkeypatch):
    def warn(self, records):
        for _ in range(2):
            warnings.warn(StwrWarning(f"{records[0].id}: line 1\nis odd."), stacklevel=1)
        return records

    monkeypatch.setattr(Annotator, "__call__", warn)
    status, _, errors = cli("annotate", write(Path("a.txt")), write(Path("b.txt")))
    assert (status, errors) == (0, [f"warning: {id}: line 1 is odd." for id in "ab"])
