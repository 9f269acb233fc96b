"""Move annotations between a Record, which counts characters, and a Doc, which has tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any
from weakref import WeakKeyDictionary

import numpy
from spacy.attrs import IDX, IS_SPACE, LENGTH, ORTH, SPACY
from spacy.language import Language
from spacy.tokens import Doc, Span

from spacy_stwr.corrections.manual import find_given_cast, list_manual
from spacy_stwr.corrections.merging import keep_corrections
from spacy_stwr.errors import PipelineError
from spacy_stwr.extensions.casts import drop_found_cast, get_cast, join_casts, set_cast
from spacy_stwr.extensions.index import WatchedGroup
from spacy_stwr.extensions.values import clear_values, store_values, stored_values
from spacy_stwr.fields import Kind
from spacy_stwr.schema import (
    CAST_LAYERS,
    FIELDS,
    SECTIONS_KEY,
    SPANS_KEY,
    TYPES,
    Extent,
    Record,
    Section,
    Stretch,
    default_layers,
    in_text_order,
)

_SOURCE = "stwr_source"
_META = ("._.", "stwr_meta", None, None)
_TOKENS = ("words", "spaces", "sent_starts")
_VALUES = [field.name for field in FIELDS if not field.is_list]
_IDS = [field.name for field in FIELDS if field.kind is Kind.CAST]
_LINKS = [field.name for field in FIELDS if field.kind is Kind.LINKS]
_NOTES = ("other_types", "other_media", "manual")
# spaCy never changes the text of a Doc.
_TEXTS: WeakKeyDictionary[Doc, str] = WeakKeyDictionary()


class _Tokens:
    """Finds the tokens that a range of characters touches, without white space at its ends."""

    def __init__(self, doc: Doc) -> None:
        self._doc = doc

    @cached_property
    def _columns(self) -> list[list[int]]:
        """The index, the start and the end of each token that is no white space."""
        starts, lengths, is_space = self._doc.to_array([IDX, LENGTH, IS_SPACE]).T
        (indices,) = (is_space == 0).nonzero()
        return [
            column.tolist() for column in (indices, starts[indices], (starts + lengths)[indices])
        ]

    def find(self, start_char: int, end_char: int) -> tuple[Extent, Extent] | None:
        """The extent in tokens and in characters, or None if no token is touched."""
        indices, starts, ends = self._columns
        first, last = bisect_right(ends, start_char), bisect_left(starts, end_char) - 1
        if first > last:
            return None
        return (indices[first], indices[last] + 1), (starts[first], ends[last])


def set_stretches(doc: Doc, stretches: Iterable[Stretch], **attrs: Any) -> None:
    """Replace doc.spans["stwr"] and its extensions. Stretches grow to whole tokens.

    `attrs` (`annotated`, `provenance`, `checked`, `deleted`) go into the span group's attributes.
    """
    clear_values(doc, TYPES)
    tokens = _Tokens(doc)
    spans: dict[tuple[int, int, int], Span] = {}
    for stretch in stretches:
        if (found := tokens.find(stretch.start_char, stretch.end_char)) is None:
            continue
        (start, end), (origin, end_char) = found
        if (key := (start, -end, TYPES.index(stretch.type))) in spans:
            continue
        spans[key] = Span(doc, start, end, label=stretch.type)
        values = {name: getattr(stretch, name) for name in _VALUES}
        values |= {name: list(own) for name in (*_IDS, *_NOTES) if (own := getattr(stretch, name))}
        if stretch.further:
            values["further"] = stretch.further
        for role in _LINKS:
            mentions = {m[1] for extent in stretch.links(role) if (m := tokens.find(*extent))}
            values[role] = [[first - origin, last - origin] for first, last in sorted(mentions)]
        store_values(doc, origin, end_char, stretch.type, values)
    ordered = [spans[key] for key in sorted(spans)]
    doc.spans[SPANS_KEY] = WatchedGroup(doc, name=SPANS_KEY, spans=ordered, attrs=attrs)


def _set_annotation(doc: Doc, record: Record) -> None:
    attrs: dict[str, Any] = {"annotated": list(record.annotated), "provenance": record.provenance}
    for key in ("checked", "deleted"):
        if (ranges := getattr(record, key)) is not None:
            attrs[key] = list(map(list, ranges))
    set_stretches(doc, record.stretches or (), **attrs)


def set_found(doc: Doc, found: list[Stretch], provenance: dict[str, Any]) -> None:
    """Set an engine's stretches on the Doc, and keep the user's corrections."""
    if SPANS_KEY not in doc.spans:
        set_stretches(doc, found, provenance=provenance)
        return
    # The earlier stretches have grown to whole tokens, so these must be compared in that form.
    tokens = _Tokens(doc)
    grown = [
        replace(s, start_char=extents[1][0], end_char=extents[1][1])
        for s in found
        if (extents := tokens.find(*s.extent))
    ]
    _set_annotation(doc, record := keep_corrections(to_record(doc), grown, provenance))
    stretches = record.stretches or ()
    drop_found_cast(doc, {id for s in stretches for key in CAST_LAYERS for id in getattr(s, key)})


def get_stretches(doc: Doc) -> list[Stretch] | None:
    """The stretches of doc.spans["stwr"] in text order, or None if the Doc is not annotated."""
    if SPANS_KEY not in doc.spans:
        return None
    join_casts(doc)
    stretches = []
    for span in doc.spans[SPANS_KEY]:
        if span.label_ not in TYPES:
            raise PipelineError(
                f"doc.spans[{SPANS_KEY!r}] has a span labelled {span.label_!r}. Use one of {TYPES}."
            )
        stored, origin = stored_values(span), span.start_char
        values: dict[str, Any] = {name: stored.get(name) for name in _VALUES}
        values |= {name: tuple(stored.get(name, ())) for name in _NOTES}
        values |= {name: list(stored.get(name, ())) for name in _IDS}
        values["further"] = dict(stored.get("further", ()))
        for role in _LINKS:
            values[role] = [(origin + start, origin + end) for start, end in stored.get(role, ())]
        stretches.append(Stretch(origin, span.end_char, span.label_, **values))
    return in_text_order(stretches)


def _set_sections(doc: Doc, sections: list[Section]) -> None:
    tokens = _Tokens(doc)
    spans = []
    for section in sections:
        if found := tokens.find(section.start_char, section.end_char):
            spans.append(Span(doc, *found[0], label=section.kind))
            values = {"title": section.title, "level": section.level}
            store_values(doc, *found[1], section.kind, values)
    doc.spans[SECTIONS_KEY] = spans


def tokenize(record: Record, nlp: Language) -> Doc:
    """A Doc of the record's text. Where its file came with tokens, those are kept."""
    if record.source.get("words"):
        tokens = {key: list(record.source[key]) for key in _TOKENS if key in record.source}
        if (doc := Doc(nlp.vocab, **tokens)).text == record.text:  # type: ignore[arg-type]
            return doc
    return nlp.tokenizer(record.text)


def _split_at(doc: Doc, edges: set[int]) -> None:
    """Split the tokens in which one of these offsets lies."""
    starts, lengths = doc.to_array([IDX, LENGTH]).astype(int).T
    cuts: dict[int, list[int]] = {}
    for edge in sorted(edges):
        index = int(starts.searchsorted(edge)) - 1
        if index >= 0 and (at := edge - int(starts[index])) < lengths[index]:
            cuts.setdefault(index, []).append(at)
    with doc.retokenize() as retokenizer:
        for index, inside in cuts.items():
            token = doc[index]
            parts = [token.text[a:b] for a, b in pairwise([0, *inside, len(token)])]
            retokenizer.split(token, parts, [(token, n) for n in range(len(parts))])


def to_doc(record: Record, nlp: Language) -> Doc:
    """Tokenize a record, however long, and carry everything that it holds over to the Doc."""
    doc = tokenize(record, nlp)
    # Stretches grow to whole tokens, which must not move an edge that a person has set.
    if edges := {edge for s in filter(list_manual, record.stretches or ()) for edge in s.extent}:
        _split_at(doc, edges)
    _TEXTS[doc] = record.text
    doc.user_data[_META] = {**record.meta, "id": record.id}  # type: ignore[index]
    _set_sections(doc, record.sections)
    if record.source:
        doc.user_data[_SOURCE] = record.source
    if record.cast is not None:
        set_cast(doc, record.cast, given=find_given_cast(record))
    if record.stretches is not None:
        _set_annotation(doc, record)
    return doc


def get_text(doc: Doc) -> str:
    """The same as `doc.text`, which is much slower because it makes an object for each token."""
    if (text := _TEXTS.get(doc)) is None:
        ids, spaces = doc.to_array([ORTH, SPACY]).T
        distinct, numbers = numpy.unique(ids, return_inverse=True)
        forms = numpy.array([doc.vocab.strings[id] for id in distinct.tolist()], dtype=object)
        text = _TEXTS[doc] = "".join(numpy.stack([forms, forms + " "])[spaces, numbers].tolist())
    return text


def get_source(doc: Doc) -> dict[str, Any]:
    """The format-specific values that the reader of the Doc's file has stored."""
    return doc.user_data.get(_SOURCE, {})


def to_record(doc: Doc, *, default_id: str = "document") -> Record:
    """Everything that the package knows about a Doc, as plain data."""
    meta = dict(doc.user_data.get(_META) or {})  # type: ignore[call-overload]
    attrs = doc.spans[SPANS_KEY].attrs if SPANS_KEY in doc.spans else {}
    sections = [
        Section(s.start_char, s.end_char, s.label_, s._.stwr_level or 1, s._.stwr_title)
        for s in doc.spans.get(SECTIONS_KEY, ())
    ]
    cast = get_cast(doc)
    return Record(
        id=str(meta.pop("id", default_id)),
        text=get_text(doc),
        stretches=get_stretches(doc),
        meta=meta,
        sections=sections,
        annotated=tuple(attrs.get("annotated", default_layers(cast))),
        provenance=dict(attrs.get("provenance", {})),
        source=get_source(doc),
        cast=cast,
        checked=[(start, end) for start, end in attrs["checked"]] if "checked" in attrs else None,
        deleted=[(a, b, type) for a, b, type in attrs["deleted"]] if "deleted" in attrs else None,
    )
