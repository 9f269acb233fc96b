"""Go on training the weights of `stwr_classifier`, with `spacy train`."""

from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from io import StringIO
from pathlib import Path
from typing import Any

from spacy.language import Language

from spacy_stwr.engines.storage import write_files
from spacy_stwr.errors import PipelineError
from spacy_stwr.formats import read_records, write_records
from spacy_stwr.loading import load
from spacy_stwr.pipeline.classifier import FACTORY, Classifier
from spacy_stwr.schema import Record
from spacy_stwr.training import fitting

_PART = "learnt"


def load_start(engine: str) -> Language:
    """The pipeline to continue from, without the characters."""
    nlp = load(engine, characters=False)
    if nlp.pipe_names != [FACTORY]:
        raise PipelineError(
            f"{engine}: this cannot be fine-tuned, as its components are "
            f"{', '.join(nlp.pipe_names)}. Use compact, transformer, or a pipeline like them."
        )
    return nlp


def train_stretches(
    nlp: Language,
    records: Sequence[Record],
    config: Path,
    folder: Path,
    overrides: dict[str, Any],
    *,
    resume: bool,
    gpu: int,
) -> Language:
    """Train a copy of the pipeline in `folder`."""
    classifier = nlp.get_pipe(FACTORY)
    assert isinstance(classifier, Classifier)
    # A resumed run takes its place in the schedule from the steps, so they count from here.
    write_files(folder / "start", replace(classifier.weights, steps=0).to_files())
    gold = folder / f"{_PART}.jsonl"
    if not resume:
        write_records(records, gold)
    elif gold.is_file() and [(r.text, r.checked) for r in read_records(gold)] != [
        (r.text, r.checked) for r in records
    ]:
        # What is held out now may have been learnt before the stop.
        raise PipelineError(f"{folder}: this run began with other checked passages. Restart it.")
    overrides = overrides | {
        f"components.{FACTORY}.engine": str(folder / "start"),
        f"components.{FACTORY}.thresholds": classifier.thresholds,
        "paths.train": str(gold),
        "paths.dev": str(gold),
        # Scores on the text that is being learnt would cost time, and look like success.
        "corpora.dev.limits": {_PART: 0},
        # spaCy's progress bar reads this without resolving a variable in it.
        "training.max_steps": fitting.read_config(config, overrides)["training"]["max_steps"],
    }
    with redirect_stdout(StringIO()):
        fitting.train(config, folder, overrides, print, resume=resume, gpu=gpu)
    return load(folder / "model-last", characters=False)
