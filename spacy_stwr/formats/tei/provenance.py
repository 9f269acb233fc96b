"""The @resp that distinguishes our elements from the user's, and records their provenance."""

import hashlib
from typing import Any
from urllib.parse import quote, unquote

from spacy_stwr.formats.tei.tree import Node
from spacy_stwr.schema import CHECKSUM

SCHEME = "spacy-stwr:"
# In a document that we made: its source, and the type of the notes that hold its metadata.
CONVERTED, META = "Converted by spacy-stwr.", "stwr-meta"
_PROVENANCE = ("package", "weights", "characters", CHECKSUM)
# The first two enclose the user's text. The others are ours with all that they hold.
WRAPPERS = ("said", "seg")
_ELEMENTS = (*WRAPPERS, "anchor", "standOff")


def responsibility(provenance: dict[str, Any], *, in_full: bool = False) -> str:
    """The value of @resp: a URI such as spacy-stwr:0.1.0/compact-1.

    With `in_full`, it also names the weights that found the characters, and the checksum of both.
    """
    keys = _PROVENANCE if in_full else _PROVENANCE[:2]
    parts = (quote(str(provenance.get(key) or ""), safe="") for key in keys)
    return SCHEME + ("/".join(parts).rstrip("/") or "unknown")


def digest_source(source: bytes) -> str:
    """The checksum of a file without our elements. It ignores line ends, which git may change."""
    return hashlib.sha256(source.replace(b"\r\n", b"\n")).hexdigest()[:16]


def is_ours(node: Node) -> bool:
    return node.name in _ELEMENTS and node.get("resp").startswith(SCHEME)


def read_provenance(document: Node) -> dict[str, Any]:
    resp = next((node.get("resp") for node in document.walk() if is_ours(node)), SCHEME)
    parts = zip(_PROVENANCE, resp.removeprefix(SCHEME).split("/"), strict=False)
    return {key: unquote(value) for key, value in parts if value not in ("", "unknown")}
