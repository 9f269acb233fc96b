"""Error analysis by runs of tokens, the "instances" of Brunner et al. 2020 (section 5)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from spacy_stwr.arrays import Bools
from spacy_stwr.decoding.extents import find_runs
from spacy_stwr.evaluation.comparison import Comparison
from spacy_stwr.schema import Stretch

_CONTEXT = 80


def _cover(gold: Comparison, predicted: Sequence[Stretch], name: str) -> Bools:
    return gold.cover(gold.scored(predicted, name)) & ~gold.ignored[name]


def _find_partial(runs_of: Bools, other: Bools) -> list[bool]:
    shared = (other[start:end] for start, end in find_runs(runs_of, threshold=1))
    return [bool(tokens.any()) for tokens in shared if not tokens.all()]


def find_partial_matches(
    gold: Comparison, predicted: Sequence[Stretch], name: str
) -> tuple[list[bool], list[bool]]:
    """For each false positive and for each false negative, whether part of it is right.

    A false positive is a predicted run with a token that gold lacks, and the other way round.
    """
    ours, theirs = _cover(gold, predicted, name), gold.positive[name]
    return _find_partial(ours, theirs), _find_partial(theirs, ours)


@dataclass(frozen=True)
class Difference:
    """Tokens that only one of two models marks. They are between ⟨ and ⟩ in `passage`.

    `marked_by` and `right` are 0 or 1, for the first or the second model. The model that agrees
    with gold on most of the tokens is right.
    """

    document: str
    start_char: int
    marked_by: int
    right: int
    passage: str


def find_differences(
    gold: Comparison, first: Sequence[Stretch], second: Sequence[Stretch], name: str
) -> Iterator[Difference]:
    """The differences of two models on one type, in text order."""
    covers, text = [_cover(gold, predicted, name) for predicted in (first, second)], gold.gold.text
    runs = [
        (*run, model)
        for model in (0, 1)
        for run in find_runs(covers[model] & ~covers[1 - model], threshold=1)
    ]
    for start, end, model in sorted(runs):
        right = model if gold.positive[name][start:end].mean() > 0.5 else 1 - model
        a, b = int(gold.starts[start]), int(gold.ends[end - 1])
        passage = f"{text[max(a - _CONTEXT, 0) : a]}⟨{text[a:b]}⟩{text[b : b + _CONTEXT]}"
        yield Difference(gold.gold.id, a, model, right, " ".join(passage.split()))
