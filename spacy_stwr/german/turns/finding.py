"""From a text to its labelled turns: who has each, and which of its words are spoken."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from spacy_stwr.german.layout.lines import split_lines
from spacy_stwr.german.turns.asides import find_asides, find_heckles
from spacy_stwr.german.turns.choosing import choose_labels
from spacy_stwr.german.turns.ending import find_ranges
from spacy_stwr.german.turns.labels import read_label
from spacy_stwr.german.turns.repeated import add_repeated, find_run_in, part_lines
from spacy_stwr.german.turns.speakers import Key, make_key, split_names
from spacy_stwr.schema import Extent

_WORDS = re.compile(r"(?=[\W_]*+\w)\s*(.*\S)", re.S)
# In characters: the most that the turns of a text without line breaks have on average.
_ONE_LINE = 1000


class LabelledTurn(NamedTuple):
    """`whole` takes in the label and the asides, and may hold other people's heckles.

    `names` are as the label has them: mostly one, and none if the speaker is unknown. Headings
    separate the scenes.
    """

    whole: Extent
    spoken: list[Extent]
    names: list[str]
    scene: int
    is_heckle: bool = False


def _find_spoken(text: str, start: int, end: int, asides: Sequence[Extent] = ()) -> list[Extent]:
    edges = [start, *(edge for aside in asides for edge in aside), end]
    parts = (_WORDS.match(text, *part) for part in zip(edges[::2], edges[1::2], strict=True))
    return [part.span(1) for part in parts if part]


def _lists_people(speech: str, speakers: set[Key]) -> bool:
    """A scene may begin with those who are on the stage: "Der Prinz. Conti. Die Vorigen."."""
    keys = [make_key(name) for name in re.split(r"[.,]| und ", speech) if name.strip()]
    return all(key in speakers or key == ("vorigen",) for key in keys)


def find_turns(text: str, headings: Sequence[Sequence[int]] = ()) -> list[LabelledTurn]:
    """The turns by their starts, or none if the text is not written in turns.

    `headings` are the ranges of characters that a file's markup shows as such.
    """
    lines = split_lines(text)
    # A table's cell may have all its turns on one line.
    if len(lines) == 1 and read_label(text, lines[0].start_char):
        run_in = list(find_run_in(text))
        lines = list(part_lines(lines, run_in)) if len(text) < _ONE_LINE * len(run_in) else lines
    if len(lines) < 2 or not (labels := choose_labels(text, lines)):
        return []
    labels = add_repeated(text, labels, lines)
    lines = list(part_lines(lines, labels))
    speakers = {make_key(label.name) for label in labels}
    turns: list[LabelledTurn] = []
    for label, ranges, scene in find_ranges(text, labels, lines, {start for start, _ in headings}):
        asides, spoken = [], []
        for start, end in ranges:
            asides += (own := find_asides(text, start, end))
            spoken += _find_spoken(text, start, end, own)
        is_first = not turns or turns[-1].scene != scene
        if is_first and label.mark == "." and _lists_people(text[label.end_char : end], speakers):
            spoken = []
        names = split_names(label.name, speakers)
        turns.append(LabelledTurn((label.start_char, end), spoken, names, scene))
        turns += [
            LabelledTurn(words, _find_spoken(text, *words), names, scene, is_heckle=True)
            for aside in asides
            for names, words in find_heckles(text, aside, speakers)
        ]
    return turns
