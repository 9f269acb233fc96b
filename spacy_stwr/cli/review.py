"""The `review` command."""

import gc
import threading
import webbrowser
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from spacy_stwr.cli import options
from spacy_stwr.cli.batch.annotator import Annotator, Characters, Stretches
from spacy_stwr.cli.console import print_note, print_warning
from spacy_stwr.cli.options import UsageError
from spacy_stwr.corrections.manual import find_language_model
from spacy_stwr.errors import InputError, OutputError
from spacy_stwr.formats import INPUT_FORMATS, OUTPUT_FORMATS, ReadOptions, read_records
from spacy_stwr.formats.duplicates import REVIEW_SUFFIX
from spacy_stwr.formats.registry import format_by_suffix
from spacy_stwr.formats.splitting import find_origin
from spacy_stwr.loading import load_built_in
from spacy_stwr.review.resuming import resume
from spacy_stwr.review.storage import ReviewFile, open_review_file
from spacy_stwr.schema import CHARACTERS, SELECTION, Record


def _find_output(book: Path, output: Path | None) -> Path:
    if book.is_dir() or str(book) == "-":
        raise UsageError(
            f"{book}: `review` takes one file. It cannot read a folder or standard input."
        )
    path = output or book.with_name(book.stem + REVIEW_SUFFIX)
    if path.suffix.lower() not in OUTPUT_FORMATS["jsonl"].suffixes:
        raise UsageError(
            f"{path}: a review is saved as JSON Lines, so the name must end in .jsonl. You can "
            "download other formats from the review page."
        )
    if path.exists() and book.exists() and path.samefile(book):
        raise UsageError(
            f"{path}: this is the input, which is never changed. Choose another file with -o."
        )
    return path


def _check_split(saved: list[Record], records: list[Record], path: Path) -> None:
    """A review can be continued only with the --split that it was started with."""
    before, now = (origin and origin[1] for origin in map(find_origin, (saved[0], records[0])))
    if before and before != now:
        advice = f"Add --split {before} to continue it, or choose another file with -o."
        raise OutputError(f"{path}: this review is split by {before}. {advice}")
    if now and not before:
        raise OutputError(
            f"{path}: this review is not split. Leave out --split to continue it. To split it "
            "and keep your corrections, use the review file as the input."
        )


def _resume_review(
    file: ReviewFile, book: Path, records: list[Record], engine: str
) -> list[Record]:
    """Carry the saved review over to the records, and report what could not be carried over."""

    def fill(record: Record) -> Record:
        """Annotate a changed passage, without sending the whole text to a language model again."""
        if find_language_model(record):
            record = replace(record, provenance=record.provenance | {CHARACTERS: engine})
        # Two separate steps ensure that the built-in engine finds the characters, even if the
        # pipeline in `engine` uses another one.
        found = Annotator(engine, characters=Characters.NEVER)([record])
        return Annotator(engine, (), Stretches.KEPT, Characters.ALWAYS)(found)[0]

    _check_split(saved := file.read(), records, file.path)
    if not (resumed := resume(saved, records, fill)):
        raise OutputError(
            f"{file.path}: this file contains a different text from {book}. Choose another file "
            "with -o, use this file as the input, or overwrite it with --force."
        )
    print_note(f"Continuing the review in {file.path}.")
    if resumed.has_changed:
        print_note(
            f"{book} has changed since the last review. Your corrections are carried over to the "
            "new text."
        )
    if resumed.unplaced:
        print_warning(
            f"{book} no longer contains the text of the following corrections. They are kept in "
            f"{file.back_up()}:"
        )
    for line in resumed.unplaced:
        print_note(f"  {line}")
    # If the review is newer than the book, the differences are just the review's corrections.
    if resumed.overruled and book.stat().st_mtime > file.path.stat().st_mtime:
        print_warning(
            f"{book} and the review disagree in the following places. The review's version is used:"
        )
        for line in resumed.overruled:
            print_note(f"  {line}")
    return resumed.records


def _find_columns(book: Path, format: str | None, records: list[Record]) -> list[str]:
    """The user's own columns, if the input is a table of texts."""
    is_table = (format or format_by_suffix(book, INPUT_FORMATS)) in (
        *options.TABLE_FORMATS,
        "tsv",
        "jsonl",
    )
    return list({key: None for record in records for key in record.meta if is_table})


def review(
    book: Annotated[Path, typer.Argument(metavar="INPUT", help="A file in any input format.")],
    output: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            metavar="FILE",
            help="Save the corrections in this JSON Lines file. The default is "
            f"NAME{REVIEW_SUFFIX} next to the input. If the file exists, that review is "
            "continued.",
        ),
    ] = None,
    port: Annotated[
        int,
        typer.Option(
            "--port",
            metavar="N",
            min=0,
            max=65535,
            help="The port of the local server. 0 picks a free port.",
        ),
    ] = 0,
    no_browser: Annotated[
        bool,
        typer.Option("--no-browser", help="Print the link to the page without opening a browser."),
    ] = False,
    engine: options.EngineOption = options.DEFAULT_ENGINE,
    llm: options.LlmOption = None,
    llm_url: options.LlmUrlOption = None,
    cast: options.CastOption = None,
    input_format: options.FromOption = None,
    encoding: options.EncodingOption = None,
    text_column: options.TextColumnOption = None,
    split: options.SplitOption = None,
    force: Annotated[
        bool,
        typer.Option(
            "--force", help="Overwrite the output file if it is not a review of this text."
        ),
    ] = False,
) -> None:
    """Correct a text's stretches and characters in the browser."""
    from spacy_stwr.review.server import listen, start_server
    from spacy_stwr.review.session import Session

    path = _find_output(book, output)
    reading = ReadOptions(input_format, encoding, text_column, split)
    records = list(read_records(book, reading))
    with open_review_file(path) as file, listen(port) as listener:
        try:
            saved = _resume_review(file, book, records, engine) if path.exists() else None
        except (InputError, OutputError):
            if not force:
                raise
            saved = None
        if saved and cast:
            print_warning(
                f"{cast}: not used, because {path} already has a cast. You can edit that cast on "
                "the review page."
            )
        if selection := records[0].provenance.get(SELECTION):
            print_warning(
                f"{book}: this result was filtered with {selection}, so some stretches are missing."
            )
        given = None if saved else options.read_cast(cast)
        annotator = Annotator(
            engine, (), Stretches.WHERE_MISSING, Characters.WHERE_MISSING, given, llm
        )
        columns = _find_columns(book, input_format, records)
        assist = load_built_in(engine).make_assistant
        session = Session(annotator.run_with_progress(saved or records), file, assist, columns)
        server, link = start_server(session, listener)
        print_note(f"Every edit is saved in {path}. Press Ctrl-C to stop. The page is at")
        print(link, flush=True)
        if not no_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        # Otherwise a garbage collection would scan the whole book in the middle of an edit.
        gc.freeze()
        with suppress(KeyboardInterrupt):
            server.serve_forever()
