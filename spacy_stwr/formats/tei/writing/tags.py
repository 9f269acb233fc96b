"""The tags of one document: <said> and <seg> for stretches, <anchor> for other ranges."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from spacy_stwr.formats.tei import elements
from spacy_stwr.formats.tei.markup import ADDITION, CAST_ATTRIBUTES, SEG_TYPES, list_labels
from spacy_stwr.formats.tei.writing.definitions import Ids, element, format_attributes, group
from spacy_stwr.formats.tei.writing.placement import Piece, Placer, nest
from spacy_stwr.schema import DIRECT, SPEECH, THOUGHT, WRITING, Extent, Place, Stretch

_ALOUD = {SPEECH: "true", THOUGHT: "false", WRITING: "inapplicable"}
_ONLY_ON_SAID = ("direct", "aloud", *CAST_ATTRIBUTES.values())

Insertion = tuple[int, str]


@dataclass
class _Mark:
    """A stretch, or a frame, cue or speaker with the stretches that it belongs to."""

    name: str
    attributes: dict[str, Any]
    pieces: list[Piece]
    character_score: float | None = None
    # The user's own <said> marks the same stretch, so ours is a <seg>.
    is_double: bool = False
    targets: list["_Mark"] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)


def _probability(score: float | None) -> float | None:
    return None if score is None else min(max(score, 0), 1)


@dataclass
class Tagger:
    """`labels` and `characters` map to pointers. `standoff_lines` collects what no tag can hold."""

    placer: Placer
    ids: Ids
    resp: str
    labels: dict[str, str]
    characters: dict[str, str]
    standoff_lines: list[str] = field(default_factory=list)

    def _describe(self, stretch: Stretch) -> dict[str, Any]:
        return {
            "n": stretch.utterance,
            "ana": " ".join(self.labels[label] for label in list_labels(stretch)),
            "direct": "true" if stretch.type == DIRECT else "false",
            "aloud": _ALOUD.get(stretch.medium or ""),
            **{
                name: " ".join(self.characters[id] for id in getattr(stretch, layer))
                for layer, name in CAST_ATTRIBUTES.items()
            },
            "cert": _probability(stretch.score),
        }

    def _find_marks(self, stretches: list[Stretch], users: Container[Place]) -> list[_Mark]:
        saids: list[_Mark] = []
        segs: dict[tuple[str, Extent], _Mark] = {}
        for stretch in stretches:
            if not (pieces := self.placer.place(stretch.start_char, stretch.end_char)):
                continue
            values = (self._describe(stretch), pieces, stretch.character_score)
            saids.append(_Mark("said", *values, is_double=stretch.place in users))
            for role, type in SEG_TYPES.items():
                for extent in stretch.links(role):
                    if (role, extent) not in segs:
                        segs[role, extent] = _Mark(
                            "seg", {"type": type}, self.placer.place(*extent)
                        )
                    segs[role, extent].targets.append(saids[-1])
        return saids + list(segs.values())

    def _add_to_standoff(self, said: _Mark) -> None:
        """Add the character's score, and the characters too if the stretch has no <said>."""
        target, who = f"#{said.ids[0]}", said.attributes["who"]
        if said.character_score is not None:
            about = {"target": target, "match": "@who", "locus": "value"}
            score = {
                "assertedValue": who.partition(" ")[0],
                "degree": _probability(said.character_score),
            }
            self.standoff_lines.append(element("certainty", about | score))
        if said.is_double or all(
            piece.parent.name in elements.WITHOUT_SAID for piece in said.pieces
        ):
            for name in filter(said.attributes.get, CAST_ATTRIBUTES.values()):
                link = {"type": name, "target": f"{target} {said.attributes[name]}"}
                self.standoff_lines.append(element("link", link))

    def _tag(self, mark: _Mark) -> Iterator[tuple[int, str, str]]:
        """For each cut of a mark: the cut's identity, the element's name, and its attributes."""
        cuts = [cut for piece in mark.pieces for cut in piece.cuts]
        if mark.name == "said" or len(cuts) > 1:
            mark.ids = [self.ids.number() for _ in cuts]
        if mark.name == "said":
            self._add_to_standoff(mark)
        for index, cut in enumerate(cuts):
            attributes = {"xml:id": mark.ids[index]} if mark.ids else {}
            name, own = mark.name, mark.attributes
            if name == "said" and (mark.is_double or cut.parent.name in elements.WITHOUT_SAID):
                name = "seg"
                kind = {"type": "said", "subtype": ADDITION if mark.is_double else None}
                own = kind | {k: own[k] for k in own if k not in _ONLY_ON_SAID}
            attributes |= own
            attributes["corresp"] = " ".join(f"#{target.ids[0]}" for target in mark.targets)
            if index > 0:
                attributes["prev"] = f"#{mark.ids[index - 1]}"
            if index + 1 < len(cuts):
                attributes["next"] = f"#{mark.ids[index + 1]}"
            yield id(cut), name, format_attributes(attributes | {"resp": self.resp})

    def mark(self, stretches: list[Stretch], users: Container[Place]) -> Iterator[Insertion]:
        """The tags with their positions, in the order in which they must be inserted."""
        marks = self._find_marks(stretches, users)
        cuts = nest([piece for mark in marks for piece in mark.pieces])
        tags = {key: tag for mark in marks for key, *tag in self._tag(mark)}
        unclosed: list[Insertion] = []
        for cut in cuts:
            while unclosed and unclosed[-1][0] <= cut.start:
                yield unclosed.pop()
            name, attributes = tags[id(cut)]
            yield cut.start, f"<{name}{attributes}>"
            unclosed.append((cut.end, f"</{name}>"))
        yield from reversed(unclosed)

    def anchor(self, type: str, ranges: Iterable[Extent | Place]) -> Iterator[Insertion]:
        """An <anchor> at each end of a range. An element around it would cut the stretches."""
        spans = []
        for start, end, *label in ranges:
            if not (pieces := self.placer.place(start, end)):
                continue
            edges: dict[str, Any] = {"type": label[0]} if label else {}
            for edge, position in (("from", pieces[0].start), ("to", pieces[-1].end)):
                edges[edge] = f"#{(id := self.ids.number())}"
                yield position, element("anchor", {"xml:id": id, "resp": self.resp})
            spans.append(element("span", edges))
        self.standoff_lines.append(group("spanGrp", {"type": type}, spans))
