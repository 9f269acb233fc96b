"""TSV output: one token per row, as the 2020 recognizer writes it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import count
from typing import BinaryIO

from spacy_stwr.formats.corpus_labels import TYPE_NAMES
from spacy_stwr.formats.tables.tsv_labels import MANUAL, NONE, OUTSIDE, PREDICTED, STACKED
from spacy_stwr.formats.tables.tsv_layers import ANNOTATED, layer_cells, needs_column
from spacy_stwr.formats.tables.tsv_reader import (
    DOCUMENT,
    SENTENCE_START,
    TOKEN,
    column_names,
    token_of,
)
from spacy_stwr.formats.tokenizing import find_tokens
from spacy_stwr.german.sentences import find_sentence_starts
from spacy_stwr.german.words import split_words
from spacy_stwr.schema import Extent, Record, Stretch, in_text_order

# The recognizer's columns cannot separate adjacent turns or show nesting, so a column in the
# corpus's own notation follows them.
_COLUMNS = [*(name + PREDICTED for name in TYPE_NAMES.values()), STACKED]
_REPLACED = {*_COLUMNS, ANNOTATED, *(f"{name}_conf" for name in TYPE_NAMES.values())}

# A column is its name and how many before it have the same name.
Column = tuple[str, int]


def _own_columns(record: Record) -> list[Column]:
    names = (
        record.source["tsv"][0].split("\t") if "tsv" in record.source else [TOKEN, SENTENCE_START]
    )
    return [(name, names[:index].count(name)) for index, name in enumerate(names)]


def _own_rows(record: Record) -> list[tuple[list[str], Extent | None]]:
    """The cells that a row has before ours, and its token. The user's rows may have none."""
    if "tsv" not in record.source:
        words = split_words(record.text)
        starts = set(words.starts[find_sentence_starts(words)].tolist()) if len(words) else set()
        return [
            ([record.text[start:end], "yes" if start in starts else "no"], (start, end))
            for start, end in find_tokens(record)
        ]
    header, *table = (line.split("\t") for line in record.source["tsv"])
    columns = column_names(header)
    rows, position = [], 0
    for cells in table:
        length = len(token_of(cells, columns))
        rows.append((cells, (position, position + length) if length else None))
        position += length + bool(length)
    return rows


def _entry(stretch: Stretch, id: int) -> str:
    types = "_".join(TYPE_NAMES[type] for type in stretch.types)
    flags = ["nonfact"] * bool(stretch.nonfactual)
    flags += [flag for name, flag in MANUAL.items() if name in stretch.manual]
    return ".".join([types, "_".join(stretch.media) or NONE, str(id), *flags])


def _labels(stretches: list[Stretch], tokens: list[Extent]) -> Iterator[list[str]]:
    """Our cells for each token."""
    starts, ends = [start for start, _ in tokens], [end for _, end in tokens]
    covering: list[list[tuple[str, str]]] = [[] for _ in tokens]
    spare_ids = count(max((s.utterance or 0 for s in stretches), default=0) + 1)
    reach: dict[int, int] = {}
    for stretch in in_text_order(stretches):
        first, end = bisect_right(ends, stretch.start_char), bisect_left(starts, stretch.end_char)
        id = stretch.utterance
        # Stretches that touch would read back as one if they shared an id.
        if not id or reach.get(id, -1) >= first:
            id = next(spare_ids)
        reach[id] = end
        label = (stretch.type, _entry(stretch, id))
        for labels in covering[first:end]:
            labels.append(label)
    for labels in covering:
        types = {type for type, _ in labels}
        flat = [name if type in types else OUTSIDE for type, name in TYPE_NAMES.items()]
        yield [*flat, "|".join(entry for _, entry in labels) or NONE]


def _names(records: list[Record]) -> Iterator[str]:
    """Each record's id on one line. A repeated id gets a number, to keep the documents apart."""
    ids = [" ".join(record.id.split()) or DOCUMENT for record in records]
    taken = set(ids)
    numbers: dict[str, Iterator[int]] = {}
    for id in ids:
        if id in numbers:
            name = next(name for n in numbers[id] if (name := f"{id}-{n}") not in taken)
            taken.add(name)
        else:
            name, numbers[id] = id, count(2)
        yield name


def _lines(record: Record, name: str, columns: list[Column]) -> Iterator[str]:
    rows, own_columns = _own_rows(record), _own_columns(record)
    tokens = [token for _, token in rows if token]
    labels, layers = _labels(record.stretches or [], tokens), layer_cells(record, tokens)
    id = {column: name for column in columns if column_names([column[0]]) == [DOCUMENT]}
    is_renamed = name != " ".join(record.id.split())
    for cells, token in rows:
        own = dict(zip(own_columns, cells, strict=True))
        named = own | id if is_renamed else id | own
        named[ANNOTATED, 0] = next(layers) if token else ""
        ours = next(labels) if token else [""] * len(_COLUMNS)
        line = "\t".join([*(named.get(column, "") for column in columns), *ours])
        yield f"{line}\n" if "".join(cells) else "\n"


def write_tsv(records: Iterable[Record], stream: BinaryIO) -> None:
    """Write the user's tokens and columns, if they came as TSV, and then ours.

    Several documents get a column `document`. Anything but a model's full result gets the column
    ANNOTATED. The header depends on all records, so they are not streamed.
    """
    records = list(records)
    found = [column for record in records for column in _own_columns(record)] or [(TOKEN, 0)]
    found += [(DOCUMENT, 0)] * (len(records) > 1)
    columns = [column for column in dict.fromkeys(found) if column[0] not in _REPLACED]
    columns += [(ANNOTATED, 0)] * any(map(needs_column, records))
    stream.write(("\t".join([*(name for name, _ in columns), *_COLUMNS]) + "\n").encode())
    for record, name in zip(records, _names(records), strict=True):
        stream.writelines(line.encode() for line in _lines(record, name, columns))
