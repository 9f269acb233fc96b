"""The `cast` command."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from spacy_stwr.analysis.groups import Key, in_order, name_group
from spacy_stwr.analysis.speakers import (
    TRAITS,
    SectionCount,
    Speakers,
    count_by_character,
    count_by_traits,
    list_speakers,
)
from spacy_stwr.cli import options
from spacy_stwr.cli.batch.annotator import Annotator, Characters, Stretches
from spacy_stwr.cli.batch.corpus import Corpus, Document, NameList
from spacy_stwr.cli.batch.runner import Runner
from spacy_stwr.cli.console import print_note
from spacy_stwr.cli.counting.breakdown import Breakdown
from spacy_stwr.cli.counting.job import Counted, Job, Row, choose_counted, name_documents
from spacy_stwr.cli.counting.speech_files import batches_with_texts
from spacy_stwr.cli.counting.terminal import print_rows
from spacy_stwr.cli.options import UsageError
from spacy_stwr.formats import ReadOptions
from spacy_stwr.formats.protection import note_cast_table
from spacy_stwr.formats.tables.cast_file import CHARACTER_COLUMNS, character_cells

_COUNTS = ("utterances", "words", "share")
_GROUP_COUNTS = ("documents", "characters", *_COUNTS)
_ONE_BOOK = "--plot with --by can draw only one document. Give a single document as the input."


def _share(words: int, total: int) -> float:
    return round(words / max(total, 1), 4)


def _print_cast(columns: Sequence[str], rows: Iterable[Row]) -> None:
    """Print only the characters who speak. In a novel, the others would fill the screen."""
    shown = [name for name in columns if name not in ("id", "names", "descriptions")]
    print_rows(shown, (row for row in rows if row["utterances"]))


def _count_characters(job: Job, counted: Counted, texts: Path | None, kind: str | None) -> None:
    first: list[Document[list[SectionCount]]] = []
    words: Counter[str] = Counter()
    sizes: Counter[str] = Counter()

    def rows(documents: Iterator[Document[list[SectionCount]]]) -> Iterator[Row]:
        for document in documents:
            if first and kind and job.plot:
                raise UsageError(_ONE_BOOK)
            first[:] = first or [document]
            sizes.update(documents=1, words=sum(section.words for section in document.value))
            for section in document.value:
                for count in section.characters:
                    if job.plot:
                        words[count.character.name] += count.words
                    counts = (count.utterances, count.words, _share(count.words, section.words))
                    row = {"document": document.id, "section": section.section}
                    row |= character_cells(count.character)
                    yield row | dict(zip(_COUNTS, counts, strict=True))

    columns = ["document", *["section"] * bool(kind), *CHARACTER_COLUMNS, *_COUNTS]
    for path, documents in batches_with_texts(
        job, counted, texts, partial(count_by_character, kind=kind)
    ):
        job.write_rows(columns, rows(documents), path, _print_cast)
        if path:
            note_cast_table(path)
    if job.plot and first:
        from spacy_stwr.analysis.plots.cast import draw_speakers, draw_speakers_by_section

        title = name_documents(first[0], sizes["documents"])
        if kind:
            job.write_plot(
                partial(draw_speakers_by_section, first[0].value, kind, title, **counted)
            )
        else:
            shares = [(name, _share(n, sizes["words"])) for name, n in words.most_common() if n]
            job.write_plot(partial(draw_speakers, shares, title, **counted))


def _complete_surnames(documents: list[Document[Speakers]]) -> Iterator[Document[Speakers]]:
    from spacy_stwr.analysis.surnames import Surnames

    speakers = [character for document in documents for character in document.value.cast]
    surnames = Surnames(speakers, (c for document in documents for c in document.value.silent))
    joined = set()
    for document in documents:
        old, silent, _ = document.value
        new = [replace(c, name=surnames.complete(c, old + silent)) for c in old]
        joined |= {f"{a.name} → {b.name}" for a, b in zip(old, new, strict=True) if a != b}
        yield document._replace(value=document.value._replace(cast=new))
    if joined:
        print_note(f"Joined by surname: {NameList(sorted(joined), most=30)}.")


def _count_groups(job: Job, counted: Counted, texts: Path | None, breakdown: Breakdown) -> None:
    for path, documents in batches_with_texts(job, counted, texts, list_speakers):
        if {"name", "character"} & {*breakdown.traits}:
            documents = _complete_surnames(list(documents))
        totals: Counter[Key] = Counter()
        found: dict[tuple[Key, Key], Counter[str]] = defaultdict(Counter)
        for document in documents:
            words, kinds = count_by_traits(document.value, breakdown.traits)
            totals[outer := breakdown.key(document)] += words
            for inner, counts in kinds.items():
                found[outer, inner].update(counts, documents=1)
        breakdown.report()
        order = sorted(found, key=lambda key: (in_order(key[0]), -found[key]["words"], key[1]))
        shares = {key: _share(found[key]["words"], totals[key[0]]) for key in order}
        rows = (
            dict(zip(breakdown.columns, key[0] + key[1], strict=True), **found[key], share=share)
            for key, share in shares.items()
        )
        job.write_rows([*breakdown.columns, *_GROUP_COUNTS], rows, path, meta=breakdown.meta)
        if job.plot:
            from spacy_stwr.analysis.plots.cast import draw_speakers

            bars = [(name_group(key[0] + key[1]), share) for key, share in shares.items()]
            job.write_plot(partial(draw_speakers, bars, ", ".join(breakdown.columns), **counted))


def cast(
    inputs: options.InputsArgument,
    output: options.TableOption = "-",
    to: options.TableFormatOption = None,
    by: options.ByOption = "document",
    plot: Annotated[
        Path | None,
        typer.Option(
            "--plot",
            metavar="FILE",
            help="Also plot how much each character speaks, as a .png, .svg or .pdf file.",
        ),
    ] = None,
    texts: Annotated[
        Path | None,
        typer.Option(
            "--texts",
            metavar="FOLDER",
            help="Also write one text file per character to this folder, with what they say.",
        ),
    ] = None,
    cast_file: options.CastOption = None,
    types: options.CountedTypeOption = None,
    media: options.MediumOption = None,
    metadata: options.MetadataOption = None,
    group: Annotated[
        list[str] | None,
        typer.Option(
            "--group",
            metavar="COLUMN",
            help="Add up the documents by the character's name or gender, or by a metadata "
            "column. Can be repeated.",
        ),
    ] = None,
    engine: options.EngineOption = options.DEFAULT_ENGINE,
    llm: options.LlmOption = None,
    llm_url: options.LlmUrlOption = None,
    threshold: options.ThresholdOption = None,
    input_format: options.FromOption = None,
    encoding: options.EncodingOption = None,
    text_column: options.TextColumnOption = None,
    split: options.SplitOption = None,
    jobs: options.JobsOption = 1,
    scheduler: options.SchedulerOption = None,
    force: options.ForceOption = False,
) -> None:
    """List the characters and how much each of them speaks.

    You can correct the table in a spreadsheet and pass it back with --cast.
    """
    kind, thresholds = options.section_kind(by, group), options.pair_thresholds(threshold)
    given = options.read_cast(cast_file)
    annotator = Annotator(
        engine, thresholds, Stretches.WHERE_MISSING, Characters.WHERE_MISSING, given, llm
    )
    reading = ReadOptions(input_format, encoding, text_column, split)
    runner = Runner(annotator, reading, jobs, scheduler)
    breakdown = Breakdown(group or (), taken=_GROUP_COUNTS, trait_names=TRAITS)
    corpus = Corpus(runner, options.read_metadata(metadata), groups=breakdown.groups, force=force)
    job = Job("cast", corpus, inputs, output, to=to, plot=plot, is_summary=bool(group))
    if kind and plot and len(job.sources) > 1:
        raise UsageError(_ONE_BOOK)
    if group:
        _count_groups(job, choose_counted(types, media), texts, breakdown)
    else:
        _count_characters(job, choose_counted(types, media), texts, kind)
    job.end()
