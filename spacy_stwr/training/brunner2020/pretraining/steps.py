"""Run the steps that a config lists under [embeddings]."""

import inspect
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

from spacy.util import fix_random_seed

from spacy_stwr.errors import InputError, PipelineError, require_extra
from spacy_stwr.formats import find_files
from spacy_stwr.german.words import split_words
from spacy_stwr.training.distillation.soft_labels import has_soft_labels
from spacy_stwr.training.sampling.portions import plan_portions

SECTION = "embeddings"
# For each step: the module of this package with its function `train`, its extra and its libraries.
_STEPS = {
    "fasttext": ("fasttext", "train", "gensim"),
    "characters": ("character_models", "train", "torch", "onnx"),
    "adaptation": ("adaptation", "transformer", "spacy_transformers", "peft", "onnx"),
}

Log = Callable[[str], None]


def _read_texts(path: Path, words: int | None) -> list[list[str]]:
    """The forms of each portion. A teacher's labelled portions are copies, and are left out."""
    files = [f for f in find_files(path) if not has_soft_labels(f)] if path.is_dir() else [path]
    texts = [split_words(portion.text).forms for portion in plan_portions(files, words=words)]
    if not texts:
        raise InputError(f"{path}: there is no text to learn embeddings from.")
    return texts


def _run(name: str, settings: dict[str, Any], log: Log) -> None:
    module, extra, *libraries = _STEPS[name]
    only = " (before Python 3.14)" if "gensim" in libraries else ""
    require_extra(extra, f"The step {name!r}{only}", "filelock", *libraries)
    train = import_module(f"{__package__}.{module}").train
    try:
        output, texts, words = (settings.pop(key) for key in ("output", "texts", "words"))
        inspect.signature(train).bind([], Path(output), log, **settings)
    except (KeyError, TypeError) as error:
        raise PipelineError(
            f"[{SECTION}.{name}] has a missing or wrong setting: {error}"
        ) from error
    from spacy_stwr.locks import locked

    target, unfinished = Path(output), Path(f"{output}.part")
    target.parent.mkdir(parents=True, exist_ok=True)
    with locked(Path(f"{output}.lock"), target, "Choose a path on a local drive."):
        if not target.exists():
            forms = _read_texts(Path(texts), words)
            log(f"{name}: learning from {sum(map(len, forms)):,} words of {texts}")
            fix_random_seed(settings["seed"])
            train(forms, unfinished, log, **settings)
            unfinished.replace(target)
            log(f"{name}: wrote {target}")


def pretrain(steps: dict[str, dict[str, Any]], log: Log) -> None:
    """Make each step's output, unless it exists or is the step's own base model."""
    for name, settings in steps.items():
        if name not in _STEPS:
            raise PipelineError(f"[{SECTION}.{name}] is unknown. Use {', '.join(_STEPS)}.")
        output = settings.get("output", "")
        if output and (output == settings.get("base") or Path(output).exists()):
            log(f"{name}: using {output} as it is")
        else:
            _run(name, dict(settings), log)
