"""Turn a gold Doc into what an engine learns from."""

from collections.abc import Sequence

import numpy
from spacy.tokens import Doc

from spacy_stwr.arrays import Floats, lie_within
from spacy_stwr.engines.neural import shape
from spacy_stwr.engines.protocol import (
    CHANNELS,
    COLUMN,
    CONTINUES,
    TIERS,
    Candidate,
    Gold,
    TrainingExample,
)
from spacy_stwr.errors import PipelineError
from spacy_stwr.german.words import Words, split_words
from spacy_stwr.records import get_stretches
from spacy_stwr.schema import (
    DEFAULT_LAYERS,
    FREE_INDIRECT,
    INDIRECT,
    MEDIA,
    MEDIUM,
    NONFACTUAL,
    ROLES,
    SPANS_KEY,
    Extent,
    Stretch,
)

# Keys of `user_data` that a training reader may set on a gold Doc.
# The text before and after a passage, which the engine reads as context only:
SURROUNDINGS = "stwr_surroundings"
# How the book around a passage is told, as one row of `describe_narration`:
NARRATION = "stwr_narration"
# A teacher's labels: (the first character of each word, words × (SOFT_CHANNELS, then a vector)):
SOFT_LABELS = "stwr_soft_labels"
SOFT_CHANNELS = shape.CHANNELS

_STARTS = [COLUMN[f"{tier}_start"] for tier in TIERS] + [COLUMN[CONTINUES]]
_ENDS = [COLUMN[f"{tier}_end"] for tier in TIERS]


def _columns(type_name: str) -> list[int]:
    tiers = [tier for tier in TIERS if TIERS[tier] == type_name]
    return [COLUMN[tier + suffix] for tier in tiers for suffix in ("", "_start", "_end")]


def _known_channels(annotated: Sequence[str]) -> Floats:
    known = numpy.zeros(len(CHANNELS), dtype=numpy.float32)
    for layer in annotated:
        known[_columns(layer)] = 1
        if layer in ROLES:
            known[COLUMN[layer]] = 1
    return known


def _is_ambiguous(stretch: Stretch) -> bool:
    """A subjunctive report that runs on has two types in the corpus. We teach it as indirect."""
    return bool(stretch.other_types) and stretch.types != (INDIRECT, FREE_INDIRECT)


def _add_stretch(
    example: TrainingExample, stretch: Stretch, gold: Gold, *, continues: bool
) -> None:
    start, end, name = gold.candidate
    targets, known = example.targets, example.known
    tier = f"nested_{name}" if targets[start, COLUMN[name]] else name
    if not targets[start, COLUMN[tier]]:
        targets[start:end, COLUMN[tier]] = 1
        targets[start, COLUMN[f"{tier}_start"]] = targets[end - 1, COLUMN[f"{tier}_end"]] = 1
    if stretch.utterance is not None:
        targets[start, COLUMN[CONTINUES]], known[start, COLUMN[CONTINUES]] = continues, 1
    if gold.media:
        for medium in MEDIA:
            targets[start:end, COLUMN[medium]] = (medium in gold.media) / len(gold.media)
            known[start:end, COLUMN[medium]] = 1
    if gold.nonfactual is not None:
        targets[start:end, COLUMN[NONFACTUAL]] = gold.nonfactual
        known[start:end, COLUMN[NONFACTUAL]] = 1


def _locate(words: Words, focus: Extent, origin: int, extent: Extent) -> Extent:
    start, end = words.find(origin + extent[0], origin + extent[1])
    return max(start, focus[0]) - focus[0], min(end, focus[1]) - focus[0]


def _add_gold(example: TrainingExample, stretches: list[Stretch], origin: int) -> None:
    utterances = set()
    for stretch in stretches:
        place = (example.words, example.focus, origin)
        start, end = _locate(*place, (stretch.start_char, stretch.end_char))
        links = {
            role: [_locate(*place, extent) for extent in stretch.links(role)]
            for role in ROLES
            if role in example.annotated
        }
        for role, extents in links.items():
            for extent in extents:
                example.targets[slice(*extent), COLUMN[role]] = 1
        if start >= end:
            continue
        if _is_ambiguous(stretch):
            for name in stretch.types:
                uncovered = start + (example.targets[start:end, COLUMN[name]] == 0).nonzero()[0]
                example.known[uncovered[:, None], _columns(name)] = 0
            continue
        gold = Gold(
            Candidate(start, end, stretch.type),
            media=stretch.media if MEDIUM in example.annotated else (),
            nonfactual=stretch.nonfactual if NONFACTUAL in example.annotated else None,
            links=links,
        )
        _add_stretch(example, stretch, gold, continues=stretch.utterance in utterances)
        utterances.add(stretch.utterance)
        example.gold.append(gold)


def _add_soft_labels(
    example: TrainingExample, starts: numpy.ndarray, labels: Floats, origin: int
) -> None:
    own = example.words.starts[slice(*example.focus)] - origin
    # An implied mark starts where the word after it does.
    repeats = numpy.diff(own, prepend=-1) == 0
    rows = numpy.minimum(starts.searchsorted(own) + repeats, len(starts) - 1)
    seen = (starts[rows] == own)[:, None]
    taught = [COLUMN[name] for name in SOFT_CHANNELS]
    example.targets[:, taught] = labels[rows, : len(taught)]
    example.known[:] *= seen
    example.vectors = labels[rows, len(taught) :] * seen
    # Where a quotation mark was dropped, the word beside it takes over the edge.
    for columns, step in [(_STARTS, -1), (_ENDS, 1)]:
        beside = rows + step
        (heirs,) = (~numpy.isin(beside, rows) & (beside >= 0) & (beside < len(starts))).nonzero()
        edges = [place for place, column in enumerate(taught) if column in columns]
        cells = heirs[:, None], [taught[place] for place in edges]
        example.targets[cells] = numpy.maximum(
            example.targets[cells], labels[beside[heirs]][:, edges]
        )


def _leave_out_unchecked(example: TrainingExample, ranges: list[Extent], origin: int) -> None:
    own = slice(*example.focus)
    starts, ends = example.words.starts[own] - origin, example.words.ends[own] - origin
    example.checked = checked = lie_within(starts, ends, ranges)
    example.known[~checked] = 0
    example.gold = [g for g in example.gold if checked[g.candidate.start : g.candidate.end].all()]


def make_example(doc: Doc, reference: Doc) -> TrainingExample:
    """The targets for `doc`, from the stretches of `reference`, which has the same text."""
    stretches = get_stretches(reference)
    if stretches is None:
        raise PipelineError(
            f"A training document has no doc.spans[{SPANS_KEY!r}]: {reference.text[:40]!r}. "
            "Give a text without stretches an empty list."
        )
    before, after = reference.user_data.get(SURROUNDINGS, ("", ""))
    text = reference.text
    words = split_words(before + text + after)
    focus = words.find(len(before), len(before) + len(text))
    attrs = reference.spans[SPANS_KEY].attrs
    annotated = tuple(attrs.get("annotated", DEFAULT_LAYERS))
    targets = numpy.zeros((focus[1] - focus[0], len(CHANNELS)), dtype=numpy.float32)
    example = TrainingExample(
        doc, words, focus, targets, targets + _known_channels(annotated), [], annotated
    )
    example.narration = reference.user_data.get(NARRATION)
    _add_gold(example, stretches, len(before))
    if len(targets) and SOFT_LABELS in reference.user_data:
        starts, labels = reference.user_data[SOFT_LABELS]
        _add_soft_labels(example, starts, labels, len(before))
    if "checked" in attrs:
        _leave_out_unchecked(example, attrs["checked"], len(before))
    # Where a passage was cut out of a stretch, its edge is not the stretch's.
    for row, columns, cut in [(0, _STARTS, before), (-1, _ENDS, after)]:
        if cut and len(targets):
            example.known[row, columns] = 0
    return example
