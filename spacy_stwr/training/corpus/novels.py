"""Join the novels of ELTeC-deu with our labels of who speaks to whom (corpus/README.md)."""

import hashlib
import json
from pathlib import Path
from typing import Any

from lxml import etree

from spacy_stwr.cast import IS_NOBODYS, MENTIONS, WORDS, Character
from spacy_stwr.errors import InputError
from spacy_stwr.evaluation.characters import FRAME_KIND, GOLD_LEVEL
from spacy_stwr.formats import write_records
from spacy_stwr.schema import CAST_LAYERS, Record, Stretch
from spacy_stwr.training.corpus.download import Entry, verify

SPLITS = ("train", "dev", "test")
_BLOCK = "self::t:p or self::t:head or self::t:l"
_BLOCKS = f"//t:body//*[({_BLOCK}) and not(ancestor::*[{_BLOCK}])]"
_NAMESPACES = {"t": "http://www.tei-c.org/ns/1.0"}


def read_novel(path: Path) -> str:
    """The text in which the labels' offsets count. It must not follow changes to our TEI reader."""
    blocks: Any = etree.fromstring(path.read_bytes()).xpath(_BLOCKS, namespaces=_NAMESPACES)
    return "\n\n".join(filter(None, (" ".join("".join(b.itertext()).split()) for b in blocks)))


def read_book(path: Path) -> str:
    """The text of an ELTeC file or of a plain one."""
    return read_novel(path) if path.suffix == ".xml" else path.read_text("utf-8-sig")


def _make_stretch(label: dict[str, Any]) -> Stretch:
    """A company at large, like an unknown addressee, is none of the cast."""
    stretch = Stretch(label["span"][0], label["span"][1], label["type"])
    if label.get("spurious"):
        stretch.further = {IS_NOBODYS: True}
        return stretch
    stretch.characters = label["by"]
    stretch.addressees = label["to"] if isinstance(label["to"], list) else []
    stretch.further = {FRAME_KIND: label.get("frame"), GOLD_LEVEL: label.get("level", 1)}
    return stretch


def check_labels(text: Record, labels: dict[str, Any], path: Path) -> dict[str, Any]:
    if hashlib.sha256(text.text.encode()).hexdigest() != labels["text_sha256"]:
        raise InputError(f"{path}: these labels were made for another text of {text.id}.")
    return labels


def read_labels(novel: Record, path: Path) -> dict[str, Any]:
    return check_labels(novel, json.loads(path.read_bytes()), path)


def join_labels(id: str, text: str, labels: dict[str, Any]) -> Record:
    record = Record(id, text, list(map(_make_stretch, labels["stretches"])))
    record.cast = [Character(**character) for character in labels["cast"]]
    record.checked, record.annotated = [(labels["range"][0], labels["range"][1])], CAST_LAYERS
    if mentions := labels.get("mentions"):
        record.meta[MENTIONS] = sorted([*span, m["of"]] for m in mentions for span in m["spans"])
    if WORDS in labels:
        record.meta[WORDS] = labels[WORDS]
    return record


def convert_novels(entries: list[Entry], folder: Path, output: Path, *, labels: Path) -> None:
    """Write `output`/SPLIT/NOVEL.jsonl, with a document for each labelled range.

    A novel without labels goes to `output`/unlabelled/SPLIT.
    """
    verify(entries, folder)
    for entry in (entry for entry in entries if entry.split in SPLITS):
        novel = Record(Path(entry.path).stem, read_book(folder / entry.local))
        # The labels of a Swiss novel are named after its number alone.
        stem = novel.id.partition("_")[0] if novel.id.startswith("GSW") else novel.id
        paths = sorted((labels / "characters").glob(f"{stem}*.json"), key=lambda p: p.stem)
        place = output / entry.split if paths else output / "unlabelled" / entry.split
        records = [join_labels(p.stem, novel.text, read_labels(novel, p)) for p in paths]
        write_records(records or [novel], place / f"{novel.id}.jsonl")
