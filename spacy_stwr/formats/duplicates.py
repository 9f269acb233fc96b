"""Among several files, find the documents for which a review of the same text stands."""

import hashlib
import warnings
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from spacy_stwr.corrections.losses import find_losses
from spacy_stwr.corrections.marks import has_corrections, is_predicted, is_reviewed
from spacy_stwr.corrections.moving import move_record, pair_versions, squeeze
from spacy_stwr.errors import InputError, StwrWarning
from spacy_stwr.formats.inputs import MAX_BYTES, ReadOptions
from spacy_stwr.formats.reading import find_annotated_format, read_data, read_records
from spacy_stwr.formats.registry import ANNOTATED_FORMATS, format_by_suffix
from spacy_stwr.schema import Record

REVIEW_SUFFIX = ".review.jsonl"
_SIGNS = (b'"checked"', b"stwr_annotated", b"\xa7checked")
_USED = "its review {} is used in its place."
_STALE = _USED + " The text has changed since: run `spacy-stwr review` on it again."
_RIVAL = "the later review {} is used in its place, which lacks some of these corrections."


class Superseded(NamedTuple):
    """The numbers of a file's documents to leave out, from 0, and whether that is all of them."""

    numbers: frozenset[int] = frozenset()
    is_whole: bool = False


class _Document(NamedTuple):
    path: Path
    number: int
    record: Record


def _may_hold_review(path: Path) -> bool:
    """A look at the bytes, since most files hold none, and to parse them all would be slow."""
    with suppress(InputError, zlib.error):
        if format_by_suffix(path, ANNOTATED_FORMATS) and path.is_file():
            data = read_data(path)
            if find_annotated_format(path, data) == "spacy":
                data = zlib.decompressobj().decompress(data, MAX_BYTES)
            return any(sign in data for sign in _SIGNS)
    return False


def _read(path: Path, options: ReadOptions) -> list[_Document]:
    """A file that fails here is named when its turn comes. A pipe can be read only once."""
    with suppress(InputError, MemoryError), warnings.catch_warnings(action="ignore"):
        if path.is_file() or path.is_dir():
            return [_Document(path, *pair) for pair in enumerate(read_records(path, options))]
    return []


def _digest(record: Record) -> bytes:
    return hashlib.sha256(squeeze(record.text).encode(errors="replace")).digest()


def _contains(one: _Document, other: _Document) -> bool:
    return not any(find_losses(move_record(other.record, one.record.text).record, one.record))


def _rank(review: _Document) -> tuple[bool, bool, float]:
    """Where they have the same corrections, the file of `review` goes before its exports."""
    path = review.path
    return not path.name.endswith(REVIEW_SUFFIX), path.suffix != ".jsonl", -path.stat().st_mtime


class _Finder:
    def __init__(self, reviews: Iterable[_Document]) -> None:
        self.by_text: dict[bytes, list[_Document]] = {}
        self._by_id: dict[str, list[_Document]] = {}
        for review in reviews:
            self.by_text.setdefault(_digest(review.record), []).append(review)
            self._by_id.setdefault(review.record.id, []).append(review)
        # For each file and number of a document: the review that stands for it, and the message.
        self.found: dict[tuple[Path, int], tuple[Path, str]] = {}

    def compare_reviews(self, *, keep_rivals: bool) -> None:
        """Of two reviews of one text, the fuller one stands, and else the later one."""
        for same in self.by_text.values():
            same.sort(key=_rank)
            for one, other in combinations(same, 2):
                are_corrected = has_corrections(one.record) and has_corrections(other.record)
                if one.path == other.path or one[:2] in self.found or other[:2] in self.found:
                    continue
                if not (are_corrected or one.record.id == other.record.id):
                    continue
                if _contains(one, other):
                    self.found[other[:2]] = one.path, _USED
                elif _contains(other, one):
                    self.found[one[:2]] = other.path, _USED
                elif not keep_rivals:
                    older, later = sorted([one, other], key=lambda d: d.path.stat().st_mtime)
                    self.found[older[:2]] = later.path, _RIVAL
            same[:] = [review for review in same if review[:2] not in self.found]

    def compare_texts(self, documents: Iterable[_Document]) -> None:
        """A review stands for the text with its id, or else for one renamed or changed text."""
        matched: set[tuple[Path, int]] = set()
        renamed, changed = [], []
        for path, number, record in documents:
            same = [r for r in self.by_text.get(_digest(record), ()) if r.path != path]
            if own := [r for r in same if r.record.id == record.id or is_predicted(record)]:
                self.found[path, number] = own[0].path, _USED
                matched.update(r[:2] for r in own if r.record.id == record.id)
                continue
            renamed += [((path, number), review, _USED) for review in same]
            changed += [
                ((path, number), review, _STALE)
                for review in ([] if same else self._by_id.get(record.id, ()))
                if review.path != path
                and review[:2] not in self.found
                and (
                    review.path.parent == path.parent
                    or review.path.name == path.stem + REVIEW_SUFFIX
                )
                and pair_versions([review.record], [record])
            ]
        for key, review, message in renamed + changed:
            if review[:2] not in matched and key not in self.found:
                self.found[key] = review.path, message
                matched.add(review[:2])


def find_superseded(
    files: Sequence[Path], options: ReadOptions, *, keep_rivals: bool = False
) -> dict[Path, Superseded]:
    """The documents to leave out, so that a reviewed text counts once. A warning names each file.

    With `keep_rivals`, two reviews of one text both stay if each has corrections of its own.
    """
    stored = {p: _read(p, options) for p in files if len(files) > 1 and _may_hold_review(p)}
    finder = _Finder(d for found in stored.values() for d in found if is_reviewed(d.record))
    if not finder.by_text:
        return {}
    sizes: dict[Path, int] = {}

    def read_others() -> Iterator[_Document]:
        for path in files:
            sizes[path] = len(documents := stored.get(path) or _read(path, options))
            yield from (document for document in documents if not is_reviewed(document.record))

    finder.compare_reviews(keep_rivals=keep_rivals)
    finder.compare_texts(read_others())
    numbers: dict[Path, set[int]] = {}
    messages: dict[str, None] = {}
    for (path, number), (review, message) in sorted(finder.found.items()):
        numbers.setdefault(path, set()).add(number)
        messages[f"{path}: {message.format(review)}"] = None
    for message in messages:
        warnings.warn(StwrWarning(message), stacklevel=1)
    return {p: Superseded(frozenset(own), len(own) == sizes[p]) for p, own in numbers.items()}


def read_all(
    files: Sequence[Path], options: ReadOptions, *, keep_rivals: bool = False
) -> Iterator[tuple[Path, Record]]:
    """Each document of the files, but for those whose review is among them."""
    superseded = find_superseded(files, options, keep_rivals=keep_rivals)
    for path in files:
        numbers, is_whole = superseded.get(path, Superseded())
        for number, record in enumerate(() if is_whole else read_records(path, options)):
            if number not in numbers:
                yield path, record
