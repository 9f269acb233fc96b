"""Precision, recall and F1 by token, stretch and link. docs/engines.md defines each."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from spacy.training import Example
from spacy.util import registry

from spacy_stwr.arrays import Bools
from spacy_stwr.evaluation.comparison import Comparison
from spacy_stwr.records import get_stretches, to_record
from spacy_stwr.schema import (
    DIRECT,
    FREE_INDIRECT,
    MEDIUM,
    NONFACTUAL,
    ROLES,
    SPANS_KEY,
    SPEAKERS,
    TYPES,
    Stretch,
)

RULE, SPAN, EXACT_SPAN = "quotation_rule", "span", "exact_span"
# The spans key whose scores `spacy evaluate` prints, unless it is told another.
_SPACY_DEFAULT_KEY = "sc"


@dataclass
class Tally:
    right: int = 0
    predicted: int = 0
    gold: int = 0

    def add(self, right: int, predicted: int, gold: int) -> None:
        self.right += int(right)
        self.predicted += int(predicted)
        self.gold += int(gold)

    def add_masks(self, predicted: Bools, gold: Bools) -> None:
        self.add((predicted & gold).sum(), predicted.sum(), gold.sum())

    @property
    def precision(self) -> float:
        return self.right / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.predicted + self.gold, 1)


Tallies = defaultdict[str, Tally]


def _links_agree(comparison: Comparison, ours: Stretch, theirs: Stretch, role: str) -> bool:
    if not ours.links(role):
        return False
    start, end = comparison.words(*min(ours.links(role)))
    gold = (comparison.words(*extent) for extent in theirs.links(role))
    return any(max(start, first) < min(end, last) for first, last in gold)


def _tally_stretches(
    tallies: Tallies, comparison: Comparison, predicted: list[Stretch], name: str
) -> None:
    gold, annotated = comparison.plain[name], comparison.gold.annotated
    pairs = [(predicted[i], gold[j]) for i, j in comparison.pair(predicted, name).items()]
    exact = sum(
        comparison.words(a.start_char, a.end_char) == comparison.words(b.start_char, b.end_char)
        for a, b in pairs
    )
    tallies[EXACT_SPAN].add(exact, len(predicted), len(gold))
    for key in (SPAN, f"{SPAN}_{name}"):
        tallies[key].add(len(pairs), len(predicted), len(gold))
    if MEDIUM in annotated:
        known = [(ours, theirs) for ours, theirs in pairs if theirs.media]
        tallies[MEDIUM].add(sum(a.medium in b.media for a, b in known), len(known), len(known))
    if NONFACTUAL in annotated:
        flags = [(bool(a.nonfactual), b.nonfactual) for a, b in pairs if b.nonfactual is not None]
        tallies[NONFACTUAL].add(
            flags.count((True, True)), sum(a for a, _ in flags), sum(b for _, b in flags)
        )
    for role in (role for role in ROLES if role in annotated):
        right = sum(_links_agree(comparison, ours, theirs, role) for ours, theirs in pairs)
        linked = [sum(bool(s.links(role)) for s in side) for side in (predicted, gold)]
        for key in [role, f"{role}_{name}"] if role == SPEAKERS else [role]:
            tallies[key].add(right, *linked)


def tally(documents: Iterable[tuple[Comparison, Sequence[Stretch]]]) -> dict[str, Tally]:
    """Sum every score over pairs of (gold, predicted stretches).

    Stretches and links are scored where all four types were labelled, or else on what there is.
    If some documents were labelled for free indirect alone, they give its score, and the rest
    give `free_indirect_elsewhere`.
    """
    documents = list(documents)
    has_complete = any(len(gold.types) == len(TYPES) for gold, _ in documents)
    has_special = any(gold.types == [FREE_INDIRECT] for gold, _ in documents)
    tallies: Tallies = defaultdict(Tally)
    for gold, predicted in documents:
        for name in gold.types:
            counted, own = ~gold.ignored[name], gold.scored(predicted, name)
            apart = name == FREE_INDIRECT and has_special and len(gold.types) > 1
            key = f"{name}_elsewhere" if apart else name
            tallies[key].add_masks(gold.cover(own) & counted, gold.positive[name])
            if name == DIRECT:
                tallies[RULE].add_masks(gold.by_rule & counted, gold.positive[name])
            if len(gold.types) == len(TYPES) or not has_complete:
                _tally_stretches(tallies, gold, own, name)
    return dict(tallies)


def judge_stretches(
    documents: Iterable[tuple[Comparison, Sequence[Stretch]]],
) -> Iterator[tuple[Stretch, bool]]:
    """Each predicted stretch of a labelled type, and whether the span score counts it as right."""
    for gold, predicted in documents:
        for name in gold.types:
            own = gold.scored(predicted, name)
            pairs = gold.pair(own, name)
            yield from ((stretch, index in pairs) for index, stretch in enumerate(own))


def _as_prf(found: Tally) -> dict[str, float]:
    return {"p": found.precision, "r": found.recall, "f": found.f1}


def score_examples(examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
    """The scores under the names that `spacy train` logs, such as `stwr_direct_f`.

    They are also stored under the names that `spacy evaluate` prints by default. If a span
    categorizer uses those names, call `spacy evaluate` with `--spans-key stwr`.
    """
    examples = list(examples)
    tallies = tally(
        (Comparison(to_record(example.reference)), get_stretches(example.predicted) or [])
        for example in examples
    )
    names = (*TYPES, SPAN, EXACT_SPAN, MEDIUM, NONFACTUAL, *ROLES)
    figures = {name: _as_prf(tallies.get(name, Tally())) for name in names}
    scores: dict[str, Any] = {f"stwr_{MEDIUM}_acc": figures[MEDIUM]["f"]}
    for name in (name for name in names if name != MEDIUM):
        scores |= {f"stwr_{name}_{letter}": value for letter, value in figures[name].items()}
    is_taken = any(_SPACY_DEFAULT_KEY in example.predicted.spans for example in examples)
    for key in [SPANS_KEY] if is_taken else [SPANS_KEY, _SPACY_DEFAULT_KEY]:
        scores |= {f"spans_{key}_{letter}": value for letter, value in figures[SPAN].items()}
        scores[f"spans_{key}_per_type"] = {name: figures[name] for name in names if name in tallies}
    return scores


@registry.scorers("spacy_stwr.Scorer.v1")
def build_scorer() -> Callable:
    return score_examples
