from random import Random

import pytest

from spacy_stwr.german.context import find_quoted
from spacy_stwr.german.words import split_words
from spacy_stwr.training.sampling.augmentation import swap_marks


def read(text, **markup):
    return " ".join(split_words(text, **markup).forms)


def headings(text):
    words = split_words(text)
    return [text[slice(*words.characters(*extent))] for extent in words.headings]


@pytest.mark.parametrize(
    "gap",
    [
        "\n\n– 9 –\n\n",
        "\n- 9 -\n",
        "\r\n\r\n64\r\n\r\n",
        "\n\nSeite 3 von 12\n\n",
        "\n64\n\f",
        "\n\n64\n\n\fDas Haus am Wehr\n\n",
        "\n\f64\nDas Haus am Wehr\n\n",
        "\n\f64   Das Haus am Wehr\n\n",
    ],
)
def test_what_belongs_to_the_page_is_no_word(gap):
    assert read(f"Sie sagte,{gap}es sei spät.") == "Sie sagte , es sei spät ."


def test_a_running_head_is_known_by_its_repeats():
    text = "".join(f"Er ging und\n\fDas Haus am Wehr {page}\nkam. " for page in (7, 8, 9))
    assert read(text) == " ".join(["Er ging und kam ."] * 3)


@pytest.mark.parametrize(
    "text",
    [
        "Im Jahre\n1870\nkam er.",
        "Er schwieg.\n\n2\n\nEs tagte.",
        "Er ging in das\n\fHaus und sagte:\n\nNein.",
        "Er ging in das\n\fHaus seines Vaters und\nblieb.",
        "Er schwieg.\n\fZweites Kapitel\n\nEs tagte.",
    ],
)
def test_the_text_beside_a_break_stays(text):
    assert read(text) == read(" ".join(text.split()))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Erstes Kapitel\n\nAm Wehr\n\nEs tagte.", ["Erstes Kapitel", "Am Wehr"]),
        ("Er ging.\nKapitel 2\nEs tagte.", ["Kapitel 2"]),
        ("Er ging.\n\nIII.\n\nEs tagte.\n\n## Schluss\n\nAus.", ["III.", "## Schluss"]),
        ("»Er ging.\n\nZweites Kapitel.\n\nEs tagte.«", ["Zweites Kapitel."]),
        ("»Komm bald.\n\nDeine Effi\n\nGrüße alle.«", []),
        ("Er las\nKapitel 2\nund schlief.", []),
        ("Er ging.\n\nDann kam er in das\n\n64\n\nHaus.", []),
        ("Er ging.\n\nEs tagte", []),
    ],
)
def test_headings_of_a_plain_string(text, found):
    assert headings(text) == found


@pytest.mark.parametrize(
    ("text", "quotations", "expected"),
    [
        ("Komm, bat sie. Nein!", [[0, 4], [15, 20]], "„ Komm “ , bat sie . „ Nein ! “"),
        ("Ja. Nein.", [[0, 3], [4, 9]], "„ Ja . “ „ Nein . “"),
        ("Er rief Halt", [[0, 12], [8, 12]], "„ Er rief „ Halt “ “"),
        ("»Komm«, bat sie.", [[0, 6]], "„ Komm “ , bat sie ."),
        ("»Komm«, bat sie.", [[1, 5]], "„ Komm “ , bat sie ."),
        ("Ja  so", [[3, 3], [90, 99]], "Ja so"),
    ],
)
def test_markup_stands_for_marks(text, quotations, expected):
    words = split_words(text, quotations=quotations)
    assert " ".join(words.forms) == expected
    assert len(words.quotations) == expected.count("„")


def test_a_short_quotation_in_markup_is_no_title():
    text = "Er kam.\n\nNein\n\nSie ging."
    assert split_words(text, quotations=[[9, 13]]).headings == []
    assert split_words(text, quotations=[[9, 13]], headings=[[9, 13]]).headings == [(3, 6)]


def test_the_mark_that_a_drop_cap_replaced_is_implied():
    text = "Er rief: »Fort.\n\nKapitel 2\n\nEs brennt!« rief sie."
    words = split_words(text)
    assert [text[slice(*words.characters(*q))] for q in words.quotations] == ["Es brennt!«"]
    assert not find_quoted(words)[slice(*words.headings[0])].any()
    assert len(swap_marks(text, Random(0))) == len(text)
