"""Interpret --group, whose columns describe either a document or a character."""

from collections.abc import Collection, Sequence

from spacy_stwr.analysis.groups import Grouping, Key
from spacy_stwr.cli.batch.corpus import Document, NameList
from spacy_stwr.cli.console import print_warning
from spacy_stwr.formats.tables.metadata import find_key, heading
from spacy_stwr.formats.tables.user_table import match_key

DOCUMENT = "document"


class Breakdown:
    """Splits the names given with --group into metadata columns and traits of a character.

    `trait_names` are the names that count as traits, such as "gender". In a group's key, the
    document's values come first. `columns` has the headers of both kinds, and `meta` only those of
    the metadata. A header that is already `taken` in the table gets a prefix.
    """

    def __init__(
        self, names: Sequence[str], *, taken: Collection[str], trait_names: Collection[str] = ()
    ) -> None:
        names = list(dict.fromkeys(names))
        self.traits = tuple(dict.fromkeys(n.lower() for n in names if n.lower() in trait_names))
        self.names = [name for name in names if name.lower() not in trait_names]
        self.groups = [Grouping(name) for name in self.names if name != DOCUMENT]
        self.columns = [*(heading(name, taken) for name in self.names), *self.traits]
        self.meta = [heading(group.name, taken) for group in self.groups]
        self._missing = {group.name: NameList() for group in self.groups}
        self._ambiguous: set[str] = set()
        self._spellings: dict[tuple[str, str], str] = {}

    def key(self, document: Document) -> Key:
        """The document's values. Values that differ only in case get the first spelling seen."""
        values = {DOCUMENT: document.id}
        for group in self.groups:
            if not (value := group.value(document.meta)):
                self._missing[group.name].add(document.id)
            values[group.name] = self._spellings.setdefault((group.name, match_key(value)), value)
        self._ambiguous |= {name for name in self.traits if find_key(document.meta, name)}
        return tuple(values[name] for name in self.names)

    def report(self) -> None:
        for name, ids in self._missing.items():
            if ids:
                print_warning(
                    f"{name!r} is unknown for {ids}. These documents are counted in a group with "
                    "an empty name."
                )
        for name in sorted(self._ambiguous):
            print_warning(
                f"--group {name} refers to the speaking character. To use the metadata column "
                f"instead, write --group meta_{name}."
            )
