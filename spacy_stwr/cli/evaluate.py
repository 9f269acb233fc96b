"""The `evaluate` command."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated, Any

import typer
from spacy.language import Language
from spacy.tokens import Doc

from spacy_stwr.cli import llm_notice
from spacy_stwr.cli.console import progress_bar
from spacy_stwr.cli.options import (
    DEFAULT_ENGINE,
    EncodingOption,
    EngineOption,
    FromOption,
    LlmOption,
    LlmUrlOption,
    SplitOption,
    ThresholdOption,
    parse_thresholds,
)
from spacy_stwr.corrections.manual import without_corrections
from spacy_stwr.errors import InputError
from spacy_stwr.evaluation.characters import CharacterComparison, CharacterScores
from spacy_stwr.evaluation.comparison import Comparison
from spacy_stwr.evaluation.mistakes import KINDS, Mistake, find_mistakes
from spacy_stwr.evaluation.report import describe, format_report, make_report
from spacy_stwr.evaluation.segments import SegmentScorer
from spacy_stwr.formats import ReadOptions
from spacy_stwr.formats.display.controls import printable
from spacy_stwr.loading import load
from spacy_stwr.records import get_stretches, to_doc, to_record
from spacy_stwr.schema import CHARACTERS, Record
from spacy_stwr.training.gold import choose_gold, read_labelled

GoldArgument = Annotated[
    list[Path],
    typer.Argument(
        metavar="GOLD...", help="Files with the correct labels, or folders of such files."
    ),
]


def read_all_gold(paths: Sequence[Path], options: ReadOptions) -> list[Record]:
    return choose_gold(read_labelled(paths, options))


def with_progress(records: Sequence[Record], description: str) -> Iterator[Record]:
    done, total = 0, sum(len(record.text) for record in records)
    with progress_bar(description) as show:
        for record in records:
            yield record
            show(done := done + len(record.text), total)


def _annotate(record: Record, nlp: Language, *, with_cast: bool) -> Doc:
    """Annotate the text without its gold labels. With `with_cast`, the gold cast is given."""
    cast = [replace(c, manual=True) for c in record.cast or ()] if with_cast else None
    return nlp(to_doc(replace(without_corrections(record), cast=cast), nlp))


def _has_characters(record: Record) -> bool:
    return bool(record.cast) and CHARACTERS in record.annotated


def _format_mistakes(mistakes: Sequence[Mistake]) -> str:
    lines = ["Errors. ⟦…⟧ is gold, ⟨…⟩ is predicted."]
    for kind in KINDS:
        own = [mistake for mistake in mistakes if mistake.kind == kind]
        lines += ["", f"{kind} ({len(own)})"]
        lines += [f"{m.document}:{m.start_char}\t{m.type}\t{m.passage}" for m in own]
    return "\n".join(lines)


def evaluate(
    gold: GoldArgument,
    engine: EngineOption = DEFAULT_ENGINE,
    llm: LlmOption = None,
    llm_url: LlmUrlOption = None,
    threshold: ThresholdOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
    errors: Annotated[
        bool, typer.Option("--errors", help="Also list every error in its context.")
    ] = False,
    gold_cast: Annotated[
        bool, typer.Option("--gold-cast", help="Give the engine the correct cast of each text.")
    ] = False,
    characters: Annotated[
        bool,
        typer.Option(
            "--characters", help="Find the characters even if the labelled texts have none."
        ),
    ] = False,
    from_format: FromOption = None,
    encoding: EncodingOption = None,
    split: SplitOption = None,
) -> None:
    """Measure the accuracy of an engine on labelled texts."""
    thresholds = parse_thresholds(threshold)
    records = read_all_gold(gold, ReadOptions(format=from_format, encoding=encoding, split=split))
    if gold_cast and not any(record.cast for record in records):
        raise InputError(
            f"{', '.join(map(str, gold))}: --gold-cast needs gold with a cast, but none of these "
            "texts has one."
        )
    characters = characters or any(map(_has_characters, records))
    nlp = load(
        engine, thresholds=thresholds, characters=characters, llm=llm if characters else None
    )
    llm_notice.print_notice(
        engine, llm, (lambda: [len(r.text) for r in records]) if characters else None
    )
    documents, by_segment, by_character = [], SegmentScorer(), CharacterScores()
    for record in with_progress(records, "Evaluating"):
        with llm_notice.suppress_notice(bool(llm)):
            doc = _annotate(record, nlp, with_cast=gold_cast)
        documents.append((Comparison(record), get_stretches(doc) or []))
        by_segment.add(record, doc)
        if _has_characters(record):
            by_character.add(CharacterComparison(record, to_record(doc)))
    report: dict[str, Any] = {
        "engine": engine,
        **({"llm": llm} if llm else {}),
        **make_report(documents),
    }
    report["scores"] |= {name: describe(found) for name, found in by_segment.tallies.items()}
    if by_character.counts:
        report[CHARACTERS] = by_character.describe()
    mistakes = [m for pair in documents for m in find_mistakes(*pair)] if errors else []
    if as_json:
        listed = {"errors": [asdict(mistake) for mistake in mistakes]} if errors else {}
        print(json.dumps(report | listed, ensure_ascii=False, indent=2))
    else:
        print(
            printable("\n\n".join([format_report(report), *[_format_mistakes(mistakes)] * errors]))
        )
