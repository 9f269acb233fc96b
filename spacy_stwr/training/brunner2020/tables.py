"""The tables of Brunner et al. 2020, section 5, from those of our own runs that have ended."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import mean, pstdev

from spacy_stwr.evaluation.report import Row
from spacy_stwr.schema import DIRECT, TYPES
from spacy_stwr.training.brunner2020.results import BERT, FLAIR, RIVALS, Figures, Result

_FIGURES = {"F1": "f1", "precision": "precision", "recall": "recall"}


def _spread(values: list[float]) -> str:
    return f"{mean(values):.3f}" + (f" ± {pstdev(values):.3f}" if len(values) > 1 else "")


def _figures(scores: Figures) -> Row:
    return {title: scores[key] for title, key in _FIGURES.items()}


def _share(partial: int, errors: int) -> str:
    return f"{partial / errors:.2f} of {errors}" if errors else "none"


class Tables:
    """A type's top model is the run with its best F1 on dev. The paper chose by test."""

    def __init__(self, runs: Mapping[str, Result]) -> None:
        self._runs = dict(sorted(runs.items(), key=lambda run: (run[1].variant, run[1].seed)))
        self._types = [name for name in TYPES if any(name in r.test for r in runs.values())]

    def _top(self, variants: Sequence[str] = RIVALS) -> dict[str, str]:
        """The name of each type's top run, if there is a run of these variants."""
        runs = {key: result for key, result in self._runs.items() if result.variant in variants}
        return {
            name: max(runs, key=lambda key: runs[key].dev[name]) for name in self._types if runs
        }

    def find_rivals(self) -> dict[str, tuple[str, str]]:
        """For each type, the top runs of FLAIR and BERT, once both have one."""
        flair, bert = self._top([FLAIR]), self._top([BERT])
        return {name: (flair[name], bert[name]) for name in flair if bert}

    def _averages(self) -> Iterator[Row]:
        for name in self._types:
            for variant in dict.fromkeys(result.variant for result in self._runs.values()):
                runs = [r.test[name] for r in self._runs.values() if r.variant == variant]
                spreads = {title: _spread([s[k] for s in runs]) for title, k in _FIGURES.items()}
                yield {"type": name, "variant": variant, "runs": len(runs), **spreads}

    def _each_run(self) -> Iterator[Row]:
        for r in self._runs.values():
            both = {n: f"{r.dev[n]:.3f} / {r.test[n]['f1']:.3f}" for n in self._types}
            yield {"variant": r.variant, "seed": r.seed, **both}

    def _disputes(self) -> Iterator[Row]:
        """Two runs that were made on different machines have not been compared."""
        for name, (flair, bert) in self.find_rivals().items():
            if disputes := self._runs[bert].disputes.get(flair):
                yield {"type": name, **disputes[name]}

    def make(self) -> dict[str, list[Row]]:
        """The tables for which there are runs."""
        top = {name: self._runs[key] for name, key in self._top().items()}
        perspectives = top[DIRECT].perspectives if DIRECT in top else {}
        tables = {
            "By token, as mean ± standard deviation (Table 3)": list(self._averages()),
            "The top models (Table 4)": [
                {"type": name, "variant": result.variant, **_figures(result.test[name])}
                for name, result in top.items()
            ],
            "Direct by perspective, with the top model (Table 6)": [
                {"perspective": value, "texts": scores["texts"], **_figures(scores)}
                for value, scores in perspectives.items()
            ],
            "The share of partial matches among the top models' errors": [
                {"type": name} | {k: _share(*v) for k, v in result.partial_matches[name].items()}
                for name, result in top.items()
            ],
            "Passages that only one configuration's top model marks": list(self._disputes()),
            "Each run's F1, on dev / on test": list(self._each_run()),
        }
        return {title: rows for title, rows in tables.items() if rows}
