"""Time whole pipelines, from text to spans, side by side on one core."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import spacy
from spacy.language import Language

from spacy_stwr.errors import require_extra
from spacy_stwr.evaluation.report import format_table
from spacy_stwr.german.blank_lines import split_paragraphs
from spacy_stwr.german.words import split_words

BASELINE, TOKENIZER, PARSER = "baseline", "tokenizer", "de_core_news_md"
_BASE_MODEL, _CHUNK, _CHUNKS_AT_A_TIME, _PASSES = "deepset/gbert-base", 100, 8, 4

Runner = Callable[[str], object]


@dataclass(frozen=True)
class Timing:
    """Tokens are counted in the same way for every pipeline. `seconds` is processor time."""

    name: str
    tokens: int
    seconds: float

    @property
    def speed(self) -> float:
        return self.tokens / max(self.seconds, 1e-9)


def make_baseline() -> Runner:
    """A stand-in for the recognizer of Brunner et al. 2020, without its LSTM and CRF layers.

    It is four passes of BERT-base, one for each type, over chunks of 100 tokens, in 32 bits.
    """
    require_extra("transformer", "The speed baseline", "torch", "transformers", "peft")
    import torch

    from spacy_stwr.engines.embedders.base_model import find_base_model
    from spacy_stwr.engines.embedders.encoder_network import load_model, load_tokenizer

    folder = find_base_model(_BASE_MODEL)
    torch.set_num_threads(1)
    tokenizer, model = load_tokenizer(folder), load_model(folder).eval()

    def run(text: str) -> None:
        forms = split_words(text).forms
        chunks = [" ".join(forms[i : i + _CHUNK]) for i in range(0, len(forms), _CHUNK)]
        for first in range(0, len(chunks), _CHUNKS_AT_A_TIME):
            batch = chunks[first : first + _CHUNKS_AT_A_TIME]
            inputs = tokenizer(batch, padding=True, return_tensors="pt")
            with torch.inference_mode():
                for _ in range(_PASSES):
                    model(**inputs)

    return run


def make_tokenizer() -> Runner:
    return spacy.blank("de").tokenizer


def make_parser() -> Runner:
    """`de_core_news_md`, in pieces that its memory allows."""
    require_extra("features", f"Timing {PARSER}", PARSER)
    nlp = spacy.load(PARSER)
    return lambda text: sum(map(len, nlp.pipe(cut(text, 20_000), batch_size=2)))


def in_paragraphs(nlp: Language) -> Runner:
    """Run the pipeline on each paragraph as a separate text."""
    return lambda text: sum(map(len, nlp.pipe(split_paragraphs(text))))


def cut(text: str, size: int) -> Iterator[str]:
    """Pieces of at least `size` characters that end in a full stop, except for the last."""
    start = 0
    while start < len(text):
        end = text.find(". ", start + size) + 1 or len(text)
        yield text[start:end]
        start = end


def measure(name: str, run: Runner, text: str, *, seconds: float) -> Timing:
    """Time one pass over as much of the text as takes about `seconds`, after a warm-up."""

    def timed(part: str) -> float:
        start = time.process_time()
        run(part)
        return time.process_time() - start

    run("»Komm«, sagte er.")
    probe = text[-2000:]
    part = text[: max(int(seconds * len(probe) / max(timed(probe), 1e-6)), 4000)]
    return Timing(name, len(split_words(part)), timed(part))


def format_timings(timings: Sequence[Timing]) -> str:
    """A table that also gives each speed as a multiple of the reference pipelines' speeds."""
    references = [timing for timing in timings if timing.name in (BASELINE, PARSER)]
    header = [
        "pipeline",
        "tokens",
        "tokens a second",
        *(f"× {reference.name}" for reference in references),
    ]
    rows = [
        [
            t.name,
            t.tokens,
            round(t.speed),
            *(f"{t.speed / reference.speed:.2f}" for reference in references),
        ]
        for t in timings
    ]
    return format_table([header, *rows])
