"""What `review` takes over from the reading page, and its main steps in Firefox."""

from contextlib import closing

import pytest
from browser import Browser, needs_chromium
from commands import wait_until
from firefox import needs_firefox
from markup import to_markup
from reviewing import dialogue, edit, serving, start_session

from spacy_stwr.formats import read_records

pytestmark = needs_chromium
in_firefox = pytest.mark.parametrize(
    "page", [pytest.param("firefox", marks=needs_firefox)], indirect=True
)


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    with closing(Browser(tmp_path_factory.mktemp("profile"))) as browser:
        yield browser


@pytest.fixture
def review(tmp_path):
    return start_session(tmp_path / "gold.jsonl", dialogue(), dialogue("zweiter"))


@pytest.fixture
def page(request, review):
    browser = request.getfixturevalue(getattr(request, "param", "chromium"))
    with serving(review) as link:
        browser.resize(1280, 800)
        browser.open(link)
        yield browser


def marked(page):
    return page.run("one('.current')?.textContent")


def test_a_stale_tab_marks_the_same_words_after_a_reload(page, review):
    page.click("#s3")
    edit(review, "delete", index=0)
    page.reload()
    assert marked(page) == "»Warum nicht?«"
    edit(review, "delete", index=1)
    page.reload()
    assert marked(page) is None
    assert "changed or deleted" in page.run("linkNote.hidden || linkNote.innerText")


def leave(page, method, **params):
    """Go to another page by this command. No script may run until it is there."""
    page.events.clear()
    page.send(method, **params)
    wait_until(lambda: page.send("Browser.getVersion") and page.reported("Page.frameNavigated"))
    page.wait_for("document.readyState === 'complete'")
    page.settle()
    return page.run("[document.title, one('#documents').selectedIndex]")


def test_after_back_the_drop_down_names_the_document_that_is_shown(page):
    page.click("#s3")
    page.run("one('#documents').focus()")
    assert leave(page, "Input.dispatchKeyEvent", type="char", text="2") == ["zweiter", 1]
    assert leave(page, "Runtime.evaluate", expression="history.back()") == ["dialog", 0]
    assert marked(page) == "»Warum nicht?«"


@in_firefox
def test_selected_words_become_a_stretch(page, review):
    page.drag_over("fragte")
    page.press("r")
    page.wait_for("one('.current')")
    assert "😀 Lene [reported fragte]," in to_markup(next(read_records(review.file.path)))
    assert page.errors() == []


@in_firefox
def test_a_download_arrives(page):
    page.click("#open-downloads")
    page.click("[data-format=tei]")
    path = page.downloads / "gold.xml"
    wait_until(lambda: path.exists() and path.stat().st_size)
    assert [len(record.stretches) for record in read_records(path)] == [6, 6]
