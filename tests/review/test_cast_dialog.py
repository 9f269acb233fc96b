"""The dialog in which the cast is edited."""

import pytest
from browser import needs_chromium

pytestmark = needs_chromium


@pytest.fixture
def dialog(page):
    page.mark(2)
    page.click("#edit-cast")
    return page


def speakers(page):
    return ["+".join(stretch.characters) for stretch in page.saved().stretches]


def test_those_who_never_speak_are_hidden_but_can_be_found(dialog):
    assert dialog.texts("#members option") == ["Botho · 5"]
    dialog.type("mädch")
    assert dialog.texts("#members option") == ["Lene · 0"]
    assert dialog.run("one('#rename input').value") == "Lene"
    dialog.fill("#find-member", " ")
    dialog.click("#silent")
    assert dialog.texts("#members option") == ["Botho · 5", "Lene · 0", "Frau Dörr · 0"]


@pytest.mark.parametrize(("place", "kept"), [("the marked “»Warum nicht?«”", 2), ("Zwei (3", 3)])
def test_a_character_is_split_from_a_place_on(dialog, place, kept):
    dialog.select("#split select", place)
    dialog.fill("#split input", "Der Sohn")
    dialog.press("Enter")
    assert speakers(dialog) == ["botho"] * kept + ["der-sohn"] * (6 - kept)
    assert dialog.report() == f"From there on, “Botho” is “Der Sohn”. {6 - kept} stretches changed."
    dialog.click("#show-others")
    dialog.click("#others-changed .choices button")
    assert dialog.run("[one('dialog[open]'), current.index]") == [None, kept]
    dialog.assert_same_after_reload()


def test_an_entry_is_deleted_and_comes_back_with_undo(dialog):
    dialog.click("#delete-member button")
    assert (speakers(dialog), len(dialog.saved().cast)) == ([""] * 6, 2)
    assert dialog.report() == "Deleted “Botho”. 6 stretches changed."
    dialog.click("#cast-undo")
    assert (speakers(dialog), dialog.texts("#members :checked")) == (["botho"] * 6, ["Botho · 5"])
    dialog.press("Control+y")
    assert dialog.report() == "Redid the change to “Botho”. 6 stretches changed."


@pytest.mark.parametrize(("survivor", "name"), [("other", "Frau Dörr"), ("own", "Botho")])
def test_a_merge_shows_whose_name_stays(dialog, survivor, name):
    dialog.select("#merge select", "Frau Dörr")
    dialog.click(f"#survivor [value={survivor}]")
    assert dialog.texts("#survivor label:has(:checked)") == [name]
    dialog.click("#merge button")
    assert {character.name for character in dialog.saved().cast} == {name, "Lene"}
    assert f"is now “{name}”." in dialog.report()


@pytest.mark.parametrize(
    ("form", "name", "warning"),
    [
        ("#add-name", "mädchen", "“mädchen” is also a name of Lene."),
        ("#add-character", "Baron", "“Baron” is also a name of Botho."),
        ("#rename", "Lene", "The cast has “Lene” already."),
        ("#rename", "Baron", ""),
        ("#split", "Lene", "They go to “Lene”, who is in the cast already."),
    ],
)
def test_a_name_that_someone_else_has_gets_a_warning(dialog, form, name, warning):
    dialog.fill(f"{form} input", name)
    assert "".join(dialog.texts(".taken")) == warning


def test_undo_in_the_dialog_takes_back_only_changes_to_the_cast(page):
    page.mark(0)
    page.press("t")
    page.click("#edit-cast")
    page.fill("#rename input", "Rienäcker")
    page.keys("Enter Control+z")
    assert page.run("[one('#rename input').value, one('#cast-undo').disabled]") == ["Botho", True]
    page.press("Control+z")
    assert page.report() == "There is no change to the cast to undo."
    assert (page.saved().cast[0].name, page.saved().stretches[0].medium) == ("Botho", "thought")
