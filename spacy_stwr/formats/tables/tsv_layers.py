"""The column that says which layers were labelled, and whether that is gold."""

from collections.abc import Iterator
from itertools import groupby

import numpy

from spacy_stwr.corrections.manual import is_predicted, is_reviewed
from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.formats.tables.tsv_labels import MANUAL, NONE, STACKED, STACKED_LAYERS, Row
from spacy_stwr.schema import DEFAULT_LAYERS, SELECTION, SPAN, Extent, Record

ANNOTATED = "stwr_annotated"
# The provenance of predicted columns, which do not say who made them.
FROM_TSV = {"weights": "unknown (TSV)"}
# Beside the layers, a cell may say that they are a model's, and that a person has checked them.
_PREDICTED, _CHECKED = "predicted", "checked"
_NOTES = (_PREDICTED, _CHECKED, SELECTION)


def _layers(record: Record) -> list[str]:
    layers = () if record.stretches is None else record.annotated
    return [layer for layer in STACKED_LAYERS if layer in layers]


def _notes(record: Record) -> list[str]:
    notes = [_CHECKED if is_reviewed(record) else _PREDICTED] * is_predicted(record)
    return notes + [SELECTION] * (SELECTION in record.provenance)


def is_from_tsv(record: Record) -> bool:
    """Whether a record was annotated before it went through TSV, and lost its paragraphs there."""
    is_read = "tsv" in record.source and record.stretches is not None
    return is_read or record.provenance.get("weights") == FROM_TSV["weights"]


def needs_column(record: Record) -> bool:
    """Without it, our columns read as a model's result for all layers of the whole text."""
    return len(_layers(record)) < len(STACKED_LAYERS) or _notes(record) != [_PREDICTED]


def is_corrected(rows: list[Row]) -> bool:
    """Whether our columns come from a review, and so are newer than any gold beside them."""
    cells = {(row.cells.get(STACKED, ""), row.cells.get(ANNOTATED, "")) for row in rows}
    return any(
        f".{MANUAL[SPAN]}" in entries or layers == NONE or _CHECKED in layers
        for entries, layers in cells
    )


def layer_cells(record: Record, tokens: list[Extent]) -> Iterator[str]:
    """For each token, the layers that were labelled there."""
    is_checked = numpy.full(len(record.text), record.checked is None)
    for start, end in record.checked or ():
        is_checked[start:end] = True
    cell = "|".join(_layers(record) + _notes(record)) or NONE
    return (cell if is_checked[start] else NONE for start, _ in tokens)


def read_layers(record: Record, rows: list[Row], file: InputFile) -> None:
    """Set a record's layers, ranges and provenance from the column. An empty cell is all layers."""
    layers, checked, is_whole, notes = set(STACKED_LAYERS), [], True, set[str]()
    for cell, group in groupby(rows, key=lambda row: row.cells[ANNOTATED]):
        run = list(group)
        if cell == NONE:
            is_whole = False
            continue
        named = set(cell.split("|") if cell else STACKED_LAYERS)
        if unknown := sorted(named - {*STACKED_LAYERS, *_NOTES}):
            known = ", ".join(STACKED_LAYERS)
            raise file.error(
                f"{unknown[0]!r} in column {ANNOTATED!r} is not a layer. Use any of {known}.",
                run[0].line,
            )
        layers &= named
        notes |= named
        checked.append((run[0].extent[0], run[-1].extent[1]))
    if checked or record.stretches:
        record.annotated = tuple(layer for layer in STACKED_LAYERS if layer in layers)
        record.checked = None if is_whole and _CHECKED not in notes else checked
        record.provenance = dict(FROM_TSV if notes & {_PREDICTED, _CHECKED} or not checked else {})
        if SELECTION in notes:
            record.provenance[SELECTION] = "--type, --level or --character"
    else:
        record.stretches, record.annotated, record.provenance = None, DEFAULT_LAYERS, {}
