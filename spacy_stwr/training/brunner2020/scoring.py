"""Score the runs' labels for the test texts as Brunner et al. 2020 do, in section 5."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from spacy_stwr.evaluation.comparison import Comparison
from spacy_stwr.evaluation.report import make_report
from spacy_stwr.evaluation.token_runs import Difference, find_differences, find_partial_matches
from spacy_stwr.schema import DIRECT, TYPES, Record, Stretch
from spacy_stwr.training.brunner2020.results import RIVALS, Figures, Result

# One run's stretches for each test text.
Labels = Sequence[Sequence[Stretch]]

_FIGURES = ("precision", "recall", "f1")


def _figures(scores: Mapping[str, float]) -> Figures:
    return {key: scores[key] for key in _FIGURES}


class Scorer:
    def __init__(self, test: Sequence[Record]) -> None:
        self._gold = list(map(Comparison, test))

    def _scored(self, labels: Labels, name: str) -> list[tuple[Comparison, Sequence[Stretch]]]:
        """The texts that give a type's score: those labelled for it alone, if there are any."""
        pairs = [pair for pair in zip(self._gold, labels, strict=True) if name in pair[0].types]
        return [pair for pair in pairs if pair[0].types == [name]] or pairs

    def _count_partial_matches(self, labels: Labels, name: str) -> dict[str, list[int]]:
        found = [find_partial_matches(*pair, name) for pair in self._scored(labels, name)]
        return {
            kind: [sum(sum(text[side]) for text in found), sum(len(text[side]) for text in found)]
            for side, kind in enumerate(["false positives", "false negatives"])
        }

    def score(self, variant: str, seed: int, dev: Mapping[str, Any], labels: Labels) -> Result:
        """`dev` has the scores that `spacy train` logged last."""
        report = make_report(list(zip(self._gold, labels, strict=True)))
        types = [name for name in TYPES if name in report["scores"]]
        return Result(
            variant,
            seed,
            dev={name: round(dev[f"stwr_{name}_f"], 4) for name in types},
            test={name: _figures(report["scores"][name]) for name in types},
            perspectives={
                value: {"texts": group["documents"], **_figures(group[DIRECT])}
                for value, group in report["breakdowns"].get("perspective", {}).items()
            },
            partial_matches={name: self._count_partial_matches(labels, name) for name in types},
        )

    def _differences(
        self, flair: Labels, bert: Labels, name: str
    ) -> Iterator[tuple[str, Difference]]:
        """Each with a verdict such as "only bert, rightly"."""
        pairs = zip(self._scored(flair, name), self._scored(bert, name), strict=True)
        for (gold, ours), (_, theirs) in pairs:
            for found in find_differences(gold, ours, theirs, name):
                verdict = "rightly" if found.right == found.marked_by else "wrongly"
                yield f"only {RIVALS[found.marked_by]}, {verdict}", found

    def count_disputes(self, flair: Labels, bert: Labels, name: str) -> dict[str, int]:
        counts = Counter(verdict for verdict, _ in self._differences(flair, bert, name))
        verdicts = (f"only {rival}, {how}" for rival in RIVALS for how in ("rightly", "wrongly"))
        return {verdict: counts[verdict] for verdict in verdicts}

    def list_disputes(self, flair: Labels, bert: Labels, name: str) -> Iterator[str]:
        for verdict, found in self._differences(flair, bert, name):
            yield f"{name}, {verdict}, {found.document}:{found.start_char}: {found.passage}"
