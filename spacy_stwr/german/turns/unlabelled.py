"""An interviewer's turns that have no label. Many papers set them in bold type instead."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from spacy_stwr.german.layout.lines import Line
from spacy_stwr.german.turns.labels import OPENS_QUOTATION, Label, is_heading
from spacy_stwr.german.turns.speakers import UNKNOWN, is_same, join_names

_QUESTION = re.compile(r"\?[ «»“”\"*_]*$")
_SENTENCE = re.compile(r"[.!?…][ «»“”\"*_]*$")


class _Remark(NamedTuple):
    """The last paragraph before a label. `interrupts` says that the same speaker goes on."""

    line: Line
    before: Label
    is_question: bool
    interrupts: bool


def _ending(text: str, start: int, end: int) -> str:
    return text[start:end].rstrip()[-8:]


def _find_remarks(
    text: str, labels: Sequence[Label], beginnings: Sequence[Line]
) -> Iterator[_Remark]:
    for label, following in pairwise(labels):
        line = beginnings[bisect_left(beginnings, (following.start_char,)) - 1]
        if not text[label.end_char : line.start_char].strip():
            continue
        # What follows a turn in quotation marks is narration.
        if OPENS_QUOTATION.match(text, label.end_char) or is_heading(line.text):
            continue
        ending = _ending(text, line.start_char, following.start_char)
        is_question = line.begins_paragraph and not label.is_alone and _QUESTION.search(ending)
        interrupts = is_same(label.name, following.name)
        if _SENTENCE.search(ending) and line.text[0] not in "([" and (is_question or interrupts):
            yield _Remark(line, following, "?" in ending, interrupts)


def _make_label(line: Line, name: str) -> Label:
    return Label(line.start_char, line.start_char, name, ":", has_addition=False, is_alone=False)


def _label_all(
    text: str, labels: Sequence[Label], remarks: Sequence[_Remark], beginnings: Sequence[Line]
) -> list[Label]:
    """Where most answers follow a remark, these are the interviewer's, who may have begun."""
    first, second = labels[:2]
    index = bisect_left(beginnings, (first.start_char,))
    is_asked = _QUESTION.search(_ending(text, 0, first.start_char))
    opening = list(beginnings[index - 1 : index]) if is_asked else []
    own = text[first.end_char : second.start_char]
    is_host = remarks[0].before != second and "?" in (own.rstrip()[-1:] if opening else own)
    if is_host:
        opening, remarks = [], [r for r in remarks if not is_same(r.before.name, first.name)]
    questions = len(opening) + sum(remark.is_question for remark in remarks)
    if 2 * len(remarks) < len(labels) - is_host or not (is_host or 3 * questions >= len(remarks)):
        return []
    # Without any question, they may as well be stage directions.
    name = first.name if is_host and questions else UNKNOWN
    return [_make_label(line, name) for line in (*opening, *(r.line for r in remarks))]


def _label_some(labels: Sequence[Label], remarks: Sequence[_Remark]) -> Iterator[Label]:
    """A question between two answers of one speaker is the other's, if there are only two."""
    names = {key: name for name, key in join_names([label.name for label in labels]).items()}
    pair = list(names.values()) if len(names) == 2 else []
    for line, before, is_question, interrupts in remarks:
        if is_question and interrupts and line.begins_paragraph and not before.is_alone:
            others = (name for name in pair if not is_same(name, before.name))
            yield _make_label(line, next(others, UNKNOWN))


def add_unlabelled(text: str, labels: Sequence[Label], beginnings: Sequence[Line]) -> list[Label]:
    """The labels, and an empty one before each unlabelled turn. `beginnings` begin paragraphs."""
    if not (remarks := list(_find_remarks(text, labels, beginnings))):
        return list(labels)
    added = _label_all(text, labels, remarks, beginnings) or _label_some(labels, remarks)
    return sorted([*labels, *added])
