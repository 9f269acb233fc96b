"""The runs that Brunner et al. 2020 compare, in the order in which they are made."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from spacy_stwr.training import fitting
from spacy_stwr.training.brunner2020.results import BERT, FLAIR

_OVERLAP = 50


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]


@dataclass(frozen=True)
class Run:
    variant: str
    seed: int
    config: Path
    overrides: dict[str, Any]

    @cached_property
    def name(self) -> str:
        """That of its folder. It changes with any setting, so that no stale run is used."""
        settings = fitting.read_config(self.config, self.overrides).to_str()
        return f"{self.variant}-{self.seed}-{digest(settings)}"


def plan_runs(flair: Path, bert: Path, overrides: dict[str, Any], *, seeds: int) -> list[Run]:
    """Both configurations, seed by seed; then one run with overlap and one without adaptation."""
    unadapted = {"paths.bert": fitting.read_config(bert, overrides)["paths"].get("base")}
    variants = [
        *(
            (name, seed, config, {})
            for seed in range(seeds)
            for name, config in [(BERT, bert), (FLAIR, flair)]
        ),
        (f"{FLAIR}-overlapping", 0, flair, {"run.overlap": _OVERLAP}),
        (f"{BERT}-unadapted", 0, bert, unadapted),
    ]
    return [
        Run(name, seed, config, overrides | own | {"system.seed": seed})
        for name, seed, config, own in variants
    ]
