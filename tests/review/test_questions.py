"""The questions about the cast, with which the page opens."""

import pytest
from browser import needs_chromium
from reviewing import Answering, dialogue

from spacy_stwr.cast import Character
from spacy_stwr.characters.protocol import Question
from spacy_stwr.review.questions import make_merge

TEXT = dialogue().text
BARON = (TEXT.index("Baron"), TEXT.index("Baron") + 5)
QUESTIONS = [
    Question("same", "lene", ["doerr", "botho"], 1200, [(25, 30), BARON]),
    Question("person", "doerr", [], 40, [BARON]),
    Question("narrator", "botho", ["doerr"], 7, [BARON]),
]
FIRST = "Is “Lene” the same person as one of these?"
SECOND, THIRD = "Is “Frau Dörr” a person?", "Who is the narrator?"


@pytest.fixture
def asking(page, monkeypatch):
    monkeypatch.setattr(Answering, "questions", QUESTIONS)
    page.start(dialogue())
    return page


def asked(page):
    return page.run("questionDialog.open ? one('#questions strong').textContent : null")


def cast(page):
    return [character.id for character in page.saved().cast]


@needs_chromium
def test_each_question_shows_passages_and_takes_one_key(asking):
    assert (asked(asking), asking.texts("#passages mark")) == (FIRST, ["Botho", "Baron"])
    asking.press("2")
    assert (asked(asking), cast(asking)) == (SECOND, ["botho", "doerr"])
    assert asking.report().startswith("“Lene” is now “Botho”.")
    asking.press("Delete")
    assert (asked(asking), cast(asking)) == (THIRD, ["botho"])


@needs_chromium
def test_an_answer_is_not_asked_for_again_but_a_skipped_question_is(asking):
    asking.keys("0 n 0")
    assert (asked(asking), asking.edits()) == (None, 2)
    assert "last question" in asking.report()
    asking.start(asking.saved())
    assert asked(asking) is None
    asking.click("#open-questions")
    assert asked(asking) == SECOND


@needs_chromium
def test_undo_goes_back_to_the_question(asking):
    before = asking.saved()
    asking.keys("1 n Control+z")
    assert asking.edits() == 1
    asking.press("Control+z")
    assert (asked(asking), asking.saved()) == (FIRST, before)


@needs_chromium
def test_no_key_or_tap_answers_a_question_that_was_not_shown(asking):
    with asking.slow_disk():
        asking.keys("0 Delete")
    assert (asked(asking), asking.edits()) == (SECOND, 1)
    asking.double_tap('[data-answer="0"]')
    assert (asked(asking), asking.edits()) == (THIRD, 2)


@needs_chromium
def test_any_other_answer_is_given_in_the_cast_dialog(asking):
    asking.press("c")
    assert asking.run("[castEditor.open, members.value, one('#find-member').value]") == [
        *(True, "lene", "")
    ]


@needs_chromium
def test_a_round_ends_and_offers_more(asking, monkeypatch):
    record = dialogue()
    record.cast += [Character(name=f"Gast {n}") for n in range(16)]
    questions = [Question("person", c.id, [], 9, [BARON]) for c in record.cast[3:]]
    monkeypatch.setattr(Answering, "questions", questions)
    asking.start(record)
    asking.keys("n " * 15)
    assert asked(asking) is None
    asking.click("#report button")
    assert asked(asking) == "Is “Gast 15” a person?"


@pytest.mark.parametrize(
    ("speaker", "other", "kept"),
    [
        (Character("botho", "Großmutter"), Character("lene", "Frau (2)"), "botho"),
        (Character("botho", "Konsulin"), Character("lene", "Bethsy", ["Bethsy"]), "lene"),
        (Character("botho", "Erzähler", ["ich"]), Character("lene", "Lene", ["Lene"]), "lene"),
        (Character("botho", "Wirt (2)"), Character("lene", "Wirt"), "lene"),
    ],
)
def test_the_better_name_stays(speaker, other, kept):
    record = dialogue()
    record.cast = [speaker, other]
    assert {make_merge(record, *ids).into for ids in [("botho", "lene"), ("lene", "botho")]} == {
        kept
    }
