"""The model-labelled cases of cases.jsonl, and how a result is compared with them."""

import json
import re
from pathlib import Path

_LINES = Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").splitlines()
CASES = [json.loads(line) for line in _LINES]


def _words(*texts):
    return re.findall(r"\w+", " ".join(map(str, texts)))


def _has_word(mentions, word):
    return set(_words(word)) <= set(_words(*mentions))


_CHECKS = {
    "type": lambda span, value: span.label_ == value,
    "text": lambda span, value: _words(span) == _words(value),
    "medium": lambda span, value: span._.stwr_medium == value,
    "level": lambda span, value: span._.stwr_level == value,
    "frame": lambda span, value: _words(*span._.stwr_frames) == _words(value),
    "cue": lambda span, value: _has_word(span._.stwr_cues, value),
    "speaker": lambda span, value: _has_word(span._.stwr_speakers, value),
    "utterance": lambda span, value: span._.stwr_utterance == value,
}


def differences(doc, case):
    """What is wrong with an annotated Doc; empty if it is right."""
    spans, expected = doc.spans["stwr"], case["expect"]
    if len(spans) != len(expected):
        return [f"found {[(span.label_, span.text) for span in spans]}"]
    return [
        f"{span.text!r}: {name} is not {value!r}"
        for span, wanted in zip(spans, expected, strict=True)
        for name, value in wanted.items()
        if not _CHECKS[name](span, value)
    ]
