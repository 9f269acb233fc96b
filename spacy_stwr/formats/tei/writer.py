"""TEI output: the user's own file with our markup in it, or a new document."""

from collections.abc import Iterable
from typing import BinaryIO

from spacy_stwr.errors import OutputError
from spacy_stwr.formats.tei.body import Body, find_documents
from spacy_stwr.formats.tei.tree import Tree
from spacy_stwr.formats.tei.writing.editing import add_markup, remove_markup
from spacy_stwr.formats.tei.writing.skeleton import build_tei, move_to
from spacy_stwr.schema import Record


def _into_new_file(records: list[Record]) -> bytes:
    tree = Tree(build_tei(records))
    pairs = zip(records, map(Body, find_documents(tree.root)), strict=True)
    return add_markup(tree, [(move_to(record, body.text), body) for record, body in pairs])


def _into_own_file(records: list[Record], owner: Record) -> bytes:
    tree = remove_markup(Tree(owner.source["tei"]))
    bodies = list(map(Body, find_documents(tree.root)))
    if [record.text for record in records] != [body.text for body in bodies]:
        raise OutputError(
            f"{owner.id}: TEI input is written back into its own markup, so the output must hold "
            "that file's documents, unchanged, and no others. Write one file for each input."
        )
    source = add_markup(tree, list(zip(records, bodies, strict=True)))
    return source.decode().encode(owner.source["encoding"])


def write_tei(records: Iterable[Record], stream: BinaryIO) -> None:
    records = list(records)
    if not records:
        raise OutputError("TEI needs at least one document, and there is none to write.")
    owner = next((record for record in records if "tei" in record.source), None)
    stream.write(_into_own_file(records, owner) if owner else _into_new_file(records))
