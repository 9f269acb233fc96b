"""The page as a reader uses it, in headless Chromium."""

import pytest
from browser import Browser, needs_chromium
from markup import from_markup

from spacy_stwr.cast import Character
from spacy_stwr.formats import write_records
from spacy_stwr.schema import Record, Section

pytestmark = needs_chromium

OPENING = (
    "[direct »Er glaubt, [indirect es regne]«], rief der Alte. [free_indirect Wie schön!] "
    "[reported Sie dankte.]\n\n"
)
# The paragraphs differ so much in length that the browser's guess of their height is poor.
FILLER = "Der Weg war lang, und der Regen hörte nicht auf. " * 40 + "\n\n" + "Nein.\n\n" * 70
CHAPTER = FILLER + "[direct »Wer da?«]\n\n" + FILLER
LETTER = "[direct »Liebe Mutter!\n\n" + "Es regnet noch immer. " * 150 + "«]"
ODD_NAME = '<img src=x onerror="alert(1)">'
CAST = [Character("alte", "der Alte"), Character("lene", "Lene"), Character("odd", ODD_NAME)]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    """Stretches 1 to 4 are the opening, 5 to 8 one in each chapter, and 9 the letter."""
    record = from_markup(OPENING + CHAPTER * 4 + LETTER)
    values = zip(["speech", "thought", "thought", "speech"], [0.99, 0.8, 0.3, 0.497], strict=True)
    for stretch, (medium, score) in zip(record.stretches, values, strict=False):
        stretch.medium, stretch.score = medium, score
    first = record.stretches[0]
    first.frames, first.cues, first.speakers = [(23, 36)], [(23, 27)], [(32, 36)]
    first.characters, first.addressees, first.character_score = ["alte"], ["lene"], 0.4
    record.stretches[4].characters, record.stretches[8].characters = ["odd"], ["lene"]
    record.cast = CAST
    opening, size = (len(from_markup(part).text) for part in (OPENING, CHAPTER))
    starts = [opening + number * size for number in range(4)]
    record.sections = [Section(start, start + size, "chapter") for start in starts]
    write_records([record], path := tmp_path_factory.mktemp("page") / "page.html")
    return path


@pytest.fixture
def page(browser, path):
    browser.resize(1280, 800)
    browser.open(path)
    yield browser
    assert browser.reported("Runtime.exceptionThrown") == []
    assert "error" not in [log["entry"]["level"] for log in browser.reported("Log.entryAdded")]
    requests = browser.reported("Network.requestWillBeSent")
    assert [request["request"]["url"] for request in requests] == [path.as_uri()]


@pytest.fixture
def phone(page):
    page.resize(390, 780, touch=True)
    page.reload()
    return page


def marked(page):
    return page.run("one('.current')?.dataset.s")


def box(page, selector):
    """The top and the bottom of all that a selector finds."""
    boxes = page.run(f"all({selector!r}).map((e) => e.getBoundingClientRect().toJSON())")
    return min(each["top"] for each in boxes), max(each["bottom"] for each in boxes)


def lines(page):
    """The kind of line under each stretch of the opening."""
    return page.run("all('[data-s]').map((e) => getComputedStyle(e).borderBottomStyle)")[:4]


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


def test_the_score_filter_goes_by_the_score_that_the_card_shows(page):
    page.click("#score", 0.5)
    assert lines(page) == ["solid", "dashed", "none", "dotted"]
    assert page.run("all('#filters output').map((e) => e.value)") == ["6", "1", "0", "1", "0.50"]
    page.hover("#s4")
    assert card(page).endswith("score 0.50")


def test_pointing_shows_all_that_is_known(page):
    page.hover("#s1", 0.1)
    assert card(page) == (
        "direct speech character der Alte addressee Lene "
        "speaker Alte cue rief frame rief der Alte score 0.99 character score 0.40"
    )
    assert page.run("all('.cue, .speaker').map((e) => e.textContent)") == ["rief", "Alte"]
    page.hover("#s2")
    assert card(page) == "indirect thought inside direct (level 2) score 0.80"
    page.hover(".book")
    assert (card(page), page.run("all('.cue, .pointed').length")) == (None, 0)


def test_the_keyboard_reaches_the_stretches_that_are_shown(page):
    page.click("#types .indirect")
    page.run("one('#s1').focus()")
    page.press("Tab")
    assert card(page) == "free indirect thought score 0.30"
    page.press("Escape")
    assert card(page) is None


def test_the_cast_has_its_shares_and_the_margin_its_names(page):
    rows = page.run("all('#cast li').map((e) => e.innerText.split('\\n'))")
    assert rows == [["Lene", "98%"], ["der Alte", "1%"], [ODD_NAME, "<1%"]]
    names = page.run("all('.who').map((e) => [e.dataset.name, e.dataset.to])")
    assert names == [["?\u00a0der Alte", "to Lene"], [ODD_NAME, ""], ["Lene", ""]]
    assert page.run("all('img').length") == 0


def test_the_page_colours_and_filters_by_character(page):
    colours = "all('#s1, #s6, #s7, #s9').map((e) => getComputedStyle(e).borderBottomColor)"
    assert len(set(page.run(colours))) == 1
    page.click("label:has([value=character])")
    assert len(set(page.run(colours))) == 3
    page.click("#cast li:nth-child(2) input")
    assert page.run("all('[data-s]:not(.off)').map((e) => e.id)") == ["s1"]
    assert page.run("one('#lanes').innerText") == "der Alte"
    page.click("#everyone")
    assert page.run("all('.off').length") == 0


def test_tab_and_the_steps_start_from_where_one_reads(page):
    page.run("goToElement(all('h2')[2])")
    page.settle()
    page.press("Tab")
    assert marked(page) == "7"
    page.click("#next")
    assert marked(page) == "8"
    page.press("k")
    page.press("Shift+Tab")
    assert marked(page) == "6"
    assert 84 < box(page, "#s6")[0] < 700


def test_the_keyboard_reaches_the_panel_from_the_middle_and_comes_back(page):
    page.run("one('#s7').focus()")
    page.settle()
    place = page.run("scrollY")
    page.press("g")
    assert page.run("document.activeElement.textContent") == "chapter 3"
    page.press("l")
    assert page.run("document.activeElement.value") == "direct"
    page.press("Escape")
    assert page.run("[document.activeElement.id, scrollY]") == ["s7", place]


def test_a_stretch_has_a_link_and_keeps_its_mark(page, path):
    page.click("#s3")
    page.hover("#s4")
    assert (marked(page), card(page)) == ("3", "reported speech score 0.50")
    page.click("#link")
    assert page.clipboard() == f"{path.as_uri()}#s3"
    page.open(path, "#s7")
    page.hover("#s7", 5)
    assert (marked(page), card(page)) == ("7", "direct")


def test_the_contents_and_the_strip_lead_to_a_place(page):
    page.click("nav li:nth-child(4) a")
    assert page.run("one('[aria-current]').textContent") == "chapter 4"
    assert page.run("all('h2')[3].getBoundingClientRect().top") == pytest.approx(84, abs=2)
    page.click("#strip", 0.4, 0.9)
    assert page.run("one('[aria-current]').textContent") == "chapter 2"
    assert page.run("parseFloat(one('#place').style.left)") == pytest.approx(40, abs=1)


def test_a_bar_leads_to_its_stretch(phone):
    for number in (8, 5, 7):
        phone.tap("#strip", phone.run(f"stretches[{number - 1}].start / data.length"), 0.1)
        top, bottom = box(phone, f"#s{number}")
        assert 112 < top < bottom < 780


def test_a_phone_reaches_the_chapters_from_anywhere(phone):
    for number in (4, 2, 3):
        phone.tap("#menu")
        phone.tap(f"nav li:nth-child({number}) a")
        assert phone.run("one('[aria-current]').textContent") == f"chapter {number}"
        top = phone.run(f"all('h2')[{number - 1}].getBoundingClientRect().top")
        assert top == pytest.approx(112, abs=2)
    assert phone.run("[one('aside').offsetWidth, document.body.scrollWidth]") == [0, 390]


def test_every_tap_shows_a_card_that_leaves_its_stretch_free(phone):
    for _ in range(2):
        phone.tap("#s1", 0.1)
        assert card(phone).startswith("direct speech")
        assert box(phone, "#card")[0] > box(phone, "#s1")[1]
    phone.run("goToElement(one('p:last-child > [data-s=\"9\"]').parentElement)")
    phone.settle()
    phone.tap("p:last-child > [data-s='9']")
    assert "Lene" in card(phone)
    assert box(phone, "#card")[1] <= 112


def test_a_reload_keeps_the_place_and_the_filters(page):
    page.click("#types .indirect")
    page.click("#score", 0.5)
    page.click("#cast input")
    page.click("#strip", 0.6, 0.9)
    state = "[Math.round(offsetAt(200) / 20), all('.off').length, one('#least').value]"
    before = page.run(state)
    page.reload()
    assert page.run(state) == before


def test_another_width_keeps_the_place(page):
    page.click("nav li:nth-child(3) a")
    page.resize(390, 780)
    page.settle()
    assert page.run("all('h2')[2].getBoundingClientRect().top") == pytest.approx(112, abs=40)


def test_copying_takes_the_words_alone(page):
    page.drag_over("es regne«, rief der")
    page.press("Control+c", "copy")
    assert page.clipboard() == "es regne«, rief der"
    assert "<" not in page.clipboard("text/html").removeprefix("<meta charset='utf-8'>")
    page.press("Control+a", "selectAll")
    page.press("Control+c", "copy")
    assert page.clipboard().startswith(from_markup(OPENING).text + "chapter 1\n\nDer Weg")
    assert page.clipboard().endswith("noch immer. «")
    assert "style" not in page.clipboard("text/html")


def test_each_document_has_its_own_cast(browser, tmp_path):
    records = [from_markup(f"[direct »Ja.«] {FILLER}", name) for name in ("Lene", "Effi")]
    for record in records:
        record.cast, record.stretches[0].characters = [Character("sie", record.id)], ["sie"]
    write_records(records, tmp_path / "zwei.html")
    browser.open(tmp_path / "zwei.html", "#document-2")
    assert browser.run("all('#cast .name').map((e) => e.textContent)") == ["Effi"]
    assert browser.run("all('.who').map((e) => e.dataset.name)") == ["Lene", "Effi"]


def test_a_page_without_text_works(browser, tmp_path):
    browser.resize(1280, 800)
    write_records([Record("leer", "", [])], tmp_path / "leer.html")
    browser.open(tmp_path / "leer.html")
    browser.click("#strip")
    browser.click("#types .direct")
    assert browser.reported("Runtime.exceptionThrown") == []
