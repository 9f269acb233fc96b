"""JSON Lines: one document per line."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.formats.jsonl.objects import from_json, to_json
from spacy_stwr.schema import Record

_CONTENT = re.compile(r"[^\s\ufeff]")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
# Characters that are unusual in German print are escaped, because some programs break a line at
# U+2028 and some guess the encoding.
_UNUSUAL = re.compile("[^ -~ÄÖÜäöüßàâçéèêëîôſ»«›‹„“”‚‘’–—…]+")
# pandas writes NaN for an empty cell.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)


def _values(file: InputFile) -> Iterator[tuple[int, Any]]:
    """Each JSON value with the line on which it starts. A value may run over several lines."""
    text = file.decode()
    line, counted, end = 1, 0, 0
    while found := _CONTENT.search(text, end):
        start = found.start()
        line, counted = line + text.count("\n", counted, start), start
        try:
            value, end = _DECODER.raw_decode(text, start)
            if _SURROGATE.search(text, start, end):
                json.dumps(value, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            raise file.error(
                "a \\u escape encodes only half of a character (a lone surrogate).", line
            ) from None
        except RecursionError:
            raise file.error("the JSON is nested too deeply.", line) from None
        except ValueError as error:
            raise file.error(f"this is not valid JSON: {error}.", line) from None
        for item in value if isinstance(value, list) else [value]:
            yield line, item


def read_jsonl(file: InputFile) -> Iterator[Record]:
    """Yield each object as a record. One without an id is named by the file and its number.

    A text that is null stands for an empty row of a table, and is skipped.
    """
    text_key = file.options.text_column or "text"
    for number, (line, value) in enumerate(_values(file), 1):
        key = text_key if isinstance(value, dict) and text_key in value else "text"
        if isinstance(value, dict) and value.get(key, "") is None and not value.get("spans"):
            continue
        try:
            record = from_json(value, default_id=f"{file.stem}-{number}", text_key=key)
        except ValueError as error:
            raise file.error(str(error), line) from None
        yield record


def encode_json(value: Any) -> bytes:
    """A value as it is written in our files."""
    line = json.dumps(value, ensure_ascii=False, default=str)
    return _UNUSUAL.sub(lambda match: json.dumps(match[0])[1:-1], line).encode()


def write_jsonl(records: Iterable[Record], stream: BinaryIO) -> None:
    for record in records:
        stream.write(encode_json(to_json(record)) + b"\n")
