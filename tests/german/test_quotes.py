import pytest

from spacy_stwr.german.context import (
    CONTEXT_NAMES,
    by_quotation_rule,
    describe_context,
    find_quote_depth,
)
from spacy_stwr.german.words import split_words


def quotations(text):
    words = split_words(text)
    return [text[slice(*words.characters(start + 1, end - 1))] for start, end in words.quotations]


@pytest.mark.parametrize(
    "marks",
    [
        "»|«",
        "«|»",
        "„|“",
        '„|"',
        "“|”",
        '"|"',
        ">>|<<",
        ",,|''",
        "‚|‘",
        "'|'",
        "›|‹",
        "» | «",
        "« | »",
        '""|""',
    ],
)
def test_every_convention_is_read(marks):
    opening, closing = marks.split("|")
    text = f"{opening}Komm!{closing} bat sie. Er rief: {opening}Nie{closing}, und ging."
    assert quotations(text) == ["Komm!", "Nie"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("»Er rief: ›Halt!‹ und lief.«", ["Er rief: ›Halt!‹ und lief.", "Halt!"]),
        ("„Lies den „Faust“ bald.“", ["Lies den „Faust“ bald.", "Faust"]),
        ("„Wir gingen.\n\n„Es schneite.“ Aus.", ["Es schneite."]),
        ("rief:»Halt!«Dann", ["Halt!"]),
        ("« Komm », bat sie. Es tagte. « Geh ! » rief er.", ["Komm", "Geh !"]),
        ('"Er sagte "ja"", rief sie.', ['Er sagte "ja"', "ja"]),
        ('„Halt“, rief er. Es maß 2" und brach. „Au", rief sie.', ["Halt", "Au"]),
        (
            '„Es maß 2" und brach“, rief er. „Es war 1870", sagte sie.',
            ['Es maß 2" und brach', "Es war 1870"],
        ),
        ('Er sagte : " Komm " , und " geh " .', ["Komm", "geh"]),
        ("«Ja», sagte er. »Nein«, sagte sie.", ["Ja", "Nein"]),
        ("Max' Hut und Thomas' Stock lagen auf 'm Tisch, wo's zog.", []),
        ("'Das ist Hans' Hut, glaub's nur', sagte sie.", ["Das ist Hans' Hut, glaub's nur"]),
    ],
)
def test_marks_are_paired(text, expected):
    assert quotations(text) == expected


def test_an_arrow_is_no_mark():
    assert not split_words("» Weiterlesen\n\nDie Bahn fährt wieder.").opens.any()


def test_the_rule_looks_both_ways():
    words = split_words("und so fort.« Er ging. »Dann aber")
    direct = [form for form, yes in zip(words.forms, by_quotation_rule(words), strict=True) if yes]
    assert " ".join(direct) == "und so fort . “ „ Dann aber"


def test_a_mark_without_a_partner_reaches_across_an_inner_quotation():
    words = split_words("er rief: ›Halt!‹ und lief.« Aus")
    assert find_quote_depth(words).tolist() == [1, 1, 1, 2, 2, 2, 2, 1, 1, 1, 1, 0]
    assert by_quotation_rule(words).tolist() == [True] * 11 + [False]


def test_the_middle_of_a_long_speech_knows_its_marks():
    words = split_words("Er begann: »" + "ich ging weiter und " * 500 + "kam an.« Es war still.")
    context = dict(zip(CONTEXT_NAMES, describe_context(words)[1000], strict=True))
    assert (context["in_pair"], context["after_opening"], context["before_closing"]) == (1, 1, 1)
    assert context["first_person_share"] == 0
