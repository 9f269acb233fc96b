"""The editable page as a scholar uses it, in headless Chromium."""

from contextlib import ExitStack

import pytest
from browser import Browser, needs_chromium
from commands import wait_until
from markup import to_markup
from reviewing import dialogue, edit, serving, start_session

from spacy_stwr.formats import read_records

pytestmark = needs_chromium

# All that the page shows of the stretches and the cast.
SHOWN = """[
    all("main [data-s]").map((e) => [e.dataset.s, e.id, e.textContent, e.classList[0]]),
    all("main [data-m]").map((e) => e.textContent),
    all(".who").map((e) => [e.dataset.name, e.dataset.to]),
    stretches.map((s) => data.columns.map((name) => s[name])),
    one("aside").innerText,
]"""


class Reviewer(Browser):
    def settle(self):
        self.wait_for("typeof waiting === 'undefined' || !waiting")
        super().settle()

    def keys(self, keys):
        for key in keys.split():
            self.press(key)

    def saved(self):
        return next(read_records(self.review.file.path))

    def notice(self):
        return self.run("notice.matches(':popover-open') ? notice.innerText : null")

    def seat(self, id):
        return self.run(f"seats.indexOf({id!r}) + 1")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Reviewer(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def page(browser, tmp_path):
    browser.review = start_session(tmp_path / "gold.jsonl", dialogue(), dialogue("zweiter"))
    with ExitStack() as browser.server:
        link = browser.server.enter_context(serving(browser.review))
        browser.resize(1280, 900)
        browser.open(link)
        yield browser
        assert browser.reported("Runtime.exceptionThrown") == []
        urls = [r["request"]["url"] for r in browser.reported("Network.requestWillBeSent")]
        assert all(url.startswith(link.partition("?")[0]) for url in urls)


def assert_same_after_reload(page):
    shown = page.run(SHOWN)
    page.reload()
    assert page.run(SHOWN) == shown


def test_the_keys_lead_through_the_doubts_and_mend_the_next_turn(page):
    page.press("Enter")
    assert page.run("one('.current').textContent") == "»Nein.«"
    page.keys(f"{page.seat('lene')} Shift+{page.seat('botho')} Enter")
    second = page.saved().stretches[1]
    assert (second.characters, second.addressees, len(second.manual)) == (["lene"], ["botho"], 4)
    assert page.run("one('.current').id") == "s4"
    page.keys("Enter n")
    assert page.run("one('.current').id") == "s6"
    assert page.run("one('#s5').style.cssText === one('#s2').style.cssText")
    assert_same_after_reload(page)


def test_keys_that_are_typed_ahead_all_count(page):
    page.click("#s1")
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
    assert_same_after_reload(page)


def test_undo_brings_a_stretch_back_and_goes_there(page):
    page.click("#s4", 0.1)
    page.keys("Delete Control+z")
    assert page.run("one('.current').id") == "s4"
    page.press("Control+y")
    assert len(page.saved().stretches) == 5
    assert_same_after_reload(page)


def test_in_order_the_keys_pass_no_stretch_over(page):
    page.click("label:has([name=order][value=text])")
    page.keys("Enter Enter Delete Enter")
    assert page.run("one('.current').textContent").startswith("»Der Baron")
    assert [bool(stretch.manual) for stretch in page.saved().stretches[:3]] == [True, True, False]


def test_names_are_chosen_edited_and_stay_text(page):
    odd = '</script><img src=x onerror="alert(1)">'
    page.click("#s1")
    page.press("c")
    page.type(odd)
    page.press("Enter")
    page.click("#edit-cast")
    page.run("one('#merge select').value = 'doerr'")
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
    assert_same_after_reload(page)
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
    page.tap("#s2")
    page.tap(f".seat:nth-child({page.seat('lene')}) .characters")
    page.tap("#confirm")
    assert page.saved().stretches[1].characters == ["lene"]
    assert page.run("[one('.current').id, document.body.scrollWidth]") == ["s4", 390]


def test_a_download_arrives(page, tmp_path):
    page.send("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    page.click("#open-downloads")
    page.click("[data-format=tei]")
    wait_until((tmp_path / "gold.xml").exists)
    assert [len(record.stretches) for record in read_records(tmp_path / "gold.xml")] == [6, 6]


def test_the_page_says_when_an_edit_is_not_saved(page):
    page.click("#s1")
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
    assert page.run("[document.title, one('.current').id]") == ["zweiter", "s6"]
