"""Pointers that are abbreviated with a prefix, such as `psn:anna`."""

import re
from collections.abc import Iterable
from contextlib import suppress

from spacy_stwr.formats.tei.tree import Node

_ABBREVIATED = re.compile(r"([a-z][a-z\d+.-]*):([^/#]+)", re.I)


class Prefixes:
    """The <prefixDef> elements of a document."""

    def __init__(self, definitions: Iterable[Node]) -> None:
        self._definitions = list(definitions)

    def expand(self, pointer: str) -> str:
        """The pointer in full. Where no definition fits, the part after the prefix is the id."""
        if not (parts := _ABBREVIATED.fullmatch(pointer)):
            return pointer
        for node in self._definitions:
            if node.get("ident") == parts[1]:
                # XML Schema's patterns have a few escapes that Python's lack.
                with suppress(re.error):
                    if found := re.fullmatch(node.get("matchPattern"), parts[2]):
                        template = node.get("replacementPattern")
                        return found.expand(re.sub(r"\$(\d)", r"\\g<\1>", template))
        return f"#{parts[2]}"
