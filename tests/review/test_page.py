"""The editable page as a scholar uses it, in headless Chromium."""

from browser import needs_chromium
from commands import wait_until
from markup import to_markup
from reviewing import edit

from spacy_stwr.formats import read_records

pytestmark = needs_chromium


def test_the_keys_lead_through_the_uncertain_stretches_and_correct_the_next_turn(page):
    page.press("Enter")
    assert page.run("one('.current').textContent") == "»Nein.«"
    page.keys(f"{page.seat('lene')} Shift+{page.seat('botho')} Enter")
    second = page.saved().stretches[1]
    assert (second.characters, second.addressees, len(second.manual)) == (["lene"], ["botho"], 4)
    assert page.marked() == 3
    page.keys("Enter Enter n")  # The first changes the next turn, so the page waits.
    assert page.marked() == 5
    assert page.run("new Set([1, 4].map((n) => stretches[n].elements[0].style.cssText)).size === 1")
    page.assert_same_after_reload()


def test_keys_that_are_typed_ahead_all_count(page):
    page.mark(0)
    page.run("""for (const key of ["t", "j", "w", "j", "Delete"])
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }))""")
    page.settle()
    assert [s.medium for s in page.saved().stretches] == ["thought", "writing", *["speech"] * 3]


def test_selected_words_become_a_stretch_or_its_edges(page):
    page.drag_over("fragte")
    page.press("r")
    assert "😀 Lene [reported fragte]," in to_markup(page.saved())
    page.drag_over("Zug schon fort")
    page.click("#set-edges")
    page.keys("Shift+ArrowRight Alt+Shift+ArrowLeft i")
    assert "ob [indirect der Zug schon fort sei]." in to_markup(page.saved())
    assert page.run("one('.current.indirect').textContent") == "der Zug schon fort sei"
    page.assert_same_after_reload()


def test_undo_brings_a_stretch_back_and_goes_there(page):
    page.mark(3)
    page.keys("Delete Control+z")
    assert page.marked() == 3
    page.press("Control+y")
    assert len(page.saved().stretches) == 5
    page.assert_same_after_reload()


def test_in_order_the_keys_pass_no_stretch_over(page):
    page.in_order()
    page.keys("Enter Enter Enter Delete Enter Enter")  # It waits at each that changes another.
    assert page.run("one('.current').textContent").startswith("»Der Baron")
    assert [bool(stretch.manual) for stretch in page.saved().stretches[:3]] == [True, True, False]


def test_names_are_chosen_edited_and_stay_text(page):
    odd = '</script><img src=x onerror="alert(1)">'
    page.mark(0)
    page.press("c")
    page.type(odd)
    page.press("Enter")
    page.click("#edit-cast")
    page.select("#merge select", "Frau Dörr")
    page.click("#merge button")
    page.run("one('#rename input').select()")
    page.type(odd)
    page.press("Enter")
    page.run("one('#names select').focus()")
    page.keys("L Tab Enter Delete Escape")
    assert page.run("[one('dialog[open]'), stretches.length]") == [None, 6]
    record = page.saved()
    assert [(c.name, c.names) for c in record.cast[1:]] == [
        ("Lene", ["Lene", "Frau Dörr"]),
        (odd, [odd]),
    ]
    assert record.stretches[0].characters == ["doerr"]
    page.assert_same_after_reload()
    assert page.run("all('img').length") == 0


def test_chapters_and_passages_are_checked(page):
    page.click("nav input")
    assert page.run("all('nav input').map((e) => e.checked)") == [True, False]
    assert page.run("one('#progress output').value") == "70% checked · 3 of 6 set by hand"
    page.drag_over("Warum")
    page.press("x")
    assert page.run("all('.checked').length") == 5
    assert len(page.saved().checked) == 2


def test_a_phone_corrects_by_touch(page):
    page.resize(390, 780, touch=True)
    page.reload()
    page.tap('[data-s="2"]')
    page.tap(f".seat:nth-child({page.seat('lene')}) .characters")
    page.tap("#confirm")
    assert page.saved().stretches[1].characters == ["lene"]
    assert page.run("[current.index, document.body.scrollWidth]") == [3, 390]


def test_a_download_arrives(page, tmp_path):
    page.send("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    page.click("#open-downloads")
    page.click("[data-format=tei]")
    wait_until((tmp_path / "gold.xml").exists)
    assert [len(record.stretches) for record in read_records(tmp_path / "gold.xml")] == [6, 6]


def test_the_page_says_when_an_edit_is_not_saved(page):
    page.mark(0)
    page.review.file.path.chmod(0o444)
    page.press("Delete")
    assert "not saved" in page.notice()
    assert page.run("[stretches.length, one('#saved').textContent]") == [6, "Not saved"]
    page.review.file.path.chmod(0o644)
    edit(page.review, "delete", index=5)
    page.press("Delete")
    assert "another tab" in page.notice()
    assert len(page.saved().stretches) == 5
    page.reload()
    page.server.close()
    page.wait_for("watch().then(() => notice.matches(':popover-open'))")
    assert "has stopped" in page.notice()


def test_a_new_tab_opens_at_the_last_edit(page):
    edit(page.review, "confirm", document=1, index=5)
    page.open(page.run("location.href").partition("&")[0])
    assert page.run("[document.title, current.index]") == ["zweiter", 5]
