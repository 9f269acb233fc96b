"""What the tables need of each run, and the small file that keeps it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from spacy_stwr.errors import InputError
from spacy_stwr.formats.writing import atomic_file

FLAIR, BERT = RIVALS = "flair", "bert"

# Precision, recall and F1, under the names that `evaluate --json` gives them.
Figures = dict[str, float]


@dataclass
class Result:
    """One run. `dev` (the F1), `test` and `partial_matches` are by type.

    `perspectives` has the figures of direct, with the number of `texts`. `partial_matches` has,
    for each kind of error, how many are partial and how many there are. A run of BERT has
    `disputes`, by run of FLAIR and type: how often only one of the two marks a passage.
    """

    variant: str
    seed: int
    dev: dict[str, float]
    test: dict[str, Figures]
    perspectives: dict[str, Figures]
    partial_matches: dict[str, dict[str, list[int]]]
    disputes: dict[str, dict[str, dict[str, int]]] = field(default_factory=dict)


@dataclass
class Results:
    """The runs that have ended, by their folders' names.

    `experiment` is a digest of the configs and the test gold. Runs of two experiments never mix.
    """

    experiment: str
    runs: dict[str, Result] = field(default_factory=dict)


def read_results(path: Path) -> Results:
    try:
        header, *rows = map(json.loads, path.read_bytes().splitlines())
        names = [row.pop("run") for row in rows]
        runs = {name: Result(**row) for name, row in zip(names, rows, strict=True)}
        return Results(header["experiment"], runs)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path}: this file does not hold experiment scores: {error}") from error


def write_results(results: Results, path: Path) -> None:
    """JSON Lines: the experiment, and then a line for each run."""
    rows = [{"run": name, **asdict(result)} for name, result in sorted(results.runs.items())]
    with atomic_file(path) as stream:
        for row in [{"experiment": results.experiment}, *rows]:
            stream.write(json.dumps(row).encode() + b"\n")
