import re

from lxml import html
from project import ROOT
from talks import talk

from spacy_stwr.cast import Character
from spacy_stwr.formats.display.notebook import to_html
from spacy_stwr.formats.display.palette import COLOURS
from spacy_stwr.schema import Record, Stretch


def test_stretches_nest_in_their_colours_with_their_names():
    record = talk()
    page = html.fromstring(to_html(record, 0, len(record.text)))
    (inner,) = page.xpath("//span[@title]/span[@title]")
    assert (inner.text_content(), inner.get("title")) == ("Paul›Nein!‹", "direct, speech")
    assert COLOURS["direct"] in inner.get("style")
    assert page[1].text_content() == "direct indirect"


def test_a_part_cuts_the_stretches():
    page = html.fromstring(to_html(Record("a", "a b c", [Stretch(0, 3, "direct")]), 2, 5))
    assert (page[0].text_content(), page[0][0].text) == ("b c", "b")


def test_texts_and_names_stay_text():
    stretch = Stretch(0, 8, "direct", characters=["a"])
    record = Record("a", "<img> &c", [stretch], cast=[Character("a", "<script>")])
    assert html.fromstring(to_html(record, 0, 8))[0].text_content() == "<script><img> &c"


def test_the_manual_gives_displacy_our_colours():
    manual = (ROOT / "docs/notebooks.md").read_text("utf-8")
    assert dict(re.findall(r'"(\w+)": "(#\w+)"', manual)) == COLOURS
