"""The page as a reader uses it, in headless Chromium and partly in Firefox."""

from itertools import pairwise

import pytest
from browser import Browser, needs_chromium
from firefox import also_in_firefox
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
def page(request, path):
    if getattr(request, "param", None) == "firefox":
        firefox = request.getfixturevalue("firefox")
        firefox.resize(1280, 800)
        firefox.open(path)
        yield firefox
        assert firefox.errors() == []
        return
    browser = request.getfixturevalue("browser")
    browser.resize(1280, 800)
    browser.open(path)
    yield browser
    assert browser.reported("Runtime.exceptionThrown") == []
    assert "error" not in [log["entry"]["level"] for log in browser.reported("Log.entryAdded")]
    requests = browser.reported("Network.requestWillBeSent")
    assert [each["request"]["url"] for each in requests] == [path.as_uri()]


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


def travel(page, steps):
    """Press Back (-1) or Forward (1)."""
    page.run(f"new Promise((done) => (onpopstate = () => done(), history.go({steps})))")
    page.settle()


def whereabouts(page):
    """Everything that shows the reader's position."""
    return page.run("""[one('.current')?.id, location.hash, one('#position').value,
        one('#link').disabled, card.hidden, one('[aria-current]')?.textContent,
        Math.round(boxOf(one('#place')).left)]""")


def note(page):
    return page.run("linkNote.hidden ? null : one('span', linkNote).textContent")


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


@also_in_firefox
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


@also_in_firefox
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


@also_in_firefox
def test_a_stretch_has_a_link_and_keeps_its_mark(page, path):
    page.click("#s3")
    page.hover("#s4")
    assert (marked(page), card(page)) == ("3", "reported speech score 0.50")
    page.click("#link")
    assert page.clipboard() == f"{path.as_uri()}#free_indirect-38-48"
    page.open(path, page.run("hashOf(stretches[6])"))
    page.hover("#s7", 5)
    assert (marked(page), card(page)) == ("7", "direct")


def test_the_contents_and_the_strip_lead_to_a_place(page):
    page.click("nav li:nth-child(4) a")
    assert page.run("one('[aria-current]').textContent") == "chapter 4"
    assert page.run("all('h2')[3].getBoundingClientRect().top") == pytest.approx(84, abs=2)
    page.click("#strip", 0.4, 0.9)
    assert page.run("one('[aria-current]').textContent") == "chapter 2"
    assert page.run("parseFloat(one('#place').style.left)") == pytest.approx(40, abs=1)


@also_in_firefox
def test_back_and_forward_undo_and_redo_each_jump(page):
    page.click("#s3")
    visited = [whereabouts(page)]
    bar = page.run("stretches[6].start / data.length")
    for where in [("nav li:nth-child(2) a",), ("#strip", bar, 0.1), ("#strip", 0.3, 0.9)]:
        page.click(*where)
        visited.append(whereabouts(page))
    assert [each[0] for each in visited] == ["s3", None, "s7", None]
    for steps, index in [(-1, 2), (-1, 1), (-1, 0), (2, 2), (1, 3)]:
        travel(page, steps)
        assert whereabouts(page) == visited[index]


def test_back_returns_to_where_one_has_read_on_even_after_a_reload(page):
    page.click("#s3")
    page.run("goToElement(all('h2')[1])")
    page.settle()
    before = whereabouts(page)
    page.click("#strip", 0.8, 0.9)
    page.reload()
    travel(page, -1)
    assert whereabouts(page) == before


def test_links_work_while_the_browser_refuses_more_addresses(page, path):
    page.run("history.pushState = history.replaceState = () => { throw new Error('Too often') }")
    page.click("#s3")
    page.click("#link")
    assert page.clipboard() == f"{path.as_uri()}#free_indirect-38-48"
    page.click("nav li:nth-child(3) a")
    assert page.run("one('[aria-current]').textContent") == "chapter 3"
    page.run("delete history.replaceState")
    page.wait_for("location.hash === contents[2].hash")


def test_a_link_outlives_the_stretches_and_documents_before_it(browser, tmp_path):
    def write(first, second):
        write_records([from_markup(first, "a"), from_markup(second, "b")], tmp_path / "p.html")

    write("[direct Ja.]", "[direct Nein.] [direct [reported Er log.]]")
    browser.open(tmp_path / "p.html", "#s4")  # As earlier releases wrote their links.
    link = browser.run("location.hash")
    assert link == "#2-reported-6-13"
    for second, found in [
        ("Nein. [direct [reported Er log.]]", "reported"),
        ("[direct Nein.] [indirect Er log.]", "indirect"),
    ]:
        write("[direct Ja,] [direct ja,] [direct gewiß.]", second)
        browser.open(tmp_path / "p.html", link)
        assert browser.run("[current.types[0], one('.current').innerText]") == [found, "Er log."]


@pytest.mark.parametrize(
    "control", ["#types .free_indirect", "[value=thought]", "#score", "#cast input"]
)
def test_a_link_to_a_hidden_stretch_says_so_and_offers_it(page, control):
    page.click(control)
    page.run("location.hash = '#free_indirect-38-48'")
    page.settle()
    assert (marked(page), note(page)) == (
        None,
        "The filters hide the stretch that this link leads to.",
    )
    page.click("#show-linked")
    assert (marked(page), note(page)) == ("3", None)


def test_a_link_to_a_stretch_that_is_gone_says_so_at_its_place(page, path):
    start = page.run("stretches[6].start")
    page.open(path, f"#direct-{start}-{start + 3}")
    assert marked(page) is None
    assert note(page).endswith("has been changed or deleted.")
    assert box(page, "#link-note")[1] < box(page, "#s7")[0] < 700
    page.press("j")
    assert (marked(page), note(page)) == ("7", None)


def test_a_link_to_nothing_says_so(page):
    for link in (
        "#s99",
        "#direct-900000-900005",
        "#2-direct-0-22",
        "#0-direct-0-22",
        "#%",
        "#card",
    ):
        page.click("#s3")
        page.run(f"location.hash = {link!r}")
        page.settle()
        assert (marked(page), note(page)) == (None, "This link leads to nothing on this page.")
    page.click("#close-note")
    assert (note(page), page.run("location.hash")) == (None, "")


@also_in_firefox
def test_tabbing_through_the_controls_leaves_the_text_still(page):
    page.run("choose(stretches[6])")
    page.settle()
    place = box(page, "#s7")
    page.run("one('nav li:last-child a').focus()")
    for key, name in [
        ("Tab", "link"),
        ("Tab", "previous"),
        ("Tab", "next"),
        ("Shift+Tab", "previous"),
    ]:
        page.press(key)
        assert (page.run("document.activeElement.id"), box(page, "#s7")) == (name, place)


def test_tab_after_the_last_stretch_does_not_return_to_the_first(page):
    page.run("choose(stretches.at(-1)), one('#next').focus()")
    page.settle()
    place = page.run("scrollY")
    page.press("Tab")
    assert (marked(page), page.run("scrollY")) == ("9", place)


@pytest.mark.parametrize("size", [(1280, 800), (1024, 700), (844, 390)])
def test_each_name_is_whole_and_beside_its_line_or_in_it(browser, tmp_path, size):
    """The first turn of a paragraph begins at every place in a line, and some follow closely."""
    turns = "[direct »Selbstverständlich.«] [direct »Ja.«] "
    record = from_markup("".join(f"{'so ' * n}{turns * (1 + n % 3)}\n\n" for n in range(40)))
    long = "Frau Geheimrätin Sophie Charlotte von Zwicker-Hohenlohe"
    record.cast = [Character("a", long), Character("b", "Geert von Innstetten")]
    for number, stretch in enumerate(record.stretches):
        stretch.characters, stretch.addressees = ["ab"[number % 2]], ["ba"[number % 2]]
    write_records([record], tmp_path / "page.html")
    browser.resize(1500, 800)
    browser.open(tmp_path / "page.html")
    browser.resize(*size)
    browser.settle()
    names = browser.run("""all('.who:not(.crowded)', blocks[0]).map((e) => ({
        ...boxOf(e).toJSON(), line: e.nextSibling.getClientRects()[0].top,
        isWhole: e.scrollWidth <= e.clientWidth && ['::before', '::after'].every(
            (part) => getComputedStyle(e, part).overflow === 'visible') }))""")
    assert len(names) > 15
    assert all(name["isWhole"] and abs(name["top"] - name["line"]) < 2 for name in names)
    assert all(one["bottom"] <= other["top"] + 0.1 for one, other in pairwise(names))
    assert names[-1]["bottom"] <= browser.run("boxOf(blocks[0]).bottom")
    assert set(browser.run("all('.crowded').map((e) => getComputedStyle(e).display)")) == {"inline"}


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


def test_a_tap_on_the_card_closes_it_and_reaches_nothing_below(phone):
    phone.tap("#s1", 0.1)
    before = whereabouts(phone)
    phone.tap("#card")
    assert (card(phone), whereabouts(phone)[:3]) == (None, before[:3])
    phone.tap("#s1", 0.1)
    assert whereabouts(phone) == before


@pytest.mark.parametrize("size", [(320, 300), (360, 300), (667, 220)])
def test_a_card_with_no_room_in_the_text_still_has_all_its_lines(page, size):
    page.resize(*size, touch=True)
    page.reload()
    page.tap("#next")
    assert page.run("card.matches('.flat')")
    assert box(page, "#card dd")[1] < box(page, "#card")[1] <= size[1]


@pytest.mark.parametrize("size", [(320, 640), (390, 780), (667, 375), (844, 390), (932, 430)])
def test_a_phone_has_the_counter_and_a_panel_that_closes(page, size):
    page.resize(*size, touch=True)
    page.reload()
    page.tap("#next")
    assert page.run("one('#position').checkVisibility() && one('#position').value") == "1 of 9"
    page.run("one('#position').value = '8,888 of 8,888'")
    assert page.run("boxOf(one('#next')).right") <= size[0]
    for closing in [("#close-menu",), ("#veil", 0.98)]:
        assert page.run("one('aside').offsetWidth") == 0
        page.tap("#menu")
        assert page.run("(one('aside').scrollTop = 999, one('aside').offsetWidth)") > 250
        page.tap(*closing)
    assert (page.run("one('aside').offsetWidth"), marked(page)) == (0, "1")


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


@also_in_firefox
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
