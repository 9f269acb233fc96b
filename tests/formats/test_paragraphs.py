import textwrap

import pytest

from spacy_stwr.formats.paragraphs import find_paragraphs, whole_paragraphs

LONG = (
    "Der Fischer hob das Netz, das er am Abend zuvor hinter dem Steg ausgelegt hatte, und fand "
    "nichts darin als einen alten Schuh. Er besah ihn lange von allen Seiten und warf ihn zurück."
)
PARAGRAPHS = [LONG, "»Ja.«", "»Wir rudern trotzdem«, sagte Imke.", f"{LONG} {LONG}", "Er schwieg."]


def paragraphs(text):
    return [" ".join(text[start:end].split()) for start, end in whole_paragraphs(text)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("width", [40, 72, 110, 1000])
@pytest.mark.parametrize(("gap", "indent"), [("\n\n", ""), ("\n", "  ")])
def test_paragraphs_do_not_depend_on_the_wrapping(gap, indent, width, line_end):
    text = gap.join(textwrap.fill(p, width, initial_indent=indent) for p in PARAGRAPHS)
    assert paragraphs(text.replace("\n", line_end)) == PARAGRAPHS


def test_wrapped_paragraphs_with_no_gap_or_indent_end_with_a_short_line():
    assert paragraphs("\n".join(textwrap.fill(p, 72) for p in PARAGRAPHS)) == PARAGRAPHS


def test_blank_lines_around_headings_leave_each_line_a_paragraph():
    text = "\n\n".join(["Erstes Kapitel", "\n".join(PARAGRAPHS)] * 2)
    assert paragraphs(text) == ["Erstes Kapitel", *PARAGRAPHS] * 2


def test_sentences_of_the_length_of_wrapped_lines_are_paragraphs():
    lines = [f"»Der Kahn ist leck, und wir rudern trotzdem«, sagte {name}." for name in "ABC"]
    assert paragraphs("\n".join(lines)) == lines


def test_a_stanza_is_one_paragraph_of_several_lines():
    text = "Der Kahn ist leck,\nDas Netz ist leer.\nWir rudern weg\nUnd nimmermehr.\n\nEr schwieg."
    assert len(paragraphs(text)) == 2
    assert [is_close for _, is_close in find_paragraphs(text)] == [False, True, True, True, False]
