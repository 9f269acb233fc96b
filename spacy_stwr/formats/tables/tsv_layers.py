"""The column that says which layers were labelled, where the others would claim too many."""

from collections.abc import Iterator
from itertools import groupby

import numpy

from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.formats.tables.tsv_labels import NONE, STACKED_LAYERS, Row
from spacy_stwr.schema import DEFAULT_LAYERS, Extent, Record

ANNOTATED = "stwr_annotated"


def _layers(record: Record) -> list[str]:
    layers = () if record.stretches is None else record.annotated
    return [layer for layer in STACKED_LAYERS if layer in layers]


def is_partial(record: Record) -> bool:
    """Whether a layer that TSV can hold, or a part of the text, has not been labelled."""
    return len(_layers(record)) < len(STACKED_LAYERS) or record.checked is not None


def layer_cells(record: Record, tokens: list[Extent]) -> Iterator[str]:
    """For each token, the layers that were labelled there."""
    is_checked = numpy.full(len(record.text), record.checked is None)
    for start, end in record.checked or ():
        is_checked[start:end] = True
    cell = "|".join(_layers(record)) or NONE
    return (cell if is_checked[start] else NONE for start, _ in tokens)


def read_layers(record: Record, rows: list[Row], file: InputFile) -> None:
    """Set a record's `annotated` and `checked` from the column. An empty cell means all layers."""
    layers, checked, is_whole = set(STACKED_LAYERS), [], True
    for cell, group in groupby(rows, key=lambda row: row.cells[ANNOTATED]):
        run = list(group)
        if cell == NONE:
            is_whole = False
            continue
        named = set(cell.split("|") if cell else STACKED_LAYERS)
        if unknown := sorted(named - set(STACKED_LAYERS)):
            known = ", ".join(STACKED_LAYERS)
            raise file.error(f"{unknown[0]!r} in column {ANNOTATED!r} is not {known}.", run[0].line)
        layers &= named
        checked.append((run[0].extent[0], run[-1].extent[1]))
    if checked or record.stretches:
        record.annotated = tuple(layer for layer in STACKED_LAYERS if layer in layers)
        record.checked = None if is_whole else checked
    else:
        record.stretches, record.annotated = None, DEFAULT_LAYERS
