"""The numbers that decide what the decoder makes of a prediction. A card stores them all."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from spacy_stwr.schema import TYPES


@dataclass(frozen=True)
class Rules:
    """The constants of the decoder's rules. Lengths count words.

    The defaults never change, since they stand for what a card of format 1 leaves out.
    """

    # A chapter or so, since a collection may change its convention.
    convention_reach: int = 3000
    # What the log odds of direct lose outside quotation marks, where no framed speech is unmarked.
    doubt: float = 6.0
    # The doubt is gone where this share of the framed speeches is unmarked.
    unmarked_share: float = 0.7
    # A text is taken to show one more marked speech in this many words than it does.
    words_per_speech: int = 600
    # How far a word between marks moves towards the mean of all words between them.
    pooling: float = 0.7
    # In the corpus, 98% of the words in quotations of this length are direct.
    long_quotation: int = 40
    # What their log odds gain.
    trust: float = 3.5
    # The probability that an inner quotation after a colon or with end punctuation is speech.
    inner_speech: float = 0.9
    edge_at_paragraph: float = 0.9
    # How much the evidence for an edge counts against that of the words between the edges.
    edge_weight: float = 0.5
    possible_edge: float = 0.05
    lowest_nested_threshold: float = 0.4
    # Two types are rivals if the inner has more than this share of the outer's words.
    rival_share: float = 0.9
    longest_interruption: int = 60
    # The probability from which a stretch continues an utterance, where that is expected or not.
    continues_if_expected: float = 0.05
    continues_otherwise: float = 0.4
    # Narration of more words than this ends a dialogue.
    longest_pause: int = 60
    # What is left of an edge between a pair of marks, where no frame interrupts the speech.
    edge_inside_marks: float = 0.0


# The rules whose work learning may do, each with the value at which it does nothing.
IDLE: dict[str, Any] = {
    **dict.fromkeys(["doubt", "pooling", "trust", "inner_speech", "edge_at_paragraph"], 0.0),
    **{"rival_share": 1.0, "longest_pause": -1, "edge_inside_marks": 1.0},
}


@dataclass(frozen=True)
class Decoding:
    """The rules, and the settings that `spacy-stwr tune` chooses on dev for one set of weights.

    A stretch's score is sigmoid(slope × logit(the engine's score) + offset), with its type's
    (slope, offset) from `calibration`. It stands if that is at least `veto` times its type's
    threshold, so that a lower threshold also lets more stretches stand. It is non-factual above
    the probability `nonfactual`.
    """

    thresholds: dict[str, float] = field(default_factory=lambda: dict.fromkeys(TYPES, 0.4))
    calibration: dict[str, Sequence[float]] = field(default_factory=dict)
    veto: float = 0.0
    nonfactual: float = 0.5
    rules: Rules = field(default_factory=Rules)

    def calibrate(self, score: float, name: str) -> float:
        slope, offset = self.calibration.get(name, (1.0, 0.0))
        odds = max(score, 1e-4) / max(1 - score, 1e-4)
        return 1 / (1 + math.exp(-offset) * odds**-slope)


def read_decoding(stored: Mapping[str, Any]) -> Decoding:
    """From a card's `decoding`. What it leaves out takes the default."""
    return Decoding(**{**stored, "rules": Rules(**stored.get("rules", {}))})
