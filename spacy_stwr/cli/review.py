"""The `review` command."""

import gc
import threading
import webbrowser
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from spacy_stwr.cli import options
from spacy_stwr.cli.batch.annotator import Annotator, Characters
from spacy_stwr.cli.console import print_note, print_warning, progress_bar
from spacy_stwr.cli.options import UsageError
from spacy_stwr.formats import OUTPUT_FORMATS, ReadOptions, read_records
from spacy_stwr.loading import load_character_weights
from spacy_stwr.schema import Record

SUFFIX = ".review.jsonl"


def _find_output(book: Path, output: Path | None) -> Path:
    if book.is_dir() or str(book) == "-":
        raise UsageError(f"{book}: `review` takes one file, and no folder or standard input.")
    path = output or book.with_name(book.stem + SUFFIX)
    if path.suffix.lower() not in OUTPUT_FORMATS["jsonl"].suffixes:
        raise UsageError(
            f"{path}: a review is saved as JSON Lines, so end the name in .jsonl. "
            "The page offers the other formats for download."
        )
    if path.exists() and book.exists() and path.samefile(book):
        raise UsageError(f"{path}: this is the input, which is never changed. Name another file.")
    return path


def _annotate(records: list[Record], annotator: Annotator) -> list[Record]:
    with progress_bar("Annotating") as bar:
        done = []
        for record in records:
            done += annotator([record])
            bar(len(done), len(records))
    return done


def review(
    book: Annotated[Path, typer.Argument(metavar="INPUT", help="A file in any input format.")],
    output: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            metavar="FILE",
            help=f"The JSON Lines file that holds the corrections. By default, NAME{SUFFIX} "
            "beside the input. If it exists, the review goes on from it.",
        ),
    ] = None,
    port: Annotated[
        int, typer.Option("--port", metavar="N", min=0, max=65535, help="0 for any free port.")
    ] = 0,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the link to the page.")
    ] = False,
    engine: options.EngineOption = options.DEFAULT_ENGINE,
    cast: options.CastOption = None,
    input_format: options.FromOption = None,
    encoding: options.EncodingOption = None,
    text_column: options.TextColumnOption = None,
) -> None:
    """Correct a text's stretches and characters in the browser."""
    from spacy_stwr.characters.mending import Mender
    from spacy_stwr.review.server import listen, start_server
    from spacy_stwr.review.session import Session
    from spacy_stwr.review.storage import open_review_file

    path = _find_output(book, output)
    reading = ReadOptions(format=input_format, encoding=encoding, text_column=text_column)
    records = list(read_records(book, reading))
    with open_review_file(path) as file, listen(port) as listener:
        if saved := file.resume(book, records):
            print_note(f"Going on from {path}.")
            if cast:
                print_warning(f"{cast}: not used, since {path} has its cast. Edit it on the page.")
        given = None if saved else options.read_cast(cast)
        annotator = Annotator(engine, keep=True, characters=Characters.WHERE_MISSING, cast=given)
        make_mender = partial(Mender, weights=load_character_weights(engine))
        session = Session(_annotate(saved or records, annotator), file, make_mender)
        server, link = start_server(session, listener)
        print_note(f"Every edit is saved in {path}. Stop with Ctrl-C. The page is at")
        print(link, flush=True)
        if not no_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        gc.freeze()  # Or each collection walks through the whole book, in the middle of an edit.
        with suppress(KeyboardInterrupt):
            server.serve_forever()
