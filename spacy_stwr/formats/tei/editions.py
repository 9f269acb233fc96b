"""Tell a TEI file that is only our result from one with markup that exists nowhere else."""

from contextlib import closing

from spacy_stwr.formats.tei.provenance import CONVERTED, digest_source, is_ours
from spacy_stwr.formats.tei.tree import Tree
from spacy_stwr.formats.tei.writing.editing import remove_markup
from spacy_stwr.schema import CHECKSUM

# All that a document has which we made from another format.
_SKELETON = {
    *("", "TEI", "teiCorpus", "teiHeader", "fileDesc", "titleStmt", "title", "author"),
    *("publicationStmt", "sourceDesc", "text", "body", "div", "head", "p"),
}


class Edition:
    """`source` is a TEI file without our elements.

    `is_unedited` says that it has not changed since we wrote into it. Of a file without our
    checksum, that is known only if it is our own bare document.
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
