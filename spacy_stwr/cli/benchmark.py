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
            help=f"Time only this engine or reference pipeline ({', '.join(_REFERENCES)}). Can "
            "be repeated.",
        ),
    ] = None,
    seconds: Annotated[
        float,
        typer.Option(
            min=0,
            help="Give each pipeline as much of the text as it can process in about this "
            "many seconds.",
        ),
    ] = 20,
) -> None:
    """Measure the speed of the engines and of some reference pipelines on one core."""
    names = only or [*_REFERENCES, *shipped_names()]
    for name in set(names) - set(_REFERENCES):
        check_engine(name)
    text = "\n\n".join(record.text for record in read_records(book))
    if not text.strip():
        raise InputError(f"{book}: the file contains no text to time.")
    # We measure processor time, summed over threads, so the results always refer to one core.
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
