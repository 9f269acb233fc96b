"""The `benchmark` command."""

import os
from pathlib import Path
from typing import Annotated

import typer

from spacy_stwr.cli.console import print_note
from spacy_stwr.cli.options import check_engine
from spacy_stwr.engines.storage import shipped_names
from spacy_stwr.errors import InputError
from spacy_stwr.evaluation import speed
from spacy_stwr.formats import read_records
from spacy_stwr.loading import load

_REFERENCES = {
    speed.TOKENIZER: speed.make_tokenizer,
    speed.PARSER: speed.make_parser,
    speed.BASELINE: speed.make_baseline,
}


def benchmark(
    book: Annotated[Path, typer.Argument(help="A long text, in any input format.")],
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help=f"Time only this: an engine, {', '.join(_REFERENCES)}. Repeat it for several.",
        ),
    ] = None,
    seconds: Annotated[
        float, typer.Option(min=0, help="Each gets as much of the book as it does in this time.")
    ] = 20,
) -> None:
    """Time the engines and their peers on one core, from text to spans."""
    names = only or [*_REFERENCES, *shipped_names()]
    for name in set(names) - set(_REFERENCES):
        check_engine(name)
    text = "\n\n".join(record.text for record in read_records(book))
    if not text.strip():
        raise InputError(f"{book}: there is no text to time.")
    # Times are the processor's, summed over threads, so they hold for one core in any case.
    os.environ["OMP_NUM_THREADS"] = "1"
    timings = []
    for name in names:
        print_note(f"timing {name}")
        nlp = None if name in _REFERENCES else load(name, characters=False)
        timings.append(speed.measure(name, nlp or _REFERENCES[name](), text, seconds=seconds))
        if nlp and name == "compact":
            run = speed.in_paragraphs(nlp)
            timings.append(speed.measure(f"{name}, by paragraph", run, text, seconds=seconds))
            timings.append(speed.measure(f"{name}, with characters", load(), text, seconds=seconds))
    print(speed.format_timings(timings))
