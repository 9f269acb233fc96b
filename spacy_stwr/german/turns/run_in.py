"""Labels in the middle of a line: a court report sets them so, and a PDF may lose a paragraph."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

from spacy_stwr.german.layout.lines import Line
from spacy_stwr.german.turns.asides import find_asides
from spacy_stwr.german.turns.labels import Label, is_upper, read_label

_AFTER_SENTENCE = re.compile(r"(?:[.!?…)\]][«»“”\"]?|\s[–—])\s+(?=\w)")


def add_run_in_labels(
    text: str, labels: Sequence[Label], lines: Sequence[Line]
) -> tuple[list[Label], list[Line]]:
    """The labels with those that repeat one after a sentence, and the lines, parted at each.

    Such a label needs a colon, or capitals and a stop. Otherwise it is a name that someone says.
    """
    known = {(one.name, one.mark) for one in labels if one.mark == ":" or is_upper(one.name)}
    found = {label.start_char: label for label in labels}
    taken = bytearray(len(text))
    for start, end in (*(label[:2] for label in labels), *find_asides(text, 0, len(text))):
        taken[start:end] = b"\1" * (end - start)
    for gap in _AFTER_SENTENCE.finditer(text):
        label = None if taken[gap.end()] else read_label(text, gap.end())
        if label and label.mark and (label.name, label.mark) in known:
            found[label.start_char] = label
            taken[label.start_char : label.end_char] = b"\1" * (label.end_char - label.start_char)
    starts, parted = sorted(found), []
    for line in lines:
        inside = starts[bisect_right(starts, line.start_char) : bisect_left(starts, line.end_char)]
        for start, end in pairwise([line.start_char, *inside, line.end_char]):
            part = text[start:end].rstrip()
            gap_before = line.gap if start == line.start_char else " "
            parted.append(Line(start, start + len(part), part, gap_before))
    return [found[start] for start in starts], parted
