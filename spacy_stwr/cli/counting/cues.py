"""The `cues` command."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated

import typer

from spacy_stwr.analysis.cues import Cue, count_cues
from spacy_stwr.analysis.groups import Key, in_order
from spacy_stwr.analysis.selection import Selection
from spacy_stwr.analysis.speakers import TRAITS
from spacy_stwr.cli import options
from spacy_stwr.cli.batch.annotator import Annotator, Characters, Stretches
from spacy_stwr.cli.batch.corpus import Corpus, Document
from spacy_stwr.cli.batch.runner import Runner
from spacy_stwr.cli.counting.breakdown import DOCUMENT, Breakdown
from spacy_stwr.cli.counting.job import Job, Row
from spacy_stwr.cli.options import UsageError
from spacy_stwr.formats import ReadOptions

_COLUMNS = (*Cue._fields, "count", "per_10000_words", "share")

Counts = dict[Key, Counter[Cue]]


def _rows(columns: Sequence[str], outer: Key, words: int, counts: Counts) -> Iterator[Row]:
    """Yield the rows, sorted by the character's number of cues and then by the cue's count."""
    for inner, cues in sorted(counts.items(), key=lambda item: (-item[1].total(), item[0])):
        total = cues.total()
        for cue, count in sorted(cues.items(), key=lambda item: (-item[1], item[0])):
            rates = round(10_000 * count / max(words, 1), 2), round(count / total, 4)
            yield dict(zip(columns, (*outer, *inner, *cue, count, *rates), strict=True))


def _count(breakdown: Breakdown, documents: Iterator[Document]) -> Iterator[Row]:
    columns = [*breakdown.columns, *_COLUMNS]
    words: Counter[Key] = Counter()
    found: dict[Key, Counts] = defaultdict(lambda: defaultdict(Counter))
    for document in documents:
        outer, (size, counts) = breakdown.key(document), document.value
        if DOCUMENT in breakdown.names:
            yield from _rows(columns, outer, size, counts)
            continue
        words[outer] += size
        for inner, cues in counts.items():
            found[outer][inner].update(cues)
    breakdown.report()
    for outer in sorted(found, key=in_order):
        yield from _rows(columns, outer, words[outer], found[outer])


def cues(
    inputs: options.InputsArgument,
    output: options.TableOption = "-",
    to: options.TableFormatOption = None,
    metadata: options.MetadataOption = None,
    group: Annotated[
        list[str] | None,
        typer.Option(
            "--group",
            metavar="COLUMN",
            help="Add up the documents by character, by the character's gender, or by a "
            "metadata column. Can be repeated.",
        ),
    ] = None,
    total: Annotated[bool, typer.Option("--total", help="Add up all documents.")] = False,
    types: options.TypeOption = None,
    media: options.MediumOption = None,
    level: options.LevelOption = None,
    cast_file: options.CastOption = None,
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
    """Count the words that introduce speech, thought and writing, such as "sagen".

    Each word is counted under its dictionary form (lemma).
    """
    if total and group:
        raise UsageError("Use either --total or --group, not both.")
    table, given = options.read_metadata(metadata), options.read_cast(cast_file)
    trait_names = [name for name in TRAITS if not (table and table.table.find_column(name))]
    breakdown = Breakdown(
        group or [DOCUMENT] * (not total), taken=_COLUMNS, trait_names=trait_names
    )
    characters = Characters.WHERE_MISSING if breakdown.traits or given else Characters.NEVER
    annotator = Annotator(
        engine, options.pair_thresholds(threshold), Stretches.WHERE_MISSING, characters, given, llm
    )
    reading = ReadOptions(input_format, encoding, text_column, split)
    runner = Runner(annotator, reading, jobs, scheduler)
    corpus = Corpus(runner, table, groups=breakdown.groups, force=force)
    job = Job("cues", corpus, inputs, output, to=to, is_summary=DOCUMENT not in breakdown.names)
    selection = Selection(tuple(types or ()), tuple(level or ()), media=tuple(media or ()))
    for path, documents in job.batches(
        partial(count_cues, selection, breakdown.traits), selection.types
    ):
        rows = _count(breakdown, documents)
        job.write_rows([*breakdown.columns, *_COLUMNS], rows, path, meta=breakdown.meta)
    job.end()
