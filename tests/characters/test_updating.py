"""What follows from an edit in a review, and what a review asks about the cast."""

from dataclasses import replace

import pytest

from spacy_stwr.cast import Character
from spacy_stwr.characters.updating import _follow
from spacy_stwr.records import to_record
from spacy_stwr.review.cast_edits import AddCharacter, DeleteCharacter, GiveName, KeepCharacter
from spacy_stwr.review.draft import Draft
from spacy_stwr.review.questions import make_merge
from spacy_stwr.review.stretch_edits import Add, Confirm, Delete, SetPeople
from spacy_stwr.schema import Stretch

TALK = (
    "Anna trat zu Otto ans Fenster.\n\n»Kommst du mit?« fragte Anna.\n\n"
    "»Ich weiß es nicht«, sagte Otto.\n\n»Warum nicht?«\n\n»Es regnet.«\n\n"
)
INN = (
    "Am Abend kam Otto in die Schenke. Der Wirt stand hinter dem Tisch.\n\n"
    "»Was darf es sein? Wir haben Bier und Wein, und von gestern ist noch Braten da«, sagte der "
    "Wirt.\n\n»Ein Bier«, sagte Otto.\n\n»Das kommt sofort, setzen Sie sich nur«, sagte der Wirt."
    "\n\n»Guten Abend«, sagte Karl.\n\n»Setz dich«, sagte Otto.\n\n"
)


@pytest.fixture(scope="module")
def story(nlp):
    return to_record(nlp(TALK * 12 + INN + TALK * 12))


@pytest.fixture
def draft(nlp, story):
    return Draft(story, nlp.get_pipe("stwr_characters").engine.make_assistant)


def make(draft, edit):
    """Make an edit, and return the indexes of the stretches whose people have changed."""
    before = draft.version.record.stretches
    draft.go_to(draft.try_edit(edit))
    pairs = enumerate(zip(before, draft.version.record.stretches, strict=True))
    return [
        n for n, (a, b) in pairs if (a.characters, a.addressees) != (b.characters, b.addressees)
    ]


def find(draft, words):
    record = draft.version.record
    return next(n for n, s in enumerate(record.stretches) if words in record.text[slice(*s.extent)])


def speaker(draft, words):
    return draft.version.record.stretches[find(draft, words)].characters


def said(by, to, score):
    return Stretch(0, 5, "direct", characters=[by], addressees=[to], character_score=score)


@pytest.mark.parametrize(
    ("without", "with_edit", "result"),
    [
        (said("anna", "otto", 0.8), said("karl", "anna", 0.9), said("karl", "anna", 0.9)),
        (said("anna", "otto", 0.8), said("anna", "karl", 0.9), said("anna", "karl", 0.8)),
        # The model thought so anyway.
        (said("karl", "anna", 0.9), said("karl", "anna", 0.9), said("anna", "otto", 0.8)),
        # The edit is not about her.
        (said("anna", "otto", 0.8), said("anna", "frau", 0.9), said("anna", "otto", 0.8)),
        (said("anna", "otto", 0.8), said("frau", "otto", 0.9), said("anna", "otto", 0.1)),
        # The model is unsure.
        (said("anna", "otto", 0.8), said("karl", "otto", 0.4), said("anna", "otto", 0.6)),
    ],
)
def test_a_neighbour_changes_only_as_follows_from_the_edit(without, with_edit, result):
    assert _follow(said("anna", "otto", 0.8), without, with_edit, {"karl"}) == result


def test_confirming_changes_no_other_stretch(draft):
    assert [make(draft, Confirm(kind="confirm", index=index)) for index in range(8)] == [[]] * 8


def test_a_correction_stays_near_and_brings_in_nobody_else(draft, story):
    changed = make(draft, SetPeople(kind="people", index=2, layer="characters", ids=["karl"]))
    assert 2 in changed
    assert max(changed) < 20
    assert all(draft.version.record.stretches[n].characters != ["wirt"] for n in changed)


def test_a_name_that_the_text_lacks_changes_nothing(draft):
    assert make(draft, AddCharacter(kind="add_character", name="Mirambo")) == []


def test_a_moved_name_takes_its_speeches_along_and_leaves_other_scenes_alone(draft):
    make(draft, AddCharacter(kind="add_character", name="Der Fremde"))
    changed = make(draft, GiveName(kind="name", name="Karl", id="karl", to="der-fremde"))
    assert speaker(draft, "Guten Abend") == ["der-fremde"]
    assert all(abs(index - find(draft, "Guten Abend")) <= 16 for index in changed)


def test_a_new_stretch_gets_the_character_whatever_the_cast_calls_them(nlp, story):
    def rename(ids):
        return [f"x-{id}" for id in ids]

    gone, *others = [
        replace(s, characters=rename(s.characters), addressees=rename(s.addressees))
        for s in story.stretches
    ]
    cast = [Character(f"x-{c.id}", f"Figur {n}") for n, c in enumerate(story.cast)]
    engine = nlp.get_pipe("stwr_characters").engine
    draft = Draft(replace(story, stretches=others, cast=cast), engine.make_assistant)
    edit = Add(kind="add", start=gone.start_char, end=gone.end_char, type="direct")
    assert draft.try_edit(edit).record.stretches[0].characters == ["x-anna"]


def test_a_nameless_speaker_is_asked_about_with_passages_and_candidates(draft, story):
    question = draft.find_question(skipped={"anna", "otto", "karl"})
    assert (question.id, question.kind) == ("wirt", "same")
    assert "karl" in question.candidates
    assert [story.text[slice(*extent)] for extent in question.passages] == ["Wirt"] * 3


@pytest.mark.parametrize("answer", ["keep", "merge", "delete"])
def test_an_answered_question_is_gone(draft, story, answer):
    edits = {
        "keep": KeepCharacter(kind="keep_character", id="wirt"),
        "merge": make_merge(story, "wirt", "karl"),
        "delete": DeleteCharacter(kind="delete_character", id="wirt"),
    }
    make(draft, edits[answer])
    assert draft.find_question(skipped={"anna", "otto", "karl"}) is None
    assert (speaker(draft, "Was darf") == ["wirt"]) == (answer == "keep")


def test_a_nameless_narrator_is_asked_about_first(nlp):
    talk = (
        "Ich trat ans Fenster, und ich sah hinaus.\n\n»Kommst du mit mir?« fragte ich.\n\n"
        "»Nein, heute nicht«, sagte Otto.\n\n"
    )
    engine = nlp.get_pipe("stwr_characters").engine
    question = Draft(to_record(nlp(talk * 10)), engine.make_assistant).find_question()
    assert (question.kind, len(question.passages)) == ("narrator", 3)


@pytest.mark.parametrize(
    "text", ["Es regnet.", "»Es regnet.«\n\nEs regnet.", "Otto schwieg. Es regnet."]
)
def test_a_text_with_hardly_anyone_in_it_can_be_reviewed(nlp, text):
    draft = Draft(to_record(nlp(text)), nlp.get_pipe("stwr_characters").engine.make_assistant)
    draft.prepare()
    assert draft.find_question() is None
    for edit in [
        Add(kind="add", start=text.rindex("Es"), end=len(text), type="free_indirect"),
        SetPeople(kind="people", index=0, layer="characters", name="Anna"),
        AddCharacter(kind="add_character", name="Es"),
        DeleteCharacter(kind="delete_character", id="anna"),
        Delete(kind="delete", index=0),
    ]:
        draft.go_to(draft.try_edit(edit))
        draft.prepare()
        assert draft.find_question() is None
