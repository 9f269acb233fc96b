"""Decide whether a text is written in turns, and which of its possible labels are real ones."""

import re
from collections import Counter
from collections.abc import Sequence

from spacy_stwr.german.layout.lines import Line
from spacy_stwr.german.turns.labels import ARTICLES, Label, is_heading, is_upper, read_label
from spacy_stwr.german.turns.speakers import join_names

# The least share of the paragraphs that have a label, and that of the turns that sound like talk.
# A name without a colon is weaker evidence, so it needs more of both.
_LEAST_WITH_COLON, _LEAST = (0.05, 0.3), (0.2, 0.5)
# In characters: how soon a turn must sound like talk.
_OPENING = 500
_TALK = re.compile(
    r"[?!]|\b(?:(?i:ich|mi(?:r|ch)|du|di(?:r|ch)|wir|uns|euch|nein|ja)|Ihnen)\b|[\w,] Sie\b"
)
_AT_REST = re.compile(r"[.!?…:)\]–—-][ «»“”\"'‘’‹›*_]*$")


def _find_beginnings(text: str, lines: Sequence[Line]) -> list[tuple[Line, Label | None]]:
    """The lines that begin a paragraph, each with its possible label.

    Where blank lines do not part the turns, any line after the end of a sentence may begin one.
    """
    found, at_rest = [], True
    for line in lines:
        label = read_label(text, line.start_char)
        if at_rest or line.begins_paragraph or (label and is_upper(label.name)):
            found.append((line, label))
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
        if label.mark != mark or label not in is_free or label.name.islower():
            return False
        if label.has_addition or (in_capitals and mark == ":"):
            return True
        # In an interview, "Die Folge:" rather begins the second paragraph of an answer.
        is_odd = (len(speakers) == 2 and len(regular) > 4) or (_is_led(label) and not has_articles)
        if is_odd and len(speakers) < 3 and not (label.is_alone or in_capitals):
            return False
        return (label.is_alone, in_capitals) in usual or (mark == ":" and len(speakers) == 1)

    return list(filter(is_real, labels))


def _is_dialogue(text: str, labels: Sequence[Label], beginnings: Sequence[Line]) -> bool:
    keys = join_names([label.name for label in labels])
    speakers = [keys[label.name] for label in labels]
    if len(set(speakers)) < 2:
        return False
    ends = [*(label.start_char for label in labels[1:]), len(text)]
    talking = sum(
        bool(_TALK.search(text, label.end_char, min(end, label.end_char + _OPENING)))
        for label, end in zip(labels, ends, strict=True)
    )
    has_colon = 2 * sum(label.mark == ":" for label in labels) > len(labels)
    paragraphs = [line for line in beginnings if line.text[0] not in "(["]
    if len(set(speakers)) == len(labels):
        # Nobody speaks twice, so nothing else may be in doubt.
        is_plain = len(labels) == len(paragraphs) or all(label.is_alone for label in labels)
        return has_colon and is_plain and talking == len(labels)
    least_labelled, least_talking = _LEAST_WITH_COLON if has_colon else _LEAST
    # A story has more speeches in quotation marks than labels.
    quoted = sum(line.text[0] in '„»«“"' for line in paragraphs)
    is_dense = len(labels) > max(least_labelled * len(paragraphs), quoted)
    return is_dense and talking >= least_talking * len(labels)


def choose_labels(text: str, lines: Sequence[Line]) -> list[Label]:
    """The speakers' labels in text order, or none if the text is not written in turns."""
    beginnings = _find_beginnings(text, lines)
    if not (possible := [label for _, label in beginnings if label]):
        return []
    labels = _keep_usual(text, possible)
    return labels if _is_dialogue(text, labels, [line for line, _ in beginnings]) else []
