"""Train the variants that Brunner et al. 2020 compare, and have each label the test texts."""

import hashlib
import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from spacy.util import load_meta

from spacy_stwr.engines.crf.cache import cached_in
from spacy_stwr.formats import read_records, write_records
from spacy_stwr.loading import load
from spacy_stwr.records import get_stretches, to_doc
from spacy_stwr.schema import TYPES, Record, Stretch
from spacy_stwr.training import fitting

FLAIR, BERT = "flair", "bert"
_OVERLAP = 50
# The likelier of a word's two tags. Nothing is tuned, as in the paper.
_THRESHOLDS = dict.fromkeys(TYPES, 0.5)


@dataclass(frozen=True)
class Run:
    variant: str
    seed: int
    config: Path
    overrides: dict[str, Any]


@dataclass(frozen=True)
class Result:
    """`dev` is each type's F1 at the last evaluation; `test` has each test text's stretches."""

    variant: str
    dev: dict[str, float]
    test: list[list[Stretch]]


def plan_runs(flair: Path, bert: Path, overrides: dict[str, Any], *, seeds: int) -> list[Run]:
    """Both configurations with each seed, and one run without adaptation and one with overlap."""
    unadapted = {"paths.bert": fitting.read_config(bert, overrides)["paths"].get("base")}
    variants = [
        *(
            (name, seed, config, {})
            for seed in range(seeds)
            for name, config in [(FLAIR, flair), (BERT, bert)]
        ),
        (f"{FLAIR}-overlapping", 0, flair, {"run.overlap": _OVERLAP}),
        (f"{BERT}-unadapted", 0, bert, unadapted),
    ]
    return [
        Run(name, seed, config, overrides | own | {"system.seed": seed})
        for name, seed, config, own in variants
    ]


def _perform(
    run: Run, test: Sequence[Record], output: Path, log: Callable[[str], None], wait: bool
) -> Result:
    """The files are named for the settings and the test texts, so that no stale one is used."""
    settings = fitting.read_config(run.config, run.overrides).to_str()
    digest = hashlib.sha256(settings.encode()).hexdigest()[:8]
    folder = output / f"{run.variant}-{run.seed}-{digest}"
    texts = hashlib.sha256("\0".join(record.text for record in test).encode(errors="replace"))
    predictions, done = folder / f"test-{texts.hexdigest()[:8]}.jsonl", folder / "trained"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock", blocking=wait):
        if not done.exists():
            log(f"{folder}: training")
            with redirect_stdout(sys.stderr):
                fitting.train(run.config, folder, run.overrides, log, resume=False)
            done.touch()
        if not predictions.exists():
            log(f"{folder}: labelling the test texts")
            nlp = load(folder / "model-last", thresholds=_THRESHOLDS)
            docs = (nlp(to_doc(replace(record, stretches=None), nlp)) for record in test)
            labelled = (
                Record(r.id, r.text, get_stretches(d)) for r, d in zip(test, docs, strict=True)
            )
            write_records(labelled, predictions)
    scores = load_meta(folder / "model-last/meta.json")["performance"]
    dev = {name: scores[f"stwr_{name}_f"] for name in TYPES}
    return Result(run.variant, dev, [r.stretches or [] for r in read_records(predictions)])


def perform_runs(
    planned: Sequence[Run], test: Sequence[Record], output: Path, log: Callable[[str], None]
) -> list[Result]:
    """Do the runs that are not yet done. Processes with the same `output` share them out."""
    with cached_in(output / "embeddings.sqlite"):
        for run in planned:
            with suppress(Timeout):
                _perform(run, test, output, log, wait=False)
        return [_perform(run, test, output, log, wait=True) for run in planned]
