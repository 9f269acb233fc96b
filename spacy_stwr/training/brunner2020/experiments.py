"""Make the planned runs, and record each one's scores as soon as it ends."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

from filelock import Timeout
from spacy.util import load_meta

from spacy_stwr.engines.crf.cache import cached_in
from spacy_stwr.formats import read_records, write_records
from spacy_stwr.loading import load
from spacy_stwr.locks import locked
from spacy_stwr.records import get_stretches, to_doc
from spacy_stwr.schema import TYPES, Record
from spacy_stwr.training import fitting
from spacy_stwr.training.brunner2020.plan import Run, digest
from spacy_stwr.training.brunner2020.pretraining.steps import Log
from spacy_stwr.training.brunner2020.results import (
    RIVALS,
    Result,
    Results,
    read_results,
    write_results,
)
from spacy_stwr.training.brunner2020.scoring import Labels, Scorer
from spacy_stwr.training.brunner2020.tables import Tables

# The likelier of a word's two tags. Nothing is tuned, as in the paper.
_THRESHOLDS = dict.fromkeys(TYPES, 0.5)
_LOCAL = "Name a folder on a local drive with -o."


def _identify(planned: Sequence[Run], test: Sequence[Record]) -> str:
    """More seeds are the same experiment. Other settings or other test gold are not."""
    gold = [
        (r.text, [(s.start_char, s.end_char, s.types) for s in r.stretches or ()]) for r in test
    ]
    return digest(ascii([sorted(run.name for run in planned if run.seed == 0), gold]))


class Experiment:
    """The runs have folders in `output`. Processes with the same `output` share them out.

    The scores go into `scores`, unless that is None or holds another experiment's.
    """

    def __init__(
        self,
        planned: Sequence[Run],
        test: Sequence[Record],
        output: Path,
        scores: Path | None,
        log: Log,
    ) -> None:
        self._planned, self._test, self._output, self._log = planned, test, output, log
        self._identity, self._scorer = _identify(planned, test), Scorer(test)
        self._labels_name = f"test-{digest(chr(0).join(record.text for record in test))}.jsonl"
        self._read_labels = cache(self._read_labels_anew)
        own = output / f"scores-{self._identity}.jsonl"
        self.scores = scores or own
        if self._read().experiment != self._identity:
            log(f"{scores}: it holds the scores of other settings or texts. These go to {own}")
            self.scores = own
        output.mkdir(parents=True, exist_ok=True)

    def _read(self) -> Results:
        return read_results(self.scores) if self.scores.exists() else Results(self._identity)

    def _has_labels(self, name: str) -> bool:
        return (self._output / name / self._labels_name).exists()

    def _read_labels_anew(self, name: str) -> Labels:
        return [r.stretches or [] for r in read_records(self._output / name / self._labels_name)]

    def _perform(self, run: Run, *, wait: bool) -> None:
        folder = self._output / run.name
        folder.mkdir(exist_ok=True)
        with locked(folder / "lock", folder, _LOCAL, wait=wait):
            if not (folder / "trained").exists():
                self._log(f"{folder}: training")
                with redirect_stdout(sys.stderr):
                    fitting.train(run.config, folder, run.overrides, self._log, resume=False)
                (folder / "trained").touch()
            if not self._has_labels(run.name):
                self._log(f"{folder}: labelling the test texts")
                nlp = load(folder / "model-last", thresholds=_THRESHOLDS, characters=False)
                docs = (nlp(to_doc(replace(record, stretches=None), nlp)) for record in self._test)
                pairs = zip(self._test, docs, strict=True)
                labelled = (Record(record.id, record.text, get_stretches(d)) for record, d in pairs)
                write_records(labelled, folder / self._labels_name)

    def _add_disputes(self, runs: dict[str, Result]) -> None:
        """Any two runs may yet be the top ones, and their labels may be gone by then."""
        at_hand = [name for name in runs if self._has_labels(name)]
        for flair, bert in product(*([n for n in at_hand if runs[n].variant == v] for v in RIVALS)):
            if flair not in runs[bert].disputes:
                labels = self._read_labels(flair), self._read_labels(bert)
                runs[bert].disputes[flair] = {
                    name: self._scorer.count_disputes(*labels, name) for name in runs[bert].test
                }

    def record(self) -> dict[str, Result]:
        """Add the runs that have ended to the scores, and return all planned ones in them."""
        with locked(self._output / "scores.lock", self._output, _LOCAL):
            results = self._read()
            for run in self._planned:
                if run.name not in results.runs and self._has_labels(run.name):
                    dev = load_meta(self._output / run.name / "model-last/meta.json")["performance"]
                    labels = self._read_labels(run.name)
                    results.runs[run.name] = self._scorer.score(run.variant, run.seed, dev, labels)
                    self._add_disputes(results.runs)
                    write_results(results, self.scores)
                    self._log(f"{self.scores}: recorded {run.name}")
        return {r.name: results.runs[r.name] for r in self._planned if r.name in results.runs}

    def perform(self) -> None:
        """Make the runs without scores: first those that no other process is making."""
        with cached_in(self._output / "embeddings.sqlite"):
            for wait, run in product([False, True], self._planned):
                if run.name not in self.record():
                    with suppress(Timeout):
                        self._perform(run, wait=wait)

    def list_disputes(self, tables: Tables) -> Iterator[str]:
        """The passages on which a type's top models differ, if the labels of both are at hand."""
        for name, (flair, bert) in tables.find_rivals().items():
            if self._has_labels(flair) and self._has_labels(bert):
                labels = self._read_labels(flair), self._read_labels(bert)
                yield from self._scorer.list_disputes(*labels, name)
