"""The markup of the corpus REDEWIEDERGABE: <said mode content id> and <seg type id>."""

from collections import defaultdict

from spacy_stwr.formats.corpus_labels import (
    IGNORED_TYPE,
    NO_ID,
    ROLES_BY_NAME,
    TYPES_BY_NAME,
    number_utterances,
)
from spacy_stwr.formats.inputs import InputFile
from spacy_stwr.formats.tei.body import Body
from spacy_stwr.formats.tei.tree import Node
from spacy_stwr.schema import MEDIA, ROLES, Extent, Stretch


def _stretch(node: Node, extent: Extent) -> Stretch | None:
    modes = [mode for mode in node.get("mode").split() if mode != IGNORED_TYPE]
    media = node.get("content").split()
    for values, known in ((modes, TYPES_BY_NAME), (media, MEDIA)):
        if unknown := [value for value in values if value not in known]:
            raise ValueError(
                f"<said> has the unknown value {unknown[0]!r}. Use {', '.join(known)}."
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


def read_corpus_markup(body: Body, file: InputFile, source: bytes) -> list[Stretch]:
    """The stretches with all layers. Each part of an utterance gets all of its links."""
    stretches: list[tuple[Stretch, str]] = []
    links: dict[tuple[str, str], list[Extent]] = defaultdict(list)
    for node in body.nodes:
        if node.name == "said" and node.get("mode") and (extent := body.extent(node)):
            try:
                if stretch := _stretch(node, extent):
                    stretches.append((stretch, node.get("id") or NO_ID))
            except ValueError as error:
                raise file.error(str(error), source.count(b"\n", 0, node.start) + 1) from None
        role = ROLES_BY_NAME.get(node.get("type"))
        if node.name == "seg" and role and (extent := body.extent(node)):
            for id in set(node.get("id").split()) - {NO_ID}:
                links[id, role].append(extent)
    number_utterances(stretches)
    for stretch, id in stretches:
        for role in ROLES:
            stretch.links(role).extend(sorted(links[id, role]))
    return [stretch for stretch, _ in stretches]
