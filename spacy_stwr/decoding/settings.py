"""The numbers that decide what the decoder makes of a prediction. A card stores them all."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from spacy_stwr.schema import TYPES


@dataclass(frozen=True)
class Rules:
    """The constants of the decoder's rules, as new weights get them. Lengths count words."""

    # A chapter or so, since a collection may change its convention.
    convention_reach: int = 3000
    # What the log odds of direct lose outside quotation marks, where no framed speech is unmarked.
    doubt: float = 3.0
    # The doubt is gone where this share of the framed speeches is unmarked.
    unmarked_share: float = 0.7
    # A text is taken to show one more marked speech in this many words than it does.
    words_per_speech: int = 600
    # In the corpus, 98% of the words in quotations of this length are direct.
    long_quotation: int = 40
    # What their log odds gain.
    trust: float = 3.5
    # The probability that an inner quotation after a colon or with end punctuation is speech.
    inner_speech: float = 0.9
    # The probability that a stretch is split at a paragraph, and an indirect one at a sentence.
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


@dataclass(frozen=True)
class Decoding:
    """The rules, and the settings that `spacy-stwr tune` chooses on dev for one set of weights.

    A stretch's score is sigmoid(slope × logit(the engine's score) + offset), with its type's
    (slope, offset) from `calibration`. The stretch is kept if that is at least `veto` times its
    type's threshold, so that a lower threshold also keeps more stretches. It is non-factual above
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
    """From a card's `decoding`."""
    return Decoding(**{**stored, "rules": Rules(**stored["rules"])})
