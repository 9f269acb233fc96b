"""Labels that can be told only because they repeat a speaker's name."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from spacy_stwr.german.layout.lines import Line
from spacy_stwr.german.turns.asides import find_asides
from spacy_stwr.german.turns.labels import BARE_DIRECTION, Label, is_upper, read_label

_AFTER_SENTENCE = re.compile(r"(?:[.!?…)\]][«»“”\"]?|\s[–—])\s+(?=\w)")


def find_run_in(text: str, known: Container[tuple[str, str]] | None = None) -> Iterator[Label]:
    """A court report sets labels in the middle of a line, and a PDF may lose a paragraph's end.

    They need a colon, or capitals and a stop. Otherwise they are names that someone says.
    `known` has the names and marks to look for.
    """
    for gap in _AFTER_SENTENCE.finditer(text):
        label = read_label(text, gap.end())
        if not label or not (label.mark == ":" or (label.mark and is_upper(label.name))):
            continue
        if known is None or (label.name, label.mark) in known:
            yield label


def _find_directed(text: str, labels: Sequence[Label], lines: Sequence[Line]) -> Iterator[Label]:
    """A play that has lost its italics has "Der Prinz an einem Arbeitstische. Klagen, nichts …"."""
    # Before a colon it needs a comma, as "Anna sagte:" is narration.
    names = {
        re.escape(label.name) + "(?=,[^.:!?]{1,300}:)" * (label.mark == ":") for label in labels
    }
    pattern = re.compile(f"({'|'.join(sorted(names))}){BARE_DIRECTION}")
    ends = {label.end_char for label in labels if not label.has_addition}
    has_line_each = len(labels) > 0.7 * len(lines)
    for last, line in pairwise(lines):
        begins = line.begins_paragraph or (has_line_each and last.ends_sentence)
        is_free = begins and last.end_char not in ends
        if is_free and (found := pattern.match(text, line.start_char)):
            yield Label(*found.span(), found[1], "", has_addition=True, is_alone=False)


def add_repeated(text: str, labels: Sequence[Label], lines: Sequence[Line]) -> list[Label]:
    """All labels in text order. None lies in another, or in brackets."""
    found, taken = list(labels), bytearray(len(text))
    for start, end in (*(label[:2] for label in labels), *find_asides(text, 0, len(text))):
        taken[start:end] = b"\1" * (end - start)
    starts = {label.start_char for label in labels}
    known = {(label.name, label.mark) for label in labels}
    for label in (*find_run_in(text, known), *_find_directed(text, labels, lines)):
        start, end = label[:2]
        if not taken[start] and starts.isdisjoint(range(start, end)):
            found.append(label)
            starts.add(start)
            taken[start:end] = b"\1" * (end - start)
    return sorted(found)


def part_lines(lines: Sequence[Line], labels: Sequence[Label]) -> Iterator[Line]:
    """The lines, with a new one beginning at each label."""
    starts = [label.start_char for label in labels]
    for line in lines:
        inside = starts[bisect_right(starts, line.start_char) : bisect_left(starts, line.end_char)]
        for start, end in pairwise([line.start_char, *inside, line.end_char]):
            part = line.text[start - line.start_char : end - line.start_char].rstrip()
            gap = line.gap if start == line.start_char else " "
            yield Line(start, start + len(part), part, gap)
