import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_stwr.german.spelling import fold, modern_spellings
from spacy_stwr.german.words import split_words


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("Der Muͤller ſagte", "Der Müller sagte"),
        (unicodedata.normalize("NFD", "Müde Bären"), "Müde Bären"),
        ("er er-\nklärte, sie ver-\r\n  stand", "er erklärte , sie verstand"),
        ("ge¬ sprungen, ge\u00adsprungen", "gesprungen , gesprungen"),
        ("Haus-\nund Hofmeister", "Haus - und Hofmeister"),
        ("Nord-\nAmerika", "Nord - Amerika"),
        ("\ufeffEr kam _sehr_ spät", "Er kam sehr spät"),
        ("ja -- nein — doch - nie", "ja – nein – doch – nie"),
        ("so… und so. . . und so....", "so ... und so ... und so ..."),
        ("ﬁnden", "finden"),
        ("Student:innen, Beamte*innen, Bürger/-innen", "Studentinnen , Beamteinnen , Bürgerinnen"),
        ("jede:r Leser_in", "jeder Leserin"),
        ("Er sagte:in Ulm, um 9:30", "Er sagte : in Ulm , um 9 : 30"),
        ("Herr L i n d n e r kam n i ch t", "Herr Lindner kam nicht"),
        ("ſ e h r  m ü d e, H A L T", "sehr müde , HALT"),
        ("E T A Hoffmann u. a. m., a b", "E T A Hoffmann u . a . m . , a b"),
        ("Er\u200bsagte,\u200bja, Auf\u200clage", "Er sagte , ja , Auflage"),
    ],
)
def test_typography_is_undone(text, forms):
    assert split_words(text).forms == forms.split()


@pytest.mark.parametrize(
    "spellings",
    [("Thür", "Tür", "Tuer"), ("seyn", "sein"), ("daß", "dass"), ("studirt", "studiert")],
)
def test_old_and_new_spellings_fold_to_one_key(spellings):
    assert len({fold(spelling) for spelling in spellings}) == 1


def test_the_subjunctive_keeps_its_own_key():
    assert fold("hätte") != fold("hatte")


@pytest.mark.parametrize(("old", "new"), [("Thür", "Tür"), ("Jhre", "Ihre"), ("ueber", "über")])
def test_modern_spellings_include_the_right_one(old, new):
    assert new in modern_spellings(old)


def test_line_wraps_do_not_change_the_words():
    text = "Er sagte: \"Komm - oder bleib\", und sie rief: ,,Nie!'' Dann war es still . . . ganz."
    text += " Im Jahr 1870 kam er n i c h t zu Kapitel 2 und Seite 9 zurück."
    for width in range(4, 40):
        wrapped = "\r\n".join(
            textwrap.wrap(text, width, break_on_hyphens=False, break_long_words=False)
        )
        assert split_words(wrapped).forms == split_words(text).forms


def test_paragraphs_begin_after_blank_lines():
    words = split_words("Eins\r\nzwei\r\n \r\ndrei\n\nvier\n\n")
    assert [words.forms[index] for index in words.paragraph_starts] == ["drei", "vier"]


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.text(st.sampled_from("aſͤ »«„“\"'‚‘,.-\n¬_\u00ad\f1I") | st.characters(), max_size=40))
def test_words_are_ordered_and_in_bounds(text):
    words = split_words(text)
    edges = [edge for pair in zip(words.starts, words.ends, strict=True) for edge in pair]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
    assert all(words.forms)
    assert words.depth.min(initial=0) >= 0
