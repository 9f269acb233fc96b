import io

import lxml.html
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markup import from_markup

from spacy_stwr.formats.display.html import write_html
from spacy_stwr.formats.paragraphs import find_paragraphs
from spacy_stwr.schema import TYPES, Record, Section, Stretch, in_text_order


def page(*records):
    write_html(records, stream := io.BytesIO())
    return lxml.html.fromstring(stream.getvalue().decode())


def squeezed(elements):
    return "".join("".join(element.text_content() for element in elements).split())


LINE = "Wort " * 13 + "Ende"


@pytest.mark.parametrize(
    ("text", "paragraphs"),
    [
        (" \n", []),
        ("Eins.\r\n\r\n  Zwei.\rDrei.", ["Eins.", "Zwei.", "Drei."]),
        (f"{LINE}\n{LINE}\nSchluß.\n{LINE}", [f"{LINE}\n{LINE}\nSchluß.", LINE]),
        (f"{LINE * 2}\n{LINE * 2}", [LINE * 2, LINE * 2]),
    ],
)
def test_paragraphs_end_where_the_author_ended_them(text, paragraphs):
    assert [text[start:end] for (start, end), _ in find_paragraphs(text)] == paragraphs


def test_a_stretch_over_two_paragraphs_is_one_stop_for_the_keyboard():
    pieces = page(from_markup("[direct »Ja.\n\nNein.«]")).xpath("//main//p/span[@data-s=1]")
    assert [(piece.text, piece.get("tabindex")) for piece in pieces] == [
        ("»Ja.", "-1"),
        ("Nein.«", None),
    ]


def test_an_outer_stretch_makes_room_for_the_inner_ones():
    record = from_markup("[direct a [indirect b [reported c]] [direct d]] [direct e]")
    assert page(record).xpath("//main//span/@class") == [
        *("direct around2", "indirect around1", "reported", "direct", "direct")
    ]


def test_titles_are_set_once_and_added_where_the_text_lacks_them():
    sections = [
        Section(0, 31, "part", 1),
        Section(0, 23, "chapter", 2, "Eins: Die Fähre"),
        Section(24, 31, "chapter", 2, "Zwei"),
    ]
    tree = page(Record("a", "EINS.\n\nDie Fähre\n\nText. Weiter.", [], sections=sections))
    assert [(e.tag, e.text) for e in tree.xpath("//*[@class='block']/*")] == [
        *(("h2", "part 1"), ("h3", "EINS."), ("p", "Die Fähre"), ("p", "Text. ")),
        *(("h3", "Zwei"), ("p", "Weiter.")),
    ]
    assert tree.xpath("//nav//a/text()") == ["part 1", "Eins: Die Fähre", "Zwei"]


def test_several_documents_share_a_page():
    records = [from_markup("[direct Ja]", name) for name in "ab"]
    for record in records:
        record.sections = [Section(0, 2, "chapter")]
    tree = page(*records)
    ids = tree.xpath("//@id")
    assert len(ids) == len(set(ids))
    assert {link[1:] for link in tree.xpath("//@href")} < set(ids)
    assert tree.xpath("//nav//a/text()") == ["a", "chapter 1", "b", "chapter 1"]


def test_markup_in_the_input_stays_text():
    odd = '</script><b x="">&amp;'
    sections = [Section(0, 1, "chapter", title=f"Titel {odd}")]
    tree = page(Record(odd, odd, [], {"author": odd}, sections, provenance={"weights": odd}))
    assert not tree.xpath("//b | //@x")
    assert tree.xpath("//title/text() | //main//p/text()") == [odd, odd]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.text("ab <&»😀\n\r", min_size=1, max_size=30), st.data())
def test_any_text_and_any_crossing_ranges_come_through(text, data):
    extents = st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted).map(tuple)
    drawn = data.draw(st.lists(st.tuples(extents, st.sampled_from(TYPES), extents), max_size=5))
    stretches = in_text_order(Stretch(*e, name, frames=[frame]) for e, name, frame in drawn)
    tree = page(Record("a", text, stretches))
    assert squeezed(tree.xpath("//main//p")) == "".join(text.split())
    for number, stretch in enumerate(stretches, 1):
        expected = "".join(text[stretch.start_char : stretch.end_char].split())
        assert squeezed(tree.xpath(f"//*[@data-s={number}]")) == expected
