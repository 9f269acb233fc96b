"""No key or tap changes anything that is not on the screen."""

from dataclasses import replace

import pytest
from browser import needs_chromium
from markup import from_markup
from reviewing import CAST, dialogue

from spacy_stwr.cast import Character
from spacy_stwr.schema import Section, default_layers

pytestmark = needs_chromium

NARRATION = "Es regnete den ganzen Tag.\n\n" * 60
CROWD = [Character(name=f"Fräulein von {name}", names=[name]) for name in "ABCDEFGHIJK"]


def settled(record):
    """With speakers that no assistant changes, so that the page never waits."""
    return replace(record, stretches=[replace(s, manual=("characters",)) for s in record.stretches])


def story(marked, cast=CAST):
    """The stretches go to one character after another."""
    record = from_markup(marked)
    for number, stretch in enumerate(record.stretches):
        stretch.characters, stretch.medium = [cast[number % len(cast)].id], "speech"
        stretch.character_score = 0.5
    return settled(replace(record, cast=list(cast), annotated=default_layers(cast)))


def far_apart():
    record = story(f"[direct »Bleib!«] rief er.\n\n{NARRATION}[direct »Nein.«]")
    return replace(record, sections=[Section(0, len(record.text), "chapter", title="Eins")])


def crowd():
    return story("\n\n".join(["[direct »Ja.«]"] * len(CROWD)), CROWD)


def people(stretch):
    return stretch.characters, stretch.addressees


def test_an_exact_name_ranks_first_and_is_not_offered_as_new(page):
    effi = Character("effi", "Effi", ["Effi", "Baronin Innstetten"])
    geert = Character("geert", "Geert von Innstetten", ["Geert", "Innstetten"])
    page.start(story("[direct »Ach, wie schön.«]", [effi, geert]))
    page.mark(0)
    page.press("c")
    page.type("innstetten")
    assert page.texts("#picker small") == ["Geert, Innstetten", "Baronin Innstetten"]
    page.press("Enter")
    assert page.saved().stretches[0].characters == ["geert"]


@pytest.mark.parametrize(("key", "layer"), [("c", "characters"), ("a", "addressees")])
def test_a_name_that_is_typed_during_a_save_goes_to_the_picker(page, key, layer):
    page.start(settled(dialogue()))
    page.in_order()
    page.mark(0)
    with page.slow_disk():
        page.keys(f"Enter {key} W i r t Enter")
    first, second = page.saved().stretches[:2]
    assert getattr(second, layer) == ["wirt"]
    assert {(s.type, s.medium) for s in (first, second)} == {("direct", "speech")}


def test_a_name_that_is_typed_without_a_mark_changes_nothing(page):
    page.keys("c A n t o n Enter")
    assert (page.edits(), page.report()) == (0, "Nothing was changed: no stretch is marked.")


def test_the_digits_stay_while_a_stretch_is_marked(page):
    page.start(crowd())
    page.mark(0)
    seats = page.texts(".seat")
    page.keys("9 c K Enter")
    assert page.texts(".characters[aria-pressed=true]") == ["Fräulein von K"]
    page.keys("i Shift+ArrowLeft 1")
    assert page.texts(".seat") == seats
    assert page.saved().stretches[0].characters == [CROWD[0].id]


def test_the_addressee_and_the_speaker_swap(page):
    page.mark(0)
    page.press(str(page.seat("lene")))
    assert people(page.saved().stretches[0]) == (["lene"], ["botho"])
    page.press(f"Shift+{page.seat('lene')}")
    assert people(page.saved().stretches[0]) == (["botho"], ["lene"])


def test_the_chapter_that_she_has_read_is_checked_and_named(page):
    page.start(settled(dialogue()))
    page.in_order()
    page.keys("Enter Enter Enter Enter")
    assert (page.marked(), page.texts("#check-chapter span")) == (3, ["Check “Eins”"])
    page.press("x")
    assert page.report() == "Checked “Eins”."
    assert page.saved().checked == [(0, dialogue().sections[0].end_char)]
    page.keys("Enter x")
    assert page.report() == "Checked “Zwei”."


def test_a_chapter_that_was_not_on_the_screen_is_checked_only_on_request(page):
    page.start(far_apart())
    page.press("x")
    assert page.report().endswith("“Eins” has 1 stretch that you have not had on the screen.")
    page.keys("j x")  # The question lapses when the mark moves.
    assert page.edits() == 0
    page.click("#check-anyway")
    assert page.run("one('nav input').checked")


@pytest.mark.parametrize("key", ["Enter", "Delete", "t", "i", "2", "Shift+ArrowRight"])
def test_a_mark_that_is_out_of_sight_is_shown_before_it_is_edited(page, key):
    page.start(far_apart())
    page.mark(0)
    page.run("scrollBy(0, 1500)")
    page.press(key)
    assert (page.edits(), page.run("isInSight(current)")) == (0, True)
    assert "out of sight" in page.report()
    page.press(key)
    assert page.edits() == 1


@pytest.mark.parametrize("key", ["Enter", "Delete", "t", "2"])
def test_the_mark_is_not_edited_while_other_words_are_selected(page, key):
    page.mark(0)
    page.drag_over("fragte")
    page.press(key)
    assert (page.edits(), page.marked(), page.run("`${getSelection()}`")) == (0, 0, "")
    assert "words were selected" in page.report()


def test_words_are_not_edited_out_of_sight_nor_given_to_a_mark_that_is(page):
    page.start(far_apart())
    page.drag_over("rief")
    page.run("scrollBy(0, 1500)")
    page.press("r")
    assert "selected words were out of sight" in page.report()
    page.run("choose(stretches[1], { stay: true })")
    page.drag_over("regnete")
    page.press("e")
    assert (page.edits(), "marked stretch is out of sight" in page.report()) == (0, True)


def test_keys_that_are_typed_ahead_do_not_reach_a_stretch_off_the_screen(page):
    page.start(far_apart())
    page.in_order()
    page.mark(0)
    with page.slow_disk():
        page.keys("Enter Delete Delete")
    assert (page.edits(), page.marked()) == (1, 1)


@pytest.mark.parametrize("touch", [False, True])
@pytest.mark.parametrize("button", ["#confirm", "[data-key=Delete]"])
def test_a_double_tap_acts_once(page, button, touch):
    page.resize(1280, 900, touch=touch)
    page.start(settled(dialogue()))
    page.in_order()
    page.mark(0)
    page.double_tap(button, touch=touch)
    assert page.edits() == 1
    page.click(button)
    assert page.edits() == 2


@pytest.mark.parametrize("form", ["#merge", "#delete-member"])
def test_a_double_tap_in_the_cast_acts_once(page, form):
    page.click("#edit-cast")
    page.select("#merge select", "Lene")
    with page.slow_disk():
        page.double_tap(f"{form} button")
    assert (page.edits(), page.notice()) == (1, None)


@pytest.mark.parametrize(
    "event",
    [
        {"key": "ArrowDown", "code": "Numpad2"},
        {"key": "Insert", "code": "Numpad0"},
        {"key": "Delete", "code": "NumpadDecimal"},
        {"key": "ArrowRight", "code": "Numpad6", "modifiers": 8},
        {"key": "Enter", "code": "Enter", "autoRepeat": True},
        {"key": "Delete", "code": "Delete", "autoRepeat": True},
    ],
    ids=lambda event: event["code"],
)
def test_neither_a_held_key_nor_the_number_pad_without_num_lock_edits(page, event):
    page.mark(0)
    for each, edits in ((event, 0), ({"key": "2", "code": "Numpad2"}, 1)):
        page.send("Input.dispatchKeyEvent", type="keyDown", **each)
        page.settle()
        assert page.edits() == edits


@pytest.mark.parametrize("check", [("press", "x"), ("click", "nav li:last-child input")], ids=str)
def test_checking_under_a_filter_says_what_is_hidden(page, check):
    page.click("[name=type][value=indirect]")
    page.mark(5)
    getattr(page, check[0])(check[1])
    assert page.report() == "Not checked yet: “Zwei” has 1 stretch that the filters hide."
    assert page.edits() == 0
    getattr(page, check[0])(check[1])
    assert page.report() == "Checked “Zwei”, with 1 stretch that the filters hide."


def test_a_stretch_that_an_edit_hides_is_named_and_can_be_shown(page):
    page.click("[name=type][value=reported]")
    page.drag_over("fragte")
    page.press("r")
    assert page.report().startswith("“fragte” is saved, but the filters hide it.")
    page.click("#report button")
    assert page.texts(".current.reported") == ["fragte"]
    page.click("[name=medium][value=thought]")
    page.press("t")
    assert "the filters hide it" in page.report()


def test_the_page_waits_when_a_confirmation_changes_others_and_shows_them(page):
    page.in_order()
    page.mark(0)
    page.press("Enter")
    assert (page.marked(), page.report()) == (0, "1 other stretch changed.")
    page.press("v")
    assert page.texts("#others-changed :is(span, del, ins)") == [
        *("»Nein.«", "Botho to Lene", "Lene to Lene")
    ]
    page.keys("Escape Enter")
    assert (page.marked(), page.edits(), page.report()) == (1, 1, "")


def test_the_list_of_changes_leads_to_each_and_back(page):
    page.mark(0)
    page.press(str(page.seat("doerr")))
    for button, index in (("#others-changed .choices button", 1), ("#back-to-edit", 0)):
        page.click("#show-others")
        page.click(button)
        assert page.marked() == index


def test_keys_that_are_typed_ahead_do_not_carry_her_past_the_changes(page):
    page.in_order()
    page.mark(0)
    with page.slow_disk():
        page.keys(f"{page.seat('doerr')} Enter Enter Delete c W i r t")
    assert (page.marked(), page.report()) == (0, "1 other stretch changed.")
    page.press("Enter")
    assert (page.edits(), "Nobody was set" in page.notice()) == (2, True)


def test_a_phone_shows_that_there_are_more_characters(page):
    page.resize(390, 780, touch=True)
    page.start(crowd())
    page.tap('[data-s="1"]')
    covered = "listCovered().map((seat) => seat.textContent)"
    before = page.run(covered)
    assert page.run("one('#more').innerText").startswith(f"+{len(before)}\n")
    page.tap("#more")
    assert before[0] not in page.run(covered)
    assert page.run("all('.goes-on').map((row) => row.id)") == ["labels"]
    page.resize(1280, 900)
    page.start(dialogue())
    page.mark(0)
    assert page.run("[one('#more').hidden, one('.goes-on')]") == [True, None]


@pytest.mark.parametrize("size", [(667, 375), (844, 390)])
def test_on_a_sideways_phone_the_editor_is_beside_the_text(page, size):
    page.resize(*size, touch=True)
    page.keys("j j")
    assert page.run("bottomOfText() - topOfText()") > 0.75 * size[1]
    assert page.run("boxOf(main).right <= boxOf(editor).left && isInSight(current)")
    assert page.run("editor.scrollHeight <= editor.clientHeight")


def test_of_several_selected_ranges_any_may_be_in_sight(page):
    page.start(far_apart())
    # Only Firefox lets a person select several ranges.
    page.run("""{
        const ranges = [stretches[1], stretches[0]].map(({ elements }) => {
            const range = new Range();
            range.selectNodeContents(elements[0]);
            return range;
        });
        window.several = { isCollapsed: false, rangeCount: 2, getRangeAt: (n) => ranges[n] };
    }""")
    assert page.run("""{
        const own = getSelection;
        window.getSelection = () => several;
        try { isSelectionInSight() } finally { window.getSelection = own }
    }""")
