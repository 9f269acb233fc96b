"""The tables of Brunner et al. 2020, section 5, from the results of our own runs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import mean, pstdev
from typing import Any

from spacy_stwr.evaluation.comparison import Comparison
from spacy_stwr.evaluation.report import Row, make_report
from spacy_stwr.evaluation.token_runs import Difference, find_differences, find_partial_matches
from spacy_stwr.schema import DIRECT, TYPES, Record, Stretch
from spacy_stwr.training.brunner2020.experiments import BERT, FLAIR, Result

_FIGURES = {"F1": "f1", "precision": "precision", "recall": "recall"}
_RIVALS = FLAIR, BERT


def _spread(values: list[float]) -> str:
    return f"{mean(values):.3f}" + (f" ± {pstdev(values):.3f}" if len(values) > 1 else "")


def _figures(scores: dict[str, Any]) -> Row:
    return {title: scores[key] for title, key in _FIGURES.items()}


def _share(flags: list[bool]) -> str:
    return f"{mean(flags):.2f} of {len(flags)}" if flags else "none"


class Tables:
    """A type's top model is the run with its best F1 on dev. The paper chose by test."""

    def __init__(self, results: Sequence[Result], test: Sequence[Record]) -> None:
        self._gold = list(map(Comparison, test))
        self._runs = [
            (result, make_report(list(zip(self._gold, result.test, strict=True))))
            for result in results
        ]
        self._types = [name for name in TYPES if name in self._runs[0][1]["scores"]]

    def _top(self, name: str, variants: Sequence[str] = _RIVALS) -> tuple[Result, dict[str, Any]]:
        runs = (run for run in self._runs if run[0].variant in variants)
        return max(runs, key=lambda run: run[0].dev[name])

    def _scored(self, result: Result, name: str) -> list[tuple[Comparison, list[Stretch]]]:
        """The texts that give a type's score: those labelled for it alone, if there are any."""
        pairs = [p for p in zip(self._gold, result.test, strict=True) if name in p[0].types]
        return [pair for pair in pairs if pair[0].types == [name]] or pairs

    def _averages(self) -> Iterator[Row]:
        for name in self._types:
            for variant in dict.fromkeys(result.variant for result, _ in self._runs):
                runs = [report["scores"][name] for r, report in self._runs if r.variant == variant]
                spreads = {title: _spread([s[k] for s in runs]) for title, k in _FIGURES.items()}
                yield {"type": name, "variant": variant, "runs": len(runs), **spreads}

    def _top_models(self) -> Iterator[Row]:
        for name in self._types:
            result, report = self._top(name)
            yield {"type": name, "variant": result.variant, **_figures(report["scores"][name])}

    def _perspectives(self) -> Iterator[Row]:
        for value, group in self._top(DIRECT)[1]["breakdowns"].get("perspective", {}).items():
            yield {"perspective": value, "texts": group["documents"], **_figures(group[DIRECT])}

    def _partial_matches(self) -> Iterator[Row]:
        for name in self._types:
            found = [find_partial_matches(*p, name) for p in self._scored(self._top(name)[0], name)]
            positives, negatives = ([f for pair in found for f in pair[side]] for side in (0, 1))
            yield {
                "type": name,
                "false positives": _share(positives),
                "false negatives": _share(negatives),
            }

    def _differences(self, name: str) -> Iterator[Difference]:
        first, second = (self._scored(self._top(name, [v])[0], name) for v in _RIVALS)
        for (gold, ours), (_, theirs) in zip(first, second, strict=True):
            yield from find_differences(gold, ours, theirs, name)

    def _disputes(self) -> Iterator[Row]:
        for name in self._types:
            counts = Counter((d.marked_by, d.right) for d in self._differences(name))
            yield {"type": name} | {
                f"only {variant}, {verdict}": counts[model, right]
                for model, variant in enumerate(_RIVALS)
                for verdict, right in [("rightly", model), ("wrongly", 1 - model)]
            }

    def make(self) -> dict[str, list[Row]]:
        return {
            "By token, as mean ± standard deviation (Table 3)": list(self._averages()),
            "The top models (Table 4)": list(self._top_models()),
            "Direct by perspective, with the top model (Table 6)": list(self._perspectives()),
            "The share of partial matches among the top models' errors": list(
                self._partial_matches()
            ),
            "Passages that only one configuration's top model marks": list(self._disputes()),
        }

    def list_differences(self) -> Iterator[str]:
        for name in self._types:
            for found in self._differences(name):
                verdict = "rightly" if found.right == found.marked_by else "wrongly"
                place = f"{found.document}:{found.start_char}"
                model = _RIVALS[found.marked_by]
                yield f"{name}, only {model}, {verdict}, {place}: {found.passage}"
