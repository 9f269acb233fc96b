"""Distinguish a TEI file that is only our output from one that has the user's own markup."""

from contextlib import closing

from spacy_stwr.formats.tei.provenance import CONVERTED, digest_source, is_ours
from spacy_stwr.formats.tei.tree import Tree
from spacy_stwr.formats.tei.writing.editing import remove_markup
from spacy_stwr.schema import CHECKSUM

# All elements of a document that we converted from another format.
_SKELETON = {
    *("", "TEI", "teiCorpus", "teiHeader", "fileDesc", "titleStmt", "title", "author"),
    *("publicationStmt", "sourceDesc", "text", "body", "div", "head", "p"),
}


class Edition:
    """`source` is a TEI file without our elements.

    `is_unedited` is true if it has not changed since we wrote into it. Without our checksum, that
    is known only for a document that we converted and that has no other elements.
    """

    def __init__(self, marked: bytes) -> None:
        with closing(Tree(marked)) as tree:
            self.source = remove_markup(tree)
            notes = (note for node in tree.root.walk() if is_ours(node) for note in node.elements())
            checksums = {note.content() for note in notes if note.get("type") == CHECKSUM}
        self.is_converted = CONVERTED.encode() in self.source
        if checksums or not self.is_converted:
            self.is_unedited = digest_source(self.source) in checksums
        else:
            with closing(Tree(self.source)) as tree:
                self.is_unedited = all(node.name in _SKELETON for node in tree.root.walk())
