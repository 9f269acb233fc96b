"""Find the documents among several files that a review of the same text replaces."""

import hashlib
import warnings
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from spacy_stwr.corrections.alignment import move_record, pair_versions, strip_whitespace
from spacy_stwr.corrections.comparing import find_losses
from spacy_stwr.corrections.manual import has_corrections, is_predicted, is_reviewed
from spacy_stwr.errors import InputError, StwrWarning
from spacy_stwr.formats.inputs import MAX_BYTES, ReadOptions
from spacy_stwr.formats.reading import find_annotated_format, read_data, read_records
from spacy_stwr.formats.registry import ANNOTATED_FORMATS, format_by_suffix
from spacy_stwr.formats.splitting import find_origin
from spacy_stwr.formats.tei.provenance import CONVERTED
from spacy_stwr.schema import ATTRIBUTIONS, LAST_EDIT, Record

REVIEW_SUFFIX = ".review.jsonl"
_REVIEW_MARKERS = (b'"checked"', b"stwr_annotated", b"\xa7checked")
_USED = "its review {} is used instead."
_STALE = _USED + " This file has changed since the review. Run `spacy-stwr review` on it again."
_CONFLICT = "the later review {} is used instead, although it lacks some of these corrections."

_SPLIT = "its review {}, which is split into sections, is used instead."
_MAYBE_CONFLICT = "the later review {} is used instead. Only one of the two is split into sections."
# If several messages apply to one file, the last of these is shown.
_PRIORITY = (_USED, _SPLIT, _MAYBE_CONFLICT, _CONFLICT, _STALE)

_Key = tuple[Path, int]


class Superseded(NamedTuple):
    """The indexes of a file's documents to leave out, and whether that is all of them.

    For a review that replaces a TEI file, `edition` is the path of that file.
    """

    numbers: frozenset[int] = frozenset()
    is_whole: bool = False
    edition: Path | None = None


class _Document(NamedTuple):
    path: Path
    number: int
    record: Record


def _may_hold_review(path: Path) -> bool:
    """A quick test on the bytes. Most files contain no review, and parsing them all is slow."""
    with suppress(InputError, zlib.error):
        if format_by_suffix(path, ANNOTATED_FORMATS) and path.is_file():
            data = read_data(path)
            if find_annotated_format(path, data) == "spacy":
                data = zlib.decompressobj().decompress(data, MAX_BYTES)
            return any(sign in data for sign in _REVIEW_MARKERS)
    return False


def _read(path: Path, options: ReadOptions) -> list[_Document]:
    """Errors are reported later, when the file is processed. Pipes can be read only once."""
    with suppress(InputError, MemoryError), warnings.catch_warnings(action="ignore"):
        if path.is_file() or path.is_dir():
            return [_Document(path, *pair) for pair in enumerate(read_records(path, options))]
    return []


def _digest(record: Record) -> bytes:
    return hashlib.sha256(strip_whitespace(record.text).encode(errors="replace")).digest()


def _contains(one: _Document, other: _Document) -> bool:
    return not any(find_losses(move_record(other.record, one.record.text).record, one.record))


def _time(path: Path) -> float:
    return path.stat().st_mtime


def _rank(review: _Document) -> tuple[bool, bool, float]:
    """With equal corrections, the file that `review` saved is preferred to its exports."""
    path = review.path
    return not path.name.endswith(REVIEW_SUFFIX), path.suffix != ".jsonl", -_time(path)


def _base(path: Path) -> Path:
    """What the names of a text, its review and their results have in common."""
    return path.with_name(path.stem.replace(".review", ""))


def _has_changed(document: _Document, review: _Document) -> bool:
    """Whether a text's metadata or own markup may be newer than its review."""
    record = document.record
    is_marked = has_corrections(record) or ATTRIBUTIONS in record.source
    has_more = is_marked or record.meta != review.record.meta
    return has_more and not is_predicted(record) and _time(document.path) > _time(review.path)


def _is_split(documents: list[_Document]) -> bool:
    return find_origin(documents[0].record) is not None


def _is_edition(record: Record) -> bool:
    source = record.source.get("tei", b"")
    return bool(source) and CONVERTED.encode() not in source and not is_reviewed(record)


class _Finder:
    def __init__(self, reviews: Iterable[_Document]) -> None:
        self._by_text: dict[bytes, list[_Document]] = {}
        self.by_file: dict[Path, list[_Document]] = {}
        self._by_book: dict[str, dict[Path, list[_Document]]] = {}
        for review in reviews:
            if origin := find_origin(review.record):
                self._by_book.setdefault(origin[0], {}).setdefault(review.path, []).append(review)
            self._by_text.setdefault(_digest(review.record), []).append(review)
            self.by_file.setdefault(review.path, []).append(review)
        # For each file and document index: the review that replaces it, and the warning.
        self.found: dict[_Key, tuple[Path, str]] = {}
        self._has_own_text: set[_Key] = set()
        self._renamed: list[tuple[_Key, _Document]] = []

    def _compare_two(self, one: _Document, other: _Document, *, keep_conflicts: bool) -> None:
        older, later = sorted([one, other], key=lambda review: _time(review.path))
        has_all, had_all = _contains(later, older), _contains(older, later)
        # After an undo, a review has less than its earlier export, but is still the current
        # version.
        is_live = later.path.suffix == ".jsonl" and LAST_EDIT in later.record.provenance
        if has_all and had_all:
            self.found[other[:2]] = one.path, _USED
        elif had_all and not (is_live and _rank(later) <= _rank(older)):
            self.found[later[:2]] = older.path, _USED
        elif has_all or had_all or not keep_conflicts:
            self.found[older[:2]] = later.path, _USED if has_all else _CONFLICT

    def compare_reviews(self, *, keep_conflicts: bool) -> None:
        """Of two reviews of one text, use the later, unless it is an export with fewer edits."""
        for same in self._by_text.values():
            same.sort(key=_rank)
            for pair in combinations(same, 2):
                one, other = pair
                are_two_texts = one.record.id != other.record.id and not any(
                    has_corrections(r.record) or r.path.suffix != ".jsonl" for r in pair
                )
                is_done = any(review[:2] in self.found for review in pair)
                if one.path != other.path and not (are_two_texts or is_done):
                    self._compare_two(one, other, keep_conflicts=keep_conflicts)
            same[:] = [review for review in same if review[:2] not in self.found]

    def _is_made_from(self, reviews: list[_Document], documents: list[_Document]) -> bool:
        """Whether a file of reviews goes with this file, by its name or by its only id."""
        own, other = reviews[0].path, documents[0].path
        ids = [[document.record.id for document in side] for side in (reviews, documents)]
        has_same_id = len(reviews) == 1 and ids[0] == ids[1] and own.parent == other.parent
        return own != other and (_base(own) == _base(other) or has_same_id)

    def compare_file(self, documents: list[_Document]) -> None:
        """A review replaces the text with its id, and other versions of the file it came from."""
        for document in (d for d in documents if not is_reviewed(d.record)):
            record = document.record
            same = [r for r in self._by_text.get(_digest(record), ()) if r.path != document.path]
            same_id = [review for review in same if review.record.id == record.id]
            self._has_own_text.update(review[:2] for review in same_id)
            if own := same_id or (same if is_predicted(record) else []):
                message = _STALE if _has_changed(document, own[0]) else _USED
                self.found[document[:2]] = own[0].path, message
            else:
                self._renamed += [(document[:2], review) for review in same]
        for path, reviews in self.by_file.items():
            is_alike = documents and _is_split(reviews) == _is_split(documents)
            if is_alike and self._is_made_from(reviews, documents):
                self._compare_versions(path, documents)

    def _compare_versions(self, path: Path, documents: list[_Document]) -> None:
        reviews = [review for review in self.by_file[path] if review[:2] not in self.found]
        if is_reviewed(documents[0].record) and _time(documents[0].path) >= _time(path):
            return
        pairs = pair_versions([r.record for r in reviews], [d.record for d in documents])
        for number, index in pairs.items():
            review, document = reviews[number], documents[index]
            is_same = _digest(review.record) == _digest(document.record)
            if is_reviewed(document.record):
                if not is_same:
                    message = _USED if _contains(review, document) else _CONFLICT
                    self.found.setdefault(document[:2], (path, message))
                continue
            self._has_own_text.add(review[:2])
            is_stale = (
                not is_same or len(reviews) != len(documents) or _has_changed(document, review)
            )
            is_stale &= not is_predicted(document.record)
            self.found[document[:2]] = path, _STALE if is_stale else _USED

    def compare_split(self, documents: list[_Document], *, keep_conflicts: bool) -> None:
        """The reviews of a book's sections replace the book, unless its own review is later."""
        for book in (d for d in documents if d[:2] not in self.found):
            files = self._by_book.get(book.record.id, {})
            for path, parts in ((p, parts) for p, parts in files.items() if p != book.path):
                text = strip_whitespace(book.record.text)
                is_same = [strip_whitespace(part.record.text) in text for part in parts]
                if any(is_same) or _base(path) == _base(book.path):
                    self._choose_split(book, parts, all(is_same), keep_conflicts)

    def _choose_split(
        self, book: _Document, parts: list[_Document], is_same: bool, keep_conflicts: bool
    ) -> None:
        if not (parts := [part for part in parts if part[:2] not in self.found]):
            return
        path, has_own = parts[0].path, any(has_corrections(part.record) for part in parts)
        if not (is_reviewed(book.record) and has_corrections(book.record)):
            self.found[book[:2]] = path, _SPLIT if is_same else _STALE
        elif has_own and keep_conflicts:
            return
        elif has_own and _time(path) >= _time(book.path):
            self.found[book[:2]] = path, _MAYBE_CONFLICT
        else:
            message = _MAYBE_CONFLICT if has_own else _USED
            self.found |= {part[:2]: (book.path, message) for part in parts}

    def match_renamed(self) -> None:
        """If no input has a review's id, the review replaces one with the same text."""
        for key, review in self._renamed:
            if review[:2] not in self._has_own_text and key not in self.found:
                self.found[key] = review.path, _USED
                self._has_own_text.add(review[:2])


def find_superseded(
    files: Sequence[Path], options: ReadOptions, *, keep_conflicts: bool = False
) -> dict[Path, Superseded]:
    """The documents to leave out, so that a reviewed text counts once. A warning names each file.

    With `keep_conflicts`, two reviews of one text both stay if each has corrections of its own.
    """
    stored = {p: _read(p, options) for p in files if len(files) > 1 and _may_hold_review(p)}
    finder = _Finder(d for found in stored.values() for d in found if is_reviewed(d.record))
    if not finder.by_file:
        return {}
    finder.compare_reviews(keep_conflicts=keep_conflicts)
    sizes, editions = {}, set()
    for path in files:
        finder.compare_file(documents := stored.get(path) or _read(path, options))
        finder.compare_split(documents, keep_conflicts=keep_conflicts)
        sizes[path] = len(documents)
        if documents and _is_edition(documents[0].record):
            editions.add(path)
    finder.match_renamed()
    numbers: dict[Path, set[int]] = {}
    messages: dict[tuple[Path, Path], str] = {}
    for (path, number), (review, message) in sorted(finder.found.items()):
        numbers.setdefault(path, set()).add(number)
        earlier = messages.get((path, review), _USED)
        messages[path, review] = max(message, earlier, key=_PRIORITY.index)
    result = {p: Superseded(frozenset(own), len(own) == sizes[p]) for p, own in numbers.items()}
    for (path, review), message in messages.items():
        warnings.warn(StwrWarning(f"{path}: {message.format(review)}"), stacklevel=1)
        if path in editions and message == _USED:
            result.setdefault(review, Superseded(edition=path))
    return result


def with_edition(reviews: list[Record], edition: list[Record]) -> list[Record]:
    """Give reviews the source of the user's TEI, so that TEI output can be written into it."""
    if [record.text for record in reviews] != [record.text for record in edition]:
        return reviews
    return [replace(r, source=own.source) for r, own in zip(reviews, edition, strict=True)]


def read_all(
    files: Sequence[Path], options: ReadOptions, *, keep_conflicts: bool = False
) -> Iterator[tuple[Path, Record]]:
    """Yield each document of the files, except those that a review among them replaces."""
    superseded = find_superseded(files, options, keep_conflicts=keep_conflicts)
    for path in files:
        numbers, is_whole, edition = superseded.get(path, Superseded())
        records: Iterable[Record] = () if is_whole else read_records(path, options)
        if edition:
            records = with_edition(list(records), list(read_records(edition, options)))
        yield from ((path, r) for number, r in enumerate(records) if number not in numbers)
