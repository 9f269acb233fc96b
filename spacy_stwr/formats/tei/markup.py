"""Our own <said> and <seg>: their attributes, and how they read back."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, unquote

from spacy_stwr.formats.tei.body import Body
from spacy_stwr.formats.tei.tree import Node
from spacy_stwr.schema import (
    CUES,
    DIRECT,
    FRAMES,
    MEDIA,
    NONFACTUAL,
    SPEAKERS,
    SPEECH,
    THOUGHT,
    TYPES,
    WRITING,
    Extent,
    Stretch,
)

SEG_TYPES = {FRAMES: "frame", CUES: "cue", SPEAKERS: "speaker"}
FACTUAL = "factual"
_SCHEME = "spacy-stwr:"
_ALOUD = {SPEECH: "true", THOUGHT: "false", WRITING: "inapplicable"}
_PROVENANCE = ("package", "weights")


def responsibility(provenance: dict[str, Any]) -> str:
    """The value of @resp: a URI such as spacy-stwr:0.1.0/compact-1."""
    parts = (quote(str(provenance.get(key) or ""), safe="") for key in _PROVENANCE)
    return _SCHEME + ("/".join(parts).rstrip("/") or "unknown")


def is_ours(node: Node) -> bool:
    return node.name in ("said", "seg") and node.get("resp").startswith(_SCHEME)


def read_provenance(body: Body) -> dict[str, Any]:
    resp = next((node.get("resp") for node in body.nodes if is_ours(node)), _SCHEME)
    parts = zip(_PROVENANCE, resp.removeprefix(_SCHEME).split("/"), strict=False)
    return {key: unquote(value) for key, value in parts if value not in ("", "unknown")}


def said_attributes(stretch: Stretch) -> dict[str, str]:
    labels = [*stretch.types, *stretch.media]
    if stretch.nonfactual is not None:
        labels.append(NONFACTUAL if stretch.nonfactual else FACTUAL)
    attributes = {
        "n": stretch.utterance,
        "ana": " ".join(f"#{label}" for label in labels),
        "direct": "true" if stretch.type == DIRECT else "false",
        "aloud": _ALOUD.get(stretch.medium or ""),
        "cert": stretch.score,
    }
    return {name: str(value) for name, value in attributes.items() if value is not None}


def _pointers(node: Node, attribute: str) -> list[str]:
    return [value[1:] for value in node.get(attribute).split() if value.startswith("#")]


def _chains(body: Body) -> Iterator[tuple[Node, Extent]]:
    """The first element of each chain of <said> or <seg>, and the extent of the whole chain."""
    nodes = [node for node in body.nodes if node.name in ("said", "seg")]
    by_id = {f"#{node.get('xml:id')}": node for node in nodes}
    continuations = {by_id.get(node.get("next")) for node in nodes}
    for first in nodes:
        if first not in continuations:
            chain = [first]
            while following := by_id.pop(chain[-1].get("next"), None):
                chain.append(following)
            if extents := [extent for node in chain if (extent := body.extent(node))]:
                yield first, (min(extents)[0], max(end for _, end in extents))


def _stretch(node: Node, extent: Extent) -> Stretch | None:
    labels = _pointers(node, "ana")
    types = [label for label in labels if label in TYPES]
    media = [label for label in labels if label in MEDIA]
    if not types:
        return None
    cert, number = node.get("cert"), node.get("n")
    return Stretch(
        *extent,
        types[0],
        medium=media[0] if media else None,
        score=float(cert) if re.fullmatch(r"\d*\.?\d+(e-\d+)?", cert) else None,
        utterance=int(number) if re.fullmatch(r"\d{1,9}", number) else None,
        nonfactual=True if NONFACTUAL in labels else False if FACTUAL in labels else None,
        other_types=tuple(types[1:]),
        other_media=tuple(media[1:]),
    )


def read_markup(body: Body) -> list[Stretch]:
    """The stretches whose @ana names a type, whether we wrote them or the user did."""
    stretches: list[tuple[str, Stretch]] = []
    links: dict[tuple[str, str], list[Extent]] = defaultdict(list)
    for node, extent in _chains(body):
        if stretch := _stretch(node, extent):
            stretches.append((node.get("xml:id"), stretch))
        for target in _pointers(node, "corresp"):
            links[target, node.get("type")].append(extent)
    for id, stretch in stretches:
        for role, seg_type in SEG_TYPES.items():
            stretch.links(role).extend(sorted(links[id, seg_type]))
    return [stretch for _, stretch in stretches]
