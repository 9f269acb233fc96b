"""The markup of the corpus REDEWIEDERGABE: <said mode content id> and <seg type id>."""

from collections import defaultdict

from spacy_stwr.formats.corpus_labels import (
    IGNORED_TYPE,
    NO_ID,
    ROLES_BY_NAME,
    TYPES_BY_NAME,
    number_utterances,
)
from spacy_stwr.formats.tei.body import Body
from spacy_stwr.formats.tei.tree import Node
from spacy_stwr.schema import MEDIA, ROLES, Extent, Stretch


class LabelError(ValueError):
    """An element has a label that the corpus does not know."""

    def __init__(self, node: Node, cause: str) -> None:
        super().__init__(cause)
        self.start = node.start


def _stretch(node: Node, extent: Extent) -> Stretch | None:
    modes = [mode for mode in node.get("mode").split() if mode != IGNORED_TYPE]
    media = node.get("content").split()
    for values, known in ((modes, TYPES_BY_NAME), (media, MEDIA)):
        if unknown := [value for value in values if value not in known]:
            raise LabelError(
                node, f"<said> has the unknown value {unknown[0]!r}. Use one of {', '.join(known)}."
            )
    if not modes:
        return None
    types = [TYPES_BY_NAME[mode] for mode in modes]
    return Stretch(
        *extent,
        types[0],
        medium=media[0] if media else None,
        nonfactual=node.get("nonfact") == "yes",
        other_types=tuple(types[1:]),
        other_media=tuple(media[1:]),
    )


def read_corpus_markup(body: Body) -> list[tuple[Node, Stretch]]:
    """Each <said> and its stretch. Each part of an utterance gets all of its links."""
    nodes: list[Node] = []
    stretches: list[tuple[Stretch, str]] = []
    links: dict[tuple[str, str], list[Extent]] = defaultdict(list)
    for node in body.nodes:
        extent = body.extent(node) if node.name == "said" and node.get("mode") else None
        if extent and (stretch := _stretch(node, extent)):
            nodes.append(node)
            stretches.append((stretch, node.get("id") or NO_ID))
        role = ROLES_BY_NAME.get(node.get("type"))
        if node.name == "seg" and role and (extent := body.extent(node)):
            for id in set(node.get("id").split()) - {NO_ID}:
                links[id, role].append(extent)
    number_utterances(stretches)
    for stretch, id in stretches:
        for role in ROLES:
            stretch.links(role).extend(sorted(links[id, role]))
    return [(node, stretch) for node, (stretch, _) in zip(nodes, stretches, strict=True)]
