"""From an engine's prediction for a text to its finished stretches."""

from dataclasses import dataclass, field

from spacy_stwr.engines.protocol import Prediction, Verdict
from spacy_stwr.german.words import Words
from spacy_stwr.pipeline.decoding import propose
from spacy_stwr.schema import TYPES, Stretch


@dataclass(frozen=True)
class Decoding:
    """The settings that are chosen on dev for one set of weights."""

    thresholds: dict[str, float] = field(default_factory=lambda: dict.fromkeys(TYPES, 0.4))


def find_stretches(words: Words, prediction: Prediction, decoding: Decoding) -> list[Stretch]:
    candidates = propose(prediction, decoding.thresholds)
    verdicts = (
        prediction.judge(candidates) if prediction.judge else [Verdict(1.0) for _ in candidates]
    )
    return [
        Stretch(
            *words.characters(c.start, c.end),
            c.type,
            v.medium,
            v.score,
            None,
            v.nonfactual,
            **{role: [words.characters(*e) for e in found] for role, found in v.links.items()},
        )
        for c, v in zip(candidates, verdicts)
    ]
