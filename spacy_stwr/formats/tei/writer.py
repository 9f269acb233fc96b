"""TEI output: the user's own file with our markup in it, or a new document."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from typing import BinaryIO

from spacy_stwr.errors import OutputError
from spacy_stwr.formats.tei.body import Body, find_documents
from spacy_stwr.formats.tei.persons import Persons
from spacy_stwr.formats.tei.provenance import SCHEME
from spacy_stwr.formats.tei.tree import Node, Tree
from spacy_stwr.formats.tei.writing.conflicts import remove_conflicts
from spacy_stwr.formats.tei.writing.editing import add_markup, remove_markup
from spacy_stwr.formats.tei.writing.skeleton import build_tei, move_to
from spacy_stwr.schema import Record


def _into_new_file(records: list[Record]) -> bytes:
    with closing(Tree(build_tei(records))) as tree:
        pairs = zip(records, map(Body, find_documents(tree.root)), strict=True)
        return add_markup(tree, [(move_to(record, body.text), body) for record, body in pairs])


def _keep_persons(record: Record, tree: Tree, document: Node) -> Record:
    """A person of our old list stays in the cast while an element of the user's points to it."""
    persons, present = Persons(tree, document), {character.id for character in record.cast or ()}
    speeches = persons.resolve_speeches(document.walk())
    missing = {id for _, who, to_whom in speeches for id in who + to_whom} - present
    kept = [persons.cast[id] for id in persons.our_ids.values() if id in missing]
    return replace(record, cast=[*(record.cast or ()), *kept]) if kept else record


def _into_own_file(records: list[Record], owner: Record) -> bytes:
    source = owner.source["tei"]
    if SCHEME.encode() in source:
        with closing(Tree(source)) as tree:
            documents = dict(enumerate(find_documents(tree.root)))
            records = [
                _keep_persons(record, tree, documents[number]) if number in documents else record
                for number, record in enumerate(records)
            ]
            source = remove_markup(tree)
    with closing(Tree(source)) as tree:
        bodies = list(map(Body, find_documents(tree.root)))
        if [record.text for record in records] != [body.text for body in bodies]:
            raise OutputError(
                f"{owner.id}: results for a TEI input are written into a copy of that file, so "
                "the output must contain exactly its documents, with their text unchanged. Write "
                "one file for each input."
            )
        pairs = list(zip(records, bodies, strict=True))
        corrected = remove_conflicts(tree, pairs)
        source = corrected or add_markup(tree, pairs)
    if corrected:
        with closing(Tree(corrected)) as tree:
            bodies = list(map(Body, find_documents(tree.root)))
            source = add_markup(tree, list(zip(records, bodies, strict=True)))
    # The file's encoding may lack a letter of a name.
    return source.decode().encode(owner.source["encoding"], "xmlcharrefreplace")


def write_tei(records: Iterable[Record], stream: BinaryIO) -> None:
    records = list(records)
    if not records:
        raise OutputError("TEI needs at least one document, and there is none to write.")
    owner = next((record for record in records if "tei" in record.source), None)
    stream.write(_into_own_file(records, owner) if owner else _into_new_file(records))
