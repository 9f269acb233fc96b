"""Where a turn ends: at the next label, at a heading, or at what an editor has added."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from spacy_stwr.german.layout.headings import BARE, named_kind
from spacy_stwr.german.layout.lines import Line, looks_like_title
from spacy_stwr.german.turns.asides import find_asides
from spacy_stwr.german.turns.labels import OPENS_QUOTATION, Label, is_heading
from spacy_stwr.german.turns.speakers import is_same
from spacy_stwr.german.words import split_words
from spacy_stwr.schema import Extent

_CLOSE = re.compile(
    r"(?:Das (?:Gespräch|Interview) führte|Die Fragen stellte|Interview:|Zur Person\b|Fotos?:"
    r"|.{0,200}©|\(Schlu(?:ss|ß):? ).*|(?:Ende(?: de[rs] .*)?|(?:Der )?Vorhang(?: fällt)?)\.?",
    re.I,
)
# A turn in quotation marks ends with them.
_CLOSES = re.compile(r'[«»“”"]\.?$')
_WORD = re.compile(r"\w")
_FIRST_PERSON = re.compile(
    r'[^„»«“"]*?\b(?:ich|mi(?:r|ch)|meine?[mnrs]?|wir|uns(?:er\w*)?)\b', re.I
)

Paragraph = list[Line]


def _ends_scene(line: Line) -> bool:
    return is_heading(line.text) or bool(line.begins_paragraph and _CLOSE.fullmatch(line.text))


def _split_turn(lines: Sequence[Line], headings: set[int]) -> list[list[Paragraph]]:
    """The paragraphs from a label on, and then those from each heading on."""
    parts = [[[lines[0]]]]
    for last, line in pairwise(lines):
        if line.start_char in headings or _ends_scene(line):
            parts.append([[line]])
            continue
        # A subheading of an interview comes right before a question.
        is_last = line is lines[-1] and line.begins_paragraph
        is_after_sentence = last.text[-1] in ".!?" and last.text.count(" ") > 2
        if is_last and is_after_sentence and looks_like_title(line.text):
            break
        if line.begins_paragraph:
            parts[-1].append([])
        parts[-1][-1].append(line)
    return parts


def _find_sequels(text: str, parts: Sequence[Sequence[Paragraph]]) -> Iterator[Extent]:
    """An answer goes on after a subheading, up to its last paragraph in the first person."""
    for heading, *paragraphs in parts:
        title = heading[0].text.strip("#_*= ")
        if named_kind(title) or BARE.fullmatch(title):
            return
        extents = [(own[0].start_char, own[-1].end_char) for own in paragraphs]
        if ends := [end for start, end in extents if _FIRST_PERSON.match(text, start, end)]:
            yield extents[0][0], ends[-1]


def _find_quoted_end(text: str, start: int, end: int) -> int:
    """Where narration follows the quotations with which a turn begins. Asides are not narration."""
    words = split_words(text[start:end])
    quoted = [(start + words.starts[a], start + words.ends[b - 1]) for a, b in words.quotations]
    last = start
    for first, stop in sorted([*quoted, *find_asides(text, start, end)]):
        if _WORD.search(text, last, first):
            break
        last = max(last, int(stop))
    return last if last > start else end


def find_ranges(
    text: str, labels: Sequence[Label], lines: Sequence[Line], headings: set[int]
) -> Iterator[tuple[Label, list[Extent], int]]:
    """Each label with the ranges of its turn, which subheadings part, and with its scene."""
    firsts = [bisect_left(lines, (label.start_char,)) for label in labels]
    split = [_split_turn(lines[a:b], headings) for a, b in pairwise([*firsts, len(lines)])]
    # Notes may follow an interview. Where every other turn is one paragraph, so is the last.
    if not labels[-1].is_alone and all(len(parts[0]) == 1 for parts in split[:-1]):
        del split[-1][0][1:]
    quoted = [bool(OPENS_QUOTATION.match(text, label.end_char)) for label in labels]
    # In a play, a turn may begin with a quotation and go on. In a report, the marks show its end.
    is_report = 2 * sum(quoted) > len(labels)
    scene = 0
    for index, (label, (paragraphs, *rest)) in enumerate(zip(labels, split, strict=True)):
        if is_quoted := quoted[index]:
            ends = (n for n, own in enumerate(paragraphs, 1) if _CLOSES.search(own[-1].text[-3:]))
            del paragraphs[next(ends, len(paragraphs)) :]
        sequels = []
        # If the speaker does not come back, the heading may be that of another text.
        if rest and label.mark == ":" and not is_quoted:
            comes_back = any(is_same(label.name, own.name) for own in labels[index + 1 : index + 5])
            sequels = list(_find_sequels(text, rest)) if comes_back else []
        end = max(paragraphs[-1][-1].end_char, label.end_char)
        if is_quoted and is_report:
            end = _find_quoted_end(text, label.end_char, end)
        yield label, [(label.end_char, end), *sequels], scene
        scene += len(rest) > len(sequels)
