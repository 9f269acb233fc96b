"""Test cases as marked-up sentences: "Sie fragte, [indirect ob er komme]."."""

import re

from spacy_stwr.schema import TYPES, Record, Stretch, in_text_order

_BRACKET = re.compile(rf"\[({'|'.join(TYPES)}) |\]")


def from_markup(marked, id="example"):
    text, stretches, unclosed, position = "", [], [], 0
    for match in _BRACKET.finditer(marked):
        text += marked[position : match.start()]
        position = match.end()
        if match[1]:
            unclosed.append((len(text), match[1]))
        else:
            start, name = unclosed.pop()
            stretches.append(Stretch(start, len(text), name))
    return Record(id, text + marked[position:], in_text_order(stretches))


def to_markup(record):
    inserts = []
    for number, stretch in enumerate(in_text_order(record.stretches)):
        inserts.append((stretch.start_char, 1, number, f"[{stretch.type} "))
        inserts.append((stretch.end_char, 0, -number, "]"))
    text = record.text
    for position, _, _, bracket in sorted(inserts, reverse=True):
        text = text[:position] + bracket + text[position:]
    return text
