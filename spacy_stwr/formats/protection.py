"""Refuse to overwrite a file that contains manual work, unless the new result keeps all of it."""

import hashlib
import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from spacy_stwr.corrections.alignment import move_record, pair_versions
from spacy_stwr.corrections.comparing import find_losses
from spacy_stwr.corrections.manual import has_corrections, is_predicted, is_reviewed
from spacy_stwr.corrections.merging import list_corrected
from spacy_stwr.environment import find_cache
from spacy_stwr.errors import InputError, OutputError
from spacy_stwr.formats.inputs import InputFile, ReadOptions
from spacy_stwr.formats.reading import find_annotated_format, read_bytes, read_data, read_records
from spacy_stwr.formats.registry import ANNOTATED_FORMATS, is_workbook
from spacy_stwr.formats.tables.cast_file import is_cast_table
from spacy_stwr.formats.tables.workbook_reader import list_sheets
from spacy_stwr.formats.tei.editions import Edition
from spacy_stwr.formats.writing import write_stream
from spacy_stwr.schema import ATTRIBUTIONS, SPAN, Record

_CORRECTION_MARKERS = re.compile(
    rb'"(?:manual|checked|deleted)"|[#.]manual|<said(?![^>]*resp="spacy-stwr)'
)
_HEAD_BYTES = 2000
_UTF8 = ReadOptions("tei", "utf-8")

Test = Callable[[Record], bool]
Lister = Callable[[], list[Record]]


def _find_checksum_file(table: bytes) -> Path:
    return find_cache() / "casts" / hashlib.sha256(table).hexdigest()


def note_cast_table(path: Path) -> None:
    """Store the checksum of a cast table that we wrote, to detect later edits.

    If the cache cannot be written, the table is later protected as if it had been edited.
    """
    with suppress(OSError):
        if path.is_file():
            checksum_file = _find_checksum_file(path.read_bytes())
            checksum_file.parent.mkdir(parents=True, exist_ok=True)
            checksum_file.touch()


def _with_gold_marked(record: Record) -> Record:
    """Mark gold stretches as manual. No model found them, but they do not have that flag."""
    if is_predicted(record) or is_reviewed(record) or not record.stretches:
        return record
    marked = [replace(s, manual=(SPAN, *s.manual)) for s in record.stretches]
    return replace(record, stretches=marked)


def _without_markup_of(edition: Edition, old: list[Record]) -> Iterator[Record]:
    """The records without what they have from the user's own elements."""
    for record, bare in zip(old, read_bytes(edition.source, "edition.xml", _UTF8), strict=True):
        if not is_reviewed(record):
            own, persons = {*bare.places}, {character.id for character in bare.cast or ()}
            corrected = list_corrected(record, bare.source.get(ATTRIBUTIONS, []))
            cast = [replace(c, manual=c.manual and c.id not in persons) for c in record.cast or ()]
            record = replace(
                record, stretches=[s for s in corrected if s.place not in own], cast=cast
            )
        yield record


def _compare_tei(
    old: list[Record], list_new: Lister, format: str, has_new_cast: Test
) -> Iterator[str]:
    """A later edition may replace a copy of an edition, but edits to the copy are protected."""
    edition = Edition(old[0].source["tei"])
    if not (edition.is_unedited and edition.is_converted):
        new = list_new() if format == "tei" else []
        sources = [Edition(record.source["tei"]).source for record in new if "tei" in record.source]
        if edition.is_unedited and sources and pair_versions(old, new):
            old = list(_without_markup_of(edition, old))
        elif edition.source not in sources:
            yield "a TEI edition" if edition.is_unedited else "TEI that may have been edited"
    yield from _compare(old, list_new, has_new_cast)


def _compare(old: list[Record], list_new: Lister, has_new_cast: Test) -> Iterator[str]:
    if not any(map(has_corrections, old)):
        return
    pairs = pair_versions(old, new := list_new())
    for number, record in enumerate(old):
        if has_corrections(record):
            other = new[pairs[number]] if number in pairs else Record(record.id, record.text)
            moved, unplaced, _ = move_record(record, other.text)
            yield from unplaced
            replaces_cast = number in pairs and has_new_cast(other) and not is_reviewed(record)
            yield from find_losses(moved, _with_gold_marked(other), has_new_cast=replaces_cast)


def _as_stored(records: list[Record], format: str) -> list[Record]:
    """The records as they would be read back from a file in this format."""
    if format != "tsv" or not records:
        return records if format in ANNOTATED_FORMATS else []
    write_stream(records, stream := io.BytesIO(), format)
    return list(read_bytes(stream.getvalue(), "result.tsv"))


def _list_further_sheets(path: Path) -> list[str]:
    """We write only one sheet, so the user has added any others."""
    with suppress(InputError):
        if is_workbook(path):
            return list_sheets(InputFile(str(path), read_data(path), ReadOptions()))[1:]
    return []


def _find_loss(
    path: Path, format: str, list_new: Callable[[], Iterable[Record]], has_new_cast: Test
) -> str | None:
    with path.open("rb") as stream:
        own = find_annotated_format(path, stream.read(_HEAD_BYTES))
    if not own:
        if sheets := _list_further_sheets(path):
            return f"the sheet {sheets[0]!r}"
        is_edited = is_cast_table(path) and not _find_checksum_file(path.read_bytes()).exists()
        return "a cast that may have been edited" if is_edited else None
    try:
        old = list(map(_with_gold_marked, read_records(path, ReadOptions(own))))
    except InputError:  # It is damaged, or too large to read.
        with path.open("rb") as lines:
            return (
                "corrections that cannot be read"
                if any(map(_CORRECTION_MARKERS.search, lines))
                else None
            )
    stored = cache(lambda: _as_stored(list(list_new()), format))
    if own == "tei":
        return next(_compare_tei(old, stored, format, has_new_cast), None)
    return next(_compare(old, stored, has_new_cast), None)


def check_replaceable(
    path: Path,
    format: str = "",
    list_new: Callable[[], Iterable[Record]] = list,
    *,
    has_new_cast: Test = lambda record: False,
    force_option: str = "--force",
) -> None:
    """Raise an OutputError if overwriting `path` would lose manual work.

    `list_new` returns the records that will be written in `format`, as far as they are known before
    annotation. It is called only if the file contains manual work. `has_new_cast` says whether the
    user gives a record's cast in this call, and so may have changed it on purpose.
    """
    if not path.is_file():
        return
    with warnings.catch_warnings(action="ignore"):
        loss = _find_loss(path, format, list_new, has_new_cast)
    if loss:
        raise OutputError(
            f"{path}: the file was not overwritten, because it contains manual work that would be "
            f"lost, such as {loss}. Write to another file, or overwrite it with {force_option}."
        )
