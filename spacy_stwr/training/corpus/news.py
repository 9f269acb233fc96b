"""Convert the articles of Petersen-Frey and Biemann 2024 to our labels (corpus/README.md)."""

import csv
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from spacy_stwr.cast import Character, make_id
from spacy_stwr.evaluation.characters import SOURCE_KIND
from spacy_stwr.formats import write_records
from spacy_stwr.schema import (
    CHARACTERS,
    DIRECT,
    FREE_INDIRECT,
    INDIRECT,
    MEDIUM,
    REPORTED,
    ROLES,
    SPEECH,
    THOUGHT,
    WRITING,
    Extent,
    Record,
    Stretch,
    in_text_order,
)
from spacy_stwr.training.corpus.download import Entry, verify
from spacy_stwr.training.corpus.news_speakers import narrow_speaker
from spacy_stwr.training.corpus.novels import check_labels, join_labels

# A stretch of two types counts neither for nor against them.
_TYPES = {
    "Direct": (DIRECT,),
    "Indirect": (INDIRECT,),
    "IndirectFreeIndirect": (INDIRECT,),
    "FreeIndirect": (INDIRECT, REPORTED),
}
_MEDIA = {
    "Speech": (SPEECH,),
    "Thought": (THOUGHT,),
    "Writing": (WRITING,),
    "SW": (SPEECH, WRITING),
    "ST": (SPEECH, THOUGHT),
    "TW": (THOUGHT, WRITING),
}
# The rows of sources.tsv, by article and annotation.
_Sources = dict[tuple[str, int], dict[str, str]]


def _extents(annotation: dict[str, Any], key: str) -> list[Extent]:
    return [(s["charBegin"], s["charEnd"]) for s in (annotation.get(key) or {}).get("spans", ())]


def _make_stretches(annotation: dict[str, Any], parse: Doc | None) -> Iterator[Stretch]:
    types, media = _TYPES.get(annotation["type"]), _MEDIA.get(annotation["medium"], ())
    for extent in _extents(annotation, "quote") if types else ():
        assert types
        stretch = Stretch(*extent, types[0], other_types=types[1:])
        stretch.medium, stretch.other_media = next(iter(media), None), media[1:]
        stretch.utterance = annotation["id"] + 1
        if parse:
            stretch.frames, stretch.cues = (_extents(annotation, key) for key in ("frame", "cue"))
            phrases = _extents(annotation, "speaker")
            stretch.speakers = [e for phrase in phrases for e in narrow_speaker(parse, phrase)]
        yield stretch


def _read_article(entry: Entry, folder: Path, sources: _Sources, parser: Language | None) -> Record:
    article = json.loads((folder / entry.local).read_bytes())
    number = entry.path.rpartition("/")[2].partition(" ")[0]
    parse = parser(article["originalText"]) if parser else None
    stretches: list[Stretch] = []
    ids: dict[str, str] = {}
    for annotation in article["annotations"]:
        for stretch in _make_stretches(annotation, parse):
            if source := sources.get((number, annotation["id"])):
                id = ids.setdefault(source["name"], make_id(source["name"], ids.values()))
                stretch.characters, stretch.further = [id], {SOURCE_KIND: source["kind"]}
            stretches.append(stretch)
    record = Record(number, article["originalText"], in_text_order(stretches))
    record.annotated = (DIRECT, INDIRECT, MEDIUM, *ROLES * bool(parser))
    # The news have no free indirect style, which is worth learning but not scoring.
    record.annotated += (FREE_INDIRECT,) * (entry.split == "train") + (CHARACTERS,) * bool(ids)
    record.cast = [Character(id, name) for name, id in ids.items()] or None
    return record


def _join_characters(articles: list[Record], path: Path) -> Iterator[Record]:
    labels = {own["article"]: own for own in map(json.loads, path.read_bytes().splitlines())}
    for article in (article for article in articles if article.id in labels):
        yield join_labels(article.id, article.text, check_labels(article, labels[article.id], path))


def convert_news(
    entries: list[Entry],
    folder: Path,
    output: Path,
    *,
    labels: Path,
    parser: Language | None = None,
) -> None:
    """Write `output`/SPLIT.jsonl, and characters.jsonl with who is quoted in train.

    Frames, cues and speakers need a `parser` that finds names.
    """
    verify(entries, folder)
    with (labels / "sources.tsv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        sources = {(row["article"], int(row["annotation"])): row for row in rows}
    for split in sorted({entry.split for entry in entries}):
        records = [_read_article(e, folder, sources, parser) for e in entries if e.split == split]
        write_records(records, output / f"{split}.jsonl")
        if split == "train" and (path := labels / "characters.jsonl").exists():
            write_records(_join_characters(records, path), output / path.name)
