"""Whether labelled paragraphs are people's talk. A form or a list has labels too."""

import re
from collections.abc import Sequence
from functools import cache

from spacy_stwr.german.layout.lines import Line
from spacy_stwr.german.person_words import read_person_words
from spacy_stwr.german.spelling import fold
from spacy_stwr.german.turns.labels import Label
from spacy_stwr.german.turns.speakers import UNKNOWN, join_names

# The least share of the paragraphs that have a label, and that of the turns that sound like talk.
# A name without a colon is weaker evidence, so it needs more of both.
_LEAST_WITH_COLON, _LEAST = (0.05, 0.3), (0.2, 0.5)
# The least share of the turns that ask, address or answer someone, if labels may be things.
_LEAST_EXCHANGED = 0.25
# In characters: how soon a turn must sound like talk.
_OPENING = 500
_TALK = re.compile(
    r"[?!]|\b(?:(?i:ich|mi(?:r|ch)|du|di(?:r|ch)|wir|uns|euch|nein|ja)|Ihnen)\b|[\w,] Sie\b"
)
_EXCHANGE = re.compile(
    r"^(?:[„»«“\"]|(?:Ja|Nein|Doch)\b)|[?!]\W*$|\b(?:(?i:du|di(?:r|ch)|euch)|Ihnen)\b|[\w,] Sie\b"
)


@cache
def _read_names() -> frozenset[str]:
    return frozenset(fold(word) for word, _, _ in read_person_words())


def _are_people(speakers: Sequence[Sequence[str]], openings: Sequence[str]) -> bool:
    """Most labels have a word for a person, or else the speakers turn to each other."""
    labelled = [words for words in speakers if UNKNOWN not in words]
    named = sum(not _read_names().isdisjoint(map(fold, words)) for words in labelled)
    # A question without a label may be a heading, unless it addresses someone.
    exchanged = sum(
        bool(_EXCHANGE.search(opening.rstrip("?") if UNKNOWN in words else opening))
        for words, opening in zip(speakers, openings, strict=True)
    )
    return 2 * named > len(labelled) or exchanged >= _LEAST_EXCHANGED * len(openings)


def is_dialogue(text: str, labels: Sequence[Label], beginnings: Sequence[Line]) -> bool:
    """Whether a text is written in turns. `beginnings` are the lines that begin a paragraph."""
    keys = join_names([label.name for label in labels])
    speakers = [keys[label.name] for label in labels]
    if len(set(speakers)) < 2:
        return False
    ends = [*(label.start_char for label in labels[1:]), len(text)]
    openings = [
        text[label.end_char : min(end, label.end_char + _OPENING)].strip()
        for label, end in zip(labels, ends, strict=True)
    ]
    talking = sum(bool(_TALK.search(opening)) for opening in openings)
    has_colon = 2 * sum(label.mark == ":" for label in labels) > len(labels)
    paragraphs = [line for line in beginnings if line.text[0] not in "(["]
    if len(set(speakers)) == len(labels):
        # Nobody speaks twice, so nothing else may be in doubt.
        is_plain = len(labels) == len(paragraphs) or all(label.is_alone for label in labels)
        is_talk = has_colon and is_plain and talking == len(labels)
    else:
        least_labelled, least_talking = _LEAST_WITH_COLON if has_colon else _LEAST
        # A story has more speeches in quotation marks than labels.
        quoted = sum(line.text[0] in '„»«“"' for line in paragraphs)
        is_dense = len(labels) > max(least_labelled * len(paragraphs), quoted)
        is_talk = is_dense and talking >= least_talking * len(labels)
    return is_talk and _are_people(speakers, openings)
