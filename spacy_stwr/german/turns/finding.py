"""From a text to its labelled turns: who has each, and which of its words are spoken."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from spacy_stwr.german.layout.lines import Line, looks_like_title, split_lines
from spacy_stwr.german.turns.asides import find_asides, find_heckles
from spacy_stwr.german.turns.choosing import choose_labels
from spacy_stwr.german.turns.labels import Label, is_heading, read_label
from spacy_stwr.german.turns.repeated import add_repeated, find_run_in, part_lines
from spacy_stwr.german.turns.speakers import Key, make_key, split_names
from spacy_stwr.schema import Extent

_CLOSE = re.compile(
    r"(?:Das (?:Gespräch|Interview) führte|Die Fragen stellte|Interview:|Zur Person\b|Fotos?:"
    r"|\(Schlu(?:ss|ß):? ).*|(?:Ende(?: de[rs] .*)?|(?:Der )?Vorhang(?: fällt)?)\.?",
    re.I,
)
_WORDS = re.compile(r"(?=[\W_]*+\w)\s*(.*\S)", re.S)
# A turn in quotation marks ends with them.
_OPENS, _CLOSES = re.compile(r'\s*[„»«“"]'), re.compile(r'[«»“”"]\.?$')
# In characters: the most that the turns of a text without line breaks have on average.
_ONE_LINE = 1000
_QUESTION = re.compile(r"\?\W*$")


class LabelledTurn(NamedTuple):
    """`whole` takes in the label and the asides, and may hold other people's heckles.

    `names` are as the label has them: mostly one, and none if the speaker is unknown. Headings
    part the scenes.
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


def _ends_scene(line: Line) -> bool:
    return is_heading(line.text) or bool(line.begins_paragraph and _CLOSE.fullmatch(line.text))


def _split_turn(lines: Sequence[Line], headings: set[int]) -> tuple[list[list[Line]], bool]:
    """The paragraphs from a label on, and whether a heading ends them before the next label."""
    paragraphs = [[lines[0]]]
    for last, line in pairwise(lines):
        if line.start_char in headings or _ends_scene(line):
            return paragraphs, True
        # A subheading of an interview stands right before a question.
        is_last = line is lines[-1] and line.begins_paragraph
        is_after_sentence = last.text[-1] in ".!?" and last.text.count(" ") > 2
        if is_last and is_after_sentence and looks_like_title(line.text):
            break
        if line.begins_paragraph:
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs, False


def _find_ranges(
    text: str, labels: Sequence[Label], lines: Sequence[Line], headings: set[int]
) -> Iterator[tuple[Label, int, int]]:
    """Each label with the end of its turn, and with its scene."""
    firsts = [bisect_left(lines, (label.start_char,)) for label in labels]
    split = [_split_turn(lines[a:b], headings) for a, b in pairwise([*firsts, len(lines)])]
    # Notes may follow an interview. Where every other turn is one paragraph, so is the last.
    if not labels[-1].is_alone and all(len(paragraphs) == 1 for paragraphs, _ in split[:-1]):
        del split[-1][0][1:]
    scene, other = 0, ""
    for label, following, (paragraphs, ends_scene) in zip(
        labels, [*labels[1:], None], split, strict=True
    ):
        if _OPENS.match(text, label.end_char):
            ends = (n for n, own in enumerate(paragraphs, 1) if _CLOSES.search(own[-1].text[-3:]))
            del paragraphs[next(ends, len(paragraphs)) :]
        goes_on = following and make_key(following.name)[-1] == make_key(label.name)[-1]
        last, end = paragraphs[-1][0].start_char, paragraphs[-1][-1].end_char
        is_asked = _QUESTION.search(paragraphs[-1][-1].text) and not label.is_alone
        # Many interviews name the interviewer only once.
        if goes_on and other and is_asked and len(paragraphs) > 1 and not ends_scene:
            yield label, paragraphs[-2][-1].end_char, scene
            yield label._replace(start_char=last, end_char=last, name=other), end, scene
        else:
            yield label, max(end, label.end_char), scene
        other = other if goes_on else label.name
        scene += ends_scene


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
    for label, end, scene in _find_ranges(text, labels, lines, {start for start, _ in headings}):
        asides = find_asides(text, label.end_char, end)
        spoken = _find_spoken(text, label.end_char, end, asides)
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
