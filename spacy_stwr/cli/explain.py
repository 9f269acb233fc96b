"""The `explain` command."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from textwrap import shorten
from typing import Annotated, Any

import typer
from spacy.language import Language

from spacy_stwr import explanations
from spacy_stwr.cli import llm_notice, options
from spacy_stwr.cli.batch.sources import find_sources
from spacy_stwr.cli.batch.tasks import File
from spacy_stwr.cli.console import print_error
from spacy_stwr.errors import InputError
from spacy_stwr.formats import ReadOptions
from spacy_stwr.formats.display.controls import printable
from spacy_stwr.formats.jsonl.lines import encode_json
from spacy_stwr.loading import load
from spacy_stwr.records import to_doc
from spacy_stwr.schema import SPANS_KEY, TYPES, Record

Explained = dict[str, Any]


def _explain_stretches(record: Record, nlp: Language, top: int | None) -> Iterator[Explained]:
    doc = nlp(to_doc(replace(record, stretches=None), nlp))
    for span in doc.spans[SPANS_KEY]:
        yield {
            "document": record.id,
            "start_char": span.start_char,
            "end_char": span.end_char,
            "type": span.label_,
            "score": span._.stwr_score,
            "text": span.text,
            "reasons": [
                {"feature": feature, "value": round(value, 4), "weight": round(weight, 4)}
                for feature, value, weight in explanations.explain(span, nlp, top=top)
            ],
        }


def _summarize(stretches: Iterable[Explained], top: int) -> Iterator[Explained]:
    """For each type, the features with the highest mean weight in its stretches."""
    counts: Counter[str] = Counter()
    weights: dict[str, Counter[str]] = {name: Counter() for name in TYPES}
    for stretch in stretches:
        counts[stretch["type"]] += 1
        weights[stretch["type"]].update({r["feature"]: r["weight"] for r in stretch["reasons"]})
    for name in filter(counts.get, TYPES):
        best = weights[name].most_common(top)
        reasons = [{"feature": f, "weight": round(weight / counts[name], 4)} for f, weight in best]
        yield {"type": name, "stretches": counts[name], "reasons": reasons}


def _format(found: Explained) -> str:
    if "text" in found:
        place = f"{found['document']}:{found['start_char']}"
        title = f"{place}  {found['type']} {found['score']:.2f}  {shorten(found['text'], 200)}"
    else:
        title = f"{found['type']}: {found['stretches']} stretches"
    lines = [
        f"  {r['weight']:+.3f}  {r['feature']}" + (f" = {r['value']:.3g}" if "value" in r else "")
        for r in found["reasons"]
    ]
    return "\n".join([title, *lines])


def explain(
    inputs: options.InputsArgument,
    engine: options.EngineOption = "features",
    llm: options.LlmOption = None,
    llm_url: options.LlmUrlOption = None,
    top: Annotated[int, typer.Option(min=1, help="The number of features to show.")] = 5,
    summary: Annotated[
        bool,
        typer.Option(
            "--summary",
            help="Show the most important features of each type, instead of each stretch.",
        ),
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON Lines.")] = False,
    threshold: options.ThresholdOption = None,
    input_format: options.FromOption = None,
    encoding: options.EncodingOption = None,
    text_column: options.TextColumnOption = None,
    split: options.SplitOption = None,
) -> None:
    """Show which features were most important for each stretch."""
    sources, reading = (
        find_sources(inputs, input_format, text_column),
        ReadOptions(input_format, encoding, text_column, split),
    )
    llm_notice.print_notice(engine, llm, None)
    nlp = load(engine, thresholds=options.parse_thresholds(threshold), characters=False)
    explanations.find_explainer(nlp)
    failed = []

    def explain_all() -> Iterator[Explained]:
        for source in sources:
            try:
                for record in File(source.name, source.read(), reading, None).read():
                    yield from _explain_stretches(record, nlp, None if summary else top)
            except InputError as error:
                print_error(str(error))
                failed.append(source)

    for found in _summarize(explain_all(), top) if summary else explain_all():
        print(encode_json(found).decode() if as_json else printable(_format(found)))
    if failed:
        raise typer.Exit(1)
