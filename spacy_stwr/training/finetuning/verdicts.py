"""Decide whether training has made a part of the pipeline better."""

from dataclasses import dataclass
from enum import Enum, auto
from math import comb

from spacy_stwr.training.finetuning.measuring import Measure

# With fewer gold cases held out, the scores say nothing.
LEAST_CASES = 10
# A gain counts if tossing a coin at each changed place would give it no more often than this.
_CHANCE = 0.05


class Verdict(Enum):
    BETTER = auto()
    NO_BETTER = auto()
    WORSE = auto()
    UNTESTED = auto()


@dataclass
class Change:
    """The same text, measured before training and after it."""

    before: Measure
    after: Measure

    @property
    def improved(self) -> int:
        return len(self.before.faults - self.after.faults)

    @property
    def worsened(self) -> int:
        return len(self.after.faults - self.before.faults)

    @property
    def fallen(self) -> list[str]:
        """The scores that are lower now, in the places that are printed."""
        before, after = self.before.scores, self.after.scores
        return [
            name for name, (old, _) in before.items() if round(after[name][0], 3) < round(old, 3)
        ]

    @property
    def verdict(self) -> Verdict:
        first, (_, cases) = next(iter(self.before.scores.items()), ("", (0.0, 0)))
        if self.worsened > self.improved or first in self.fallen:
            return Verdict.WORSE
        if cases < LEAST_CASES:
            return Verdict.UNTESTED
        changed = self.improved + self.worsened
        chance = sum(comb(changed, n) for n in range(self.worsened + 1)) / 2**changed
        return Verdict.BETTER if chance <= _CHANCE else Verdict.NO_BETTER


@dataclass
class Outcome:
    """What became of the stretches or the characters, on the text held out and on the rest."""

    kept: Change
    learnt: Change

    @property
    def is_saved(self) -> bool:
        return self.kept.verdict is not Verdict.WORSE
