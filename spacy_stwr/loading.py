"""Complete pipelines, ready for a whole novel."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from spacy_stwr.characters.engine import SHIPPED, BuiltInEngine
from spacy_stwr.characters.llm.engine import NAME as LANGUAGE_MODEL
from spacy_stwr.characters.protocol import TrainableEngine
from spacy_stwr.engines.storage import find_weights, shipped_names
from spacy_stwr.errors import PipelineError
from spacy_stwr.pipeline import parser
from spacy_stwr.pipeline.assembly import list_components
from spacy_stwr.pipeline.characters import FACTORY as CHARACTERS_FACTORY
from spacy_stwr.pipeline.characters import Characters, load_engine
from spacy_stwr.pipeline.classifier import FACTORY, check_thresholds
from spacy_stwr.pipeline.spancat import long_texts
from spacy_stwr.schema import SPANS_KEY

# In characters: about fifty long novels. spaCy's lower limit protects its parser, but we parse in
# pieces.
MAX_LENGTH = 100_000_000
TOKENIZER = {"nlp": {"tokenizer": {"@tokenizers": "spacy_stwr.Tokenizer.v1"}}}


def load_parser() -> Language:
    """Our tokenizer, and de_core_news_md to parse what it splits."""
    nlp = spacy.blank("de", config=TOKENIZER)
    nlp.add_pipe(parser.FACTORY)
    return nlp


def _find_components(path: Path, factory: str) -> dict[str, dict[str, Any]]:
    """The settings of a saved pipeline's components that a factory makes, by their names."""
    components = spacy.util.load_config(path / "config.cfg").get("components", {})
    return {name: own for name, own in components.items() if own.get("factory") == factory}


def _has_spancat(path: Path) -> bool:
    return any(c.get("spans_key") == SPANS_KEY for c in _find_components(path, "spancat").values())


def _wrap_spancat(path: Path) -> Language:
    nlp = spacy.blank("de", config=TOKENIZER)
    nlp.add_pipe(long_texts.FACTORY).from_disk(path)  # type: ignore[attr-defined]
    return nlp


def _load_trained(path: Path, thresholds: dict[str, float]) -> Language:
    """The thresholds go into the config, so that they are saved with the pipeline."""
    try:
        classifiers = _find_components(path, FACTORY)
        if thresholds and not classifiers:
            raise PipelineError(
                f"{path}: thresholds cannot be set, because this pipeline has no '{FACTORY}'."
            )
        overrides = {
            f"components.{name}.thresholds.{type}": value
            for name in classifiers
            for type, value in check_thresholds(thresholds).items()
        }
        return _wrap_spancat(path) if _has_spancat(path) else spacy.load(path, config=overrides)
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise PipelineError(f"{path}: cannot load this pipeline: {cause}") from error


def is_trained_pipeline(engine: str) -> bool:
    """Whether this names a saved pipeline. A shipped engine wins over a folder of its name."""
    return engine not in shipped_names() and Path(engine, "config.cfg").is_file()


def _find_character_weights(engine: str) -> Path:
    """A trained pipeline's own, or else the shipped ones."""
    names = is_trained_pipeline(engine) and _find_components(Path(engine), CHARACTERS_FACTORY)
    return Path(engine, next(iter(names))) if names else SHIPPED


def find_saved_llm(engine: str) -> str | None:
    """The name of the language model that a saved pipeline asks, if it asks one."""
    saved = (
        _find_components(Path(engine), CHARACTERS_FACTORY) if is_trained_pipeline(engine) else {}
    )
    blocks = (settings.get("engine") or {} for settings in saved.values())
    return next((b.get("model") for b in blocks if b.get("@misc") == LANGUAGE_MODEL), None)


def load_built_in(engine: str) -> TrainableEngine:
    """The built-in engine for characters, with the weights that belong to `engine`."""
    load_engine(built_in := BuiltInEngine(), _find_character_weights(engine))
    return built_in


def _add_characters(nlp: Language, engine: str, llm: str | None) -> None:
    folder = _find_character_weights(engine)
    config: dict[str, Any] = (
        {} if llm is None else {"engine": {"@misc": LANGUAGE_MODEL, "model": llm}}
    )
    component: Any = nlp.add_pipe(CHARACTERS_FACTORY, config=config)
    if folder != SHIPPED:
        component.from_disk(folder)


def load_characters(engine: str, llm: str | None = None) -> Language:
    """A pipeline that adds the characters to Docs which have their stretches."""
    nlp = spacy.blank("de", config=TOKENIZER)
    _add_characters(nlp, engine, llm)
    nlp.max_length = MAX_LENGTH
    return nlp


def load(
    engine: str | Path = "compact",
    *,
    thresholds: Mapping[str, float] | None = None,
    characters: bool = True,
    llm: str | None = None,
) -> Language:
    """Return a pipeline for a shipped engine, or load a trained pipeline from a path.

    `thresholds` sets, for each type, the minimum probability at which a word is marked.
    `characters` says whether the pipeline also finds who speaks to whom. With `llm`, the language
    model of that name decides this, on the server given in SPACY_STWR_LLM_URL.
    """
    if llm is not None and not characters:
        raise PipelineError(
            "A language model is only used to find the characters, so llm cannot be combined "
            "with characters=False. Leave out one of them."
        )
    name, chosen = str(engine), dict(thresholds or {})
    if is_trained_pipeline(name):
        nlp = _load_trained(Path(name), chosen)
    else:
        components = list_components(find_weights(name))
        configs = {FACTORY: {"engine": name, "thresholds": chosen}}
        nlp = spacy.blank("de", config=TOKENIZER)
        for factory in components:
            nlp.add_pipe(factory, config=configs.get(factory, {}))
    saved = [key for key, pipe in nlp.pipeline if isinstance(pipe, Characters)]
    if not (saved and characters and llm is None):
        for key in saved:
            nlp.remove_pipe(key)
        if characters:
            _add_characters(nlp, name, llm)
    nlp.max_length = MAX_LENGTH
    return nlp
