"""Decide which of a text's possible labels are real ones."""

import re
from collections import Counter
from collections.abc import Sequence

from spacy_stwr.german.layout.lines import Line
from spacy_stwr.german.turns.conversing import is_dialogue
from spacy_stwr.german.turns.labels import ARTICLES, Label, is_heading, is_upper, read_label
from spacy_stwr.german.turns.speakers import join_names
from spacy_stwr.german.turns.unlabelled import add_unlabelled

_AT_REST = re.compile(r"[.!?…:)\]–—-][ «»“”\"'‘’‹›*_]*$")


def _find_beginnings(text: str, lines: Sequence[Line]) -> list[tuple[Line, Label | None]]:
    """The lines that begin a paragraph, each with its possible label.

    Where blank lines do not separate the turns, any line after the end of a sentence may begin one.
    """
    found: list[tuple[Line, Label | None]] = []
    at_rest, last = True, lines[0]
    width = 0.8 * sorted(len(line.text) for line in lines)[int(0.9 * len(lines))]
    for line in lines:
        label = read_label(text, line.start_char)
        if at_rest or line.begins_paragraph or (label and is_upper(label.name)):
            found.append((line, label))
        elif label and label.mark == ":" and (label.is_alone or found[-1][0] is last):
            # A title has no full stop, but it leaves room for the next word on its line.
            has_room = len(last.text) + len(label.name.split()[0]) < width
            if has_room and last.text[-1] not in ",;":
                found.append((line, label))
        last = line
        at_rest = bool(_AT_REST.search(line.text[-8:])) or (at_rest and is_heading(line.text))
    is_apart = [line.begins_paragraph for line, label in found if label]
    if sum(is_apart) > 0.7 * len(is_apart):
        return [(line, label) for line, label in found if line.begins_paragraph]
    return found


def _find_free(text: str, labels: Sequence[Label]) -> list[Label]:
    """What follows a name on a line of its own is speech, though it may be a single word."""
    free = [labels[0]]
    for label in labels[1:]:
        follows_name = not text[free[-1].end_char : label.start_char].strip()
        may_be_speech = label.mark == "." and not is_upper(label.name)
        if not (follows_name and may_be_speech) or free[-1].has_addition:
            free.append(label)
    return free


def _is_led(label: Label) -> bool:
    return label.name.split()[0].lower() in ARTICLES


def _keep_usual(text: str, labels: Sequence[Label]) -> list[Label]:
    """The labels of those who speak again and again, and the others that are set like them."""
    free = _find_free(text, labels)
    keys = join_names([label.name for label in labels])
    uses = Counter((keys[label.name], label.mark) for label in free)
    regular = [label for label in free if uses[keys[label.name], label.mark] > 1] or free
    ((mark, _),) = Counter(label.mark for label in regular).most_common(1)
    regular = [label for label in regular if label.mark == mark]
    speakers = {keys[label.name] for label in regular}
    styles = Counter((label.is_alone, is_upper(label.name)) for label in regular)
    usual = {style for style, count in styles.items() if count >= 0.1 * len(regular)}
    is_free, has_articles = set(free), any(map(_is_led, regular))

    def is_real(label: Label) -> bool:
        in_capitals = is_upper(label.name)
        if keys[label.name] in speakers:
            is_set_so = label.mark == mark and in_capitals in {upper for _, upper in usual}
            return is_set_so or in_capitals or label.has_addition
        # Where all names are in capitals, the mark may follow a stage direction without brackets.
        is_directed = label.has_addition and text[label.end_char - 1] == mark
        if is_directed and in_capitals and all(upper for _, upper in usual):
            return True
        if label.mark != mark or label not in is_free or label.name.islower():
            return False
        if label.has_addition or (in_capitals and mark == ":"):
            return True
        # In an interview, "Die Folge:" more likely begins the second paragraph of an answer.
        is_odd = (len(speakers) == 2 and len(regular) > 4) or (_is_led(label) and not has_articles)
        if is_odd and len(speakers) < 3 and not (label.is_alone or in_capitals):
            return False
        return (label.is_alone, in_capitals) in usual or (mark == ":" and len(speakers) == 1)

    return list(filter(is_real, labels))


def choose_labels(text: str, lines: Sequence[Line]) -> list[Label]:
    """The speakers' labels in text order, or none if the text is not written in turns."""
    beginnings = _find_beginnings(text, lines)
    if not (possible := [label for _, label in beginnings if label]):
        return []
    firsts = [line for line, _ in beginnings]
    labels = add_unlabelled(text, _keep_usual(text, possible), firsts)
    return labels if is_dialogue(text, labels, firsts) else []
