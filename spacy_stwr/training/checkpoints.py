"""The one folder from which a run goes on: its latest weights, and their running mean."""

import json
import shutil
from pathlib import Path
from time import monotonic

from spacy_stwr.engines.storage import CARD, write_files
from spacy_stwr.pipeline.classifier import FACTORY, Classifier
from spacy_stwr.training.averaging import add_to_average, apply_average

CHECKPOINT = "checkpoint"
_AVERAGE = "average.safetensors"
_SECONDS_BETWEEN = 300


def find_checkpoint(output: Path) -> Path | None:
    """A run's checkpoint. Plain `spacy train` writes none, and leaves only model-last."""
    folders = output / CHECKPOINT, output / "model-last" / FACTORY
    return next((folder for folder in folders if (folder / CARD).is_file()), None)


def count_steps(checkpoint: Path) -> int:
    return json.loads((checkpoint / CARD).read_bytes())["steps"]


class Checkpoints:
    """Writes `output`/checkpoint every five minutes.

    From the fraction `average_from` of the run on, the weights join the mean after each hundredth.
    """

    def __init__(
        self, classifier: Classifier, output: Path, *, steps: int, average_from: float | None
    ) -> None:
        self._classifier, self._output, self._steps = classifier, output, steps
        first = steps + 1 if average_from is None else round(average_from * steps)
        self._averaged = set(range(steps, first - 1, -max(steps // 100, 1)))
        # A resumed run has counted the weights that it starts from.
        self._averaged.discard(classifier.weights.steps)
        stored = output / CHECKPOINT / _AVERAGE
        self._average = stored.read_bytes() if stored.is_file() else None
        self._due = monotonic()

    def _add_to_average(self) -> None:
        weights = self._classifier.weights
        if weights.steps in self._averaged:
            self._averaged.remove(weights.steps)
            self._average = add_to_average(self._average, weights.to_files())

    def before_update(self) -> None:
        self._add_to_average()
        if monotonic() >= self._due:
            self._write(self._classifier.weights.to_files())

    def _write(self, files: dict[str, bytes]) -> None:
        """The folder is replaced as a whole, so that a stop never leaves half of one."""
        folder, new, old = (self._output / f"{CHECKPOINT}{s}" for s in ("", "-new", "-old"))
        for leftover in (new, old):
            shutil.rmtree(leftover, ignore_errors=True)
        write_files(new, files | ({_AVERAGE: self._average} if self._average else {}))
        if folder.exists():
            folder.rename(old)
        new.rename(folder)
        shutil.rmtree(old, ignore_errors=True)
        self._due = monotonic() + _SECONDS_BETWEEN

    def finish(self) -> None:
        """Keep the last weights. If the run has reached its end, model-last gets the mean."""
        self._add_to_average()
        weights = self._classifier.weights
        last = weights.to_files()
        if self._average and weights.steps > self._steps:
            apply_average(self._average, weights.engine)
            self._classifier.to_disk(self._output / "model-last" / FACTORY)
        self._write(last)
