import pytest
from files import marked, read_one
from project import ROOT

pytestmark = pytest.mark.filterwarnings("ignore:.*around the article")

STORY = (ROOT / "examples/erzaehlung.txt").read_text("utf-8")
PARAGRAPHS = [" ".join(paragraph.split()) for paragraph in STORY.strip().split("\n\n")]
MENU = "<ul>" + "".join(f'<li><a href="/{n}">Rubrik {n}</a>' for n in range(8)) + "</ul>"
DECLARATION = '<meta property="og:type" content="article">'


def chapters(paragraphs, *, name="p", wrapper="div"):
    blocks = (
        f'</{wrapper}><{wrapper} class="content"><h2>{text}</h2>'
        if text.endswith("Kapitel")
        else f"<{name}>{text}</{name}>"
        for text in paragraphs
    )
    return f"<{wrapper}>{''.join(blocks)}</{wrapper}>"


def read_on_site(body, head=""):
    footer = '<div class="footer">Alle Rechte vorbehalten</div>'
    return read_one(f"<html><head>{head}</head><body>{MENU}{body}{footer}", "a.html")


@pytest.mark.parametrize("head", ["", DECLARATION])
@pytest.mark.parametrize("name", ["p", "div"])
@pytest.mark.parametrize("wrapper", ["div", "article"])
def test_a_story_on_a_site_keeps_all_chapters_and_short_speeches(head, name, wrapper):
    paragraphs = [*PARAGRAPHS, "»Ja?«", "* * *", "»Ja.«"]
    record = read_on_site(chapters(paragraphs, name=name, wrapper=wrapper), head)
    assert record.text.split("\n\n") == paragraphs
    assert marked(record, "headings") == [text for text in PARAGRAPHS if text.endswith("Kapitel")]


def test_a_chapter_keeps_its_heading_where_only_the_paragraphs_are_extracted():
    parts = (f"<h2>{n}. Kapitel</h2>" + f"<p>{PARAGRAPHS[1]}</p>" * 30 for n in (1, 2, 3))
    record = read_on_site("".join(f"<div class=c>{part}</div>" for part in parts), DECLARATION)
    assert marked(record, "headings") == ["1. Kapitel", "2. Kapitel", "3. Kapitel"]


def test_a_long_book_is_read_whole_even_on_a_site():
    preface = '<div class="comments">Vorrede</div>'
    record = read_on_site(preface + chapters(PARAGRAPHS * 80), DECLARATION)
    assert "\n\n".join(["Vorrede", *PARAGRAPHS * 80]) in record.text


def test_a_page_without_menus_is_read_whole():
    links = "".join(f'<p><a href="buch.html#{n}">Kapitel {n}</a>' for n in range(8))
    body = f'{links}{chapters(PARAGRAPHS)}<div class="comments">Nachwort</div>'
    assert read_one(DECLARATION + body, "a.html").text.endswith(f"{PARAGRAPHS[-1]}\n\nNachwort")


def test_a_page_with_no_running_text_is_read_whole():
    assert "Über allen Gipfeln\n\nist Ruh" in read_on_site("<p>Über allen Gipfeln<p>ist Ruh").text
