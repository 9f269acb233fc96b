"""Our own <said> and <seg>: their attributes, and how they read back."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from spacy_stwr.formats.tei.body import Body
from spacy_stwr.formats.tei.corpus_markup import read_corpus_markup
from spacy_stwr.formats.tei.persons import Persons
from spacy_stwr.formats.tei.provenance import WRAPPERS, is_ours
from spacy_stwr.formats.tei.standoff import StandOff
from spacy_stwr.formats.tei.tree import Node
from spacy_stwr.schema import (
    ADDRESSEES,
    CHARACTERS,
    CUES,
    FIELDS,
    FRAMES,
    MEDIA,
    MEDIUM,
    NONFACTUAL,
    SPAN,
    SPEAKERS,
    TYPES,
    Extent,
    Stretch,
)

SEG_TYPES = {FRAMES: "frame", CUES: "cue", SPEAKERS: "speaker"}
CAST_ATTRIBUTES = {CHARACTERS: "who", ADDRESSEES: "toWhom"}
# The @subtype of a <seg> that adds to the user's own <said>, and is ignored without it.
ADDITION = "addition"
_FACTUAL = "factual"
_MANUAL = {f"manual-{name}": name for name in (SPAN, *(field.name for field in FIELDS))}
# All that @ana can name, with its meaning.
LABELS = {label: label.replace("_", " ") for label in (*TYPES, *MEDIA, _FACTUAL, NONFACTUAL)} | {
    label: f"set or confirmed by a person: {name}" for label, name in _MANUAL.items()
}
_STATED = (MEDIUM, NONFACTUAL, *SEG_TYPES, *CAST_ATTRIBUTES)

# The elements that make up a stretch, and the stretch.
Marked = tuple[list[Node], Stretch]


def list_labels(stretch: Stretch) -> list[str]:
    labels = [*stretch.types, *stretch.media]
    if stretch.nonfactual is not None:
        labels.append(NONFACTUAL if stretch.nonfactual else _FACTUAL)
    return labels + [f"manual-{name}" for name in stretch.manual]


def _chains(body: Body) -> Iterator[tuple[list[Node], Extent]]:
    """Each chain of <said> or <seg>, and its extent."""
    nodes = [node for node in body.nodes if node.name in WRAPPERS]
    by_id = {f"#{node.get('xml:id')}": node for node in nodes}
    continuations = {by_id.get(node.get("next")) for node in nodes}
    for first in nodes:
        if first not in continuations:
            chain = [first]
            while following := by_id.pop(chain[-1].get("next"), None):
                chain.append(following)
            if extents := [extent for node in chain if (extent := body.extent(node))]:
                yield chain, (min(extents)[0], max(end for _, end in extents))


def _number(value: str) -> float | None:
    return float(value) if re.fullmatch(r"\d*\.?\d+(e-\d+)?", value) else None


def _stretch(node: Node, extent: Extent, standoff: StandOff) -> Stretch | None:
    labels = list(map(standoff.label, node.pointers("ana")))
    types = [label for label in labels if label in TYPES]
    media = [label for label in labels if label in MEDIA]
    if not types:
        return None
    return Stretch(
        *extent,
        types[0],
        medium=media[0] if media else None,
        score=_number(node.get("cert")),
        utterance=int(node.get("n")) if re.fullmatch(r"\d{1,9}", node.get("n")) else None,
        nonfactual=True if NONFACTUAL in labels else False if _FACTUAL in labels else None,
        other_types=tuple(types[1:]),
        other_media=tuple(media[1:]),
        manual=tuple(_MANUAL[label] for label in labels if label in _MANUAL),
    )


def _attribute(stretch: Stretch, chain: list[Node], standoff: StandOff, persons: Persons) -> None:
    id = chain[0].get("xml:id")
    values = {
        name: next(
            filter(None, (node.get(name) for node in chain)), standoff.links[id].get(name, "")
        )
        for name in CAST_ATTRIBUTES.values()
    }
    for layer, name in CAST_ATTRIBUTES.items():
        setattr(stretch, layer, persons.resolve(values[name]))
    # The score is the model's, so it does not hold for a @who that a person has changed or kept.
    certainty = standoff.certainties.get(id) if is_ours(chain[0]) else None
    if certainty and certainty.get("assertedValue").split() == values["who"].split()[:1]:
        stretch.character_score = _number(certainty.get("degree"))
    elif certainty and stretch.characters:
        stretch.character_score = 1.0  # With no score, the model's addressees would count as given.


def _read_typed(body: Body, standoff: StandOff, persons: Persons) -> list[Marked]:
    """The stretches whose @ana names a type, whether we wrote them or the user did."""
    found: list[Marked] = []
    links: dict[tuple[str, str], list[Extent]] = defaultdict(list)
    for chain, extent in _chains(body):
        if stretch := _stretch(chain[0], extent, standoff):
            _attribute(stretch, chain, standoff, persons)
            found.append((chain, stretch))
        for target in chain[0].pointers("corresp"):
            links[target, chain[0].get("type")].append(extent)
    for chain, stretch in found:
        for role, seg_type in SEG_TYPES.items():
            stretch.links(role).extend(sorted(links[chain[0].get("xml:id"), seg_type]))
    return found


def _choose_users(typed: list[Marked], body: Body) -> list[Marked]:
    """All that the user's own elements say is manual. The corpus's own files are plain gold."""
    found = [(chain, stretch) for chain, stretch in typed if not is_ours(chain[0])]
    if not found and not body.is_corpus:
        found = [([node], stretch) for node, stretch in read_corpus_markup(body)]
    for _, stretch in found:
        stated = (name for name in _STATED if getattr(stretch, name) not in (None, []))
        stretch.manual = tuple(dict.fromkeys([*stretch.manual, SPAN, *stated]))
    return found


def find_users_stretches(body: Body, standoff: StandOff, persons: Persons) -> list[Marked]:
    return _choose_users(_read_typed(body, standoff, persons), body)


def _merge(users: Stretch, ours: Stretch) -> Stretch:
    """The user's element takes precedence, except for fields that were set manually in ours."""
    own: dict[str, Any] = {f.name: getattr(users, f.name) for f in FIELDS}
    own = {k: value for k, value in own.items() if value not in (None, []) and k not in ours.manual}
    if CHARACTERS in own:
        # Without a score, our addressees would count as the user's too.
        own["character_score"] = 1.0
    return replace(ours, **own, manual=tuple(dict.fromkeys([*users.manual, *ours.manual])))


def leave_out_users(stretch: Stretch, users: Stretch) -> Stretch:
    """Only what our element adds to the user's, so that later edits to theirs take effect."""
    own: dict[str, Any] = {layer: [] for layer in CAST_ATTRIBUTES if layer in users.manual}
    if CHARACTERS in own:
        own["character_score"] = None
    return replace(stretch, **own, manual=tuple(n for n in stretch.manual if n not in users.manual))


def read_markup(body: Body, standoff: StandOff, persons: Persons) -> list[Stretch]:
    """The user's stretches and ours. One that both have marked comes once."""
    typed = _read_typed(body, standoff, persons)
    users = {stretch.place: stretch for _, stretch in _choose_users(typed, body)}
    stretches = []
    for node, ours in ((chain[0], stretch) for chain, stretch in typed if is_ours(chain[0])):
        if same := users.pop(ours.place, None):
            stretches.append(_merge(same, ours))
        elif node.get("subtype") != ADDITION:
            stretches.append(ours)
    return [*users.values(), *stretches]
