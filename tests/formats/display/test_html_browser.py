"""The page as a reader uses it, in headless Chromium."""

import os

import pytest
from browser import CHROMIUM, Browser
from markup import from_markup

from spacy_stwr.formats import write_records
from spacy_stwr.schema import Record, Section

pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.getenv("CI"), reason="needs chromium on the PATH"
)

OPENING = (
    "[direct »Er glaubt, [indirect es regne]«], rief der Alte. [free_indirect Wie schön!] "
    "[reported Sie dankte.]\n\n"
)
CHAPTER = "Der Weg war lang, und der Regen hörte nicht auf.\n\n" * 150


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def page(browser, tmp_path):
    record = from_markup(OPENING + CHAPTER * 4)
    values = zip(["speech", "thought", "thought", "speech"], [0.99, 0.8, 0.3, 0.6], strict=True)
    for stretch, (medium, score) in zip(record.stretches, values, strict=True):
        stretch.medium, stretch.score = medium, score
    first = record.stretches[0]
    first.frames, first.cues, first.speakers = [(23, 36)], [(23, 27)], [(32, 36)]
    starts = [len(record.text) - len(CHAPTER) * left for left in (4, 3, 2, 1)]
    record.sections = [Section(start, start + len(CHAPTER), "chapter") for start in starts]
    write_records([record], path := tmp_path / "page.html")
    browser.open(path)
    yield browser
    assert browser.reported("Runtime.exceptionThrown") == []
    assert "error" not in [log["entry"]["level"] for log in browser.reported("Log.entryAdded")]
    requests = browser.reported("Network.requestWillBeSent")
    assert [request["request"]["url"] for request in requests] == [path.as_uri()]


def lines(page):
    """The kind of line under each stretch."""
    return page.run("all('[data-s]').map((e) => getComputedStyle(e).borderBottomStyle)")


def card(page):
    return page.run("card.hidden ? null : card.innerText.split(/\\s+/).join(' ')")


def test_types_differ_by_line_and_the_outer_line_runs_lower(page):
    assert lines(page) == ["solid", "dashed", "double", "dotted"]
    outer, inner = page.run("all('#s1, #s2').map((e) => e.getBoundingClientRect().bottom)")
    assert outer - inner >= 3


def test_the_legend_switches_types_in_the_text_and_the_strip(page):
    inked = """[...one('canvas').getContext('2d').getImageData(0, 0, 20, 60).data]
        .filter((value, index, values) => value === 0x9d && values[index + 1] === 0xf4).length"""
    assert page.run(inked) > 0
    page.click("#types .direct")
    assert (lines(page), page.run(inked)) == (["none", "dashed", "double", "dotted"], 0)
    page.click("#types .direct")
    page.click("[value=thought]")
    assert lines(page) == ["solid", "none", "none", "dotted"]


def test_the_score_filter_hides_doubtful_stretches(page):
    page.click("#score", 0.5)
    assert lines(page) == ["solid", "dashed", "none", "dotted"]
    assert page.run("all('#filters output').map((e) => e.value)") == ["1", "1", "0", "1", "0.50"]


def test_pointing_shows_medium_cue_and_speaker(page):
    page.hover("#s1", 0.1)
    assert card(page) == "direct speech speaker Alte cue rief frame rief der Alte score 0.99"
    assert page.run("all('.cue, .speaker').map((e) => e.textContent)") == ["rief", "Alte"]
    page.hover("#s2")
    assert card(page) == "indirect thought inside direct (level 2) score 0.80"
    page.hover(".book")
    assert (card(page), page.run("all('.cue, .current').length")) == (None, 0)


def test_the_keyboard_reaches_the_stretches_that_are_shown(page):
    page.click("#types .indirect")
    page.run("one('#s1').focus()")
    page.press("Tab")
    assert card(page) == "free indirect thought score 0.30"
    page.press("Escape")
    assert card(page) is None


def test_the_contents_and_the_strip_lead_to_a_place(page):
    page.click("nav li:nth-child(4) a")
    assert page.run("one('[aria-current]').textContent") == "chapter 4"
    assert 80 < page.run("all('h2')[3].getBoundingClientRect().top") < 200
    page.click("#strip", 0.4)
    assert page.run("one('[aria-current]').textContent") == "chapter 2"
    assert page.run("parseFloat(one('#place').style.left)") == pytest.approx(40, abs=1)


def test_a_page_without_text_works(browser, tmp_path):
    write_records([Record("leer", "", [])], tmp_path / "leer.html")
    browser.open(tmp_path / "leer.html")
    browser.click("#strip")
    browser.click("#types .direct")
    assert browser.reported("Runtime.exceptionThrown") == []
