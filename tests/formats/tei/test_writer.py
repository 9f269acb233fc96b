import re
from dataclasses import replace
from pathlib import Path

import pytest
from files import (
    described,
    find,
    outline,
    read_all,
    read_one,
    records,
    seeded,
    stretches_in,
    tei,
    written,
)
from hypothesis import given
from hypothesis import strategies as st
from markup import from_markup, to_markup

from spacy_stwr.errors import OutputError
from spacy_stwr.formats.tei.tree import Tree
from spacy_stwr.schema import Record, Section, Stretch

FAULTS = Path(__file__).parents[2] / "faults"
EDITION = tei(
    "<div type = 'chapter'><head>Eins</head>\r\n"
    "<p xml:id='stwr-1' rend='a>b'>&#187;<hi>Nun <hi>ja</hi></hi>,<!-- so --> <date>3. Mai</date>"
    "<note>Im <hi>Jahr</hi> 1890.</note> &amp; Ge-<lb/>\r\n<fw>7</fw><pb n='8' />schichte</p>"
    "<p>Ha<choice><sic>n</sic><corr>u</corr></choice>s <![CDATA[a < b]]> <w>zu</w> <?pi x?>"
    "<said who='#ida'>Thür</said><lg><l>eins</l><l>zwei</l></lg> 𝔄«</p></div>",
    prolog='<?xml version="1.0"?>\r\n<!-- Ausgabe -->\r\n',
)


def annotated(content, *passages, name="a.xml"):
    record = read_one(content, name)
    record.stretches = [Stretch(*find(record.text, words), "direct") for words in passages]
    return written([record], "tei")


def body_of(data):
    """The body, with our elements as brackets."""
    body = re.search("<body>(.*)</body>", data.decode(), re.S)[1]
    body = re.sub("<said [^>]*>", "[", body).replace("</said>", "]")
    return re.sub("<seg [^>]*>", "{", body).replace("</seg>", "}")


def without_standoff(text):
    return re.sub("<standOff.*?</standOff>\n", "", text, flags=re.S)


def test_attributes_of_a_stretch_and_its_links():
    record = read_one(tei("<p>»Ja!« rief er.</p>"), "a.xml")
    links = [(6, 14)], [(6, 10)], [(11, 13)]
    record.stretches = [Stretch(0, 5, "direct", "speech", 0.99, 1, False, *links)]
    record.provenance = {"package": "0.1.0", "weights": "compact-1", "characters": "cast-1"}
    resp = 'resp="spacy-stwr:0.1.0/compact-1"'
    frame, cue, speaker = (
        f'<seg type="{type}" corresp="#stwr-1" {resp}>' for type in ("frame", "cue", "speaker")
    )
    data = written([record], "tei")
    assert without_standoff(data.decode()) == tei(
        '<p><said xml:id="stwr-1" n="1" ana="#direct #speech #factual" direct="true" aloud="true" '
        f'cert="0.99" {resp}>»Ja!«</said> {frame}{cue}rief</seg> {speaker}er</seg>.</seg></p>'
    )
    assert replace(read_one(data, "a.xml"), source={}) == replace(record, source={})


@pytest.mark.parametrize(
    ("passages", "marked"),
    [
        (["a b c"], "<p>[<hi>a</hi> b<pb/> <note>x</note>c] d</p>"),
        (["b\n\nc"], "<p>a [b]</p>\n<p>[c] d</p>"),
        (["b c"], "<p><hi>a [b]</hi> [c]</p>"),
        (["a b"], "<p>[a] <date>{b} c</date></p>"),
        (["a b c"], "<p>[a <date>b c</date>]</p>"),
        (["a b"], "<p>[a] <idno>b c</idno></p>"),
        (["a b", "b c"], "<p>[a [b]][ c]</p>"),
        (["a !"], "<p><s>[<w>a</w> <pc>!</pc>] <w>b</w></s></p>"),
        (["x"], "<p>a<note>[x] y</note></p>"),
    ],
)
def test_markup_is_split_only_where_it_must_be(passages, marked):
    assert body_of(annotated(tei(re.sub(r"[\[\]{}]", "", marked)), *passages)) == marked


def test_parts_are_chained():
    data = annotated(tei("<p>a</p><p>b</p>"), "a\n\nb").decode()
    chain = re.findall(r'xml:id="(.*?)".*? (next|prev)="(.*?)"', data)
    assert chain == [("stwr-1", "next", "#stwr-2"), ("stwr-2", "prev", "#stwr-1")]


@seeded
@given(st.data())
def test_any_stretches_go_into_an_edition_and_out_again(data):
    record = read_one(EDITION, "a.xml")
    record.stretches = data.draw(stretches_in(record.text))
    first = written([record], "tei")
    again = read_one(first, "a.xml")
    assert (again.text, again.sections) == (record.text, record.sections)
    assert described(again) == described(record)
    assert first.count(b'xml:id="stwr-1"') == 0
    assert written([replace(again, stretches=record.stretches)], "tei") == first
    assert written([replace(again, stretches=None)], "tei") == EDITION.encode()


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "windows-1252", "UTF-16"])
def test_the_files_encoding_is_kept(encoding):
    content = tei("<p>Süß »Ja«</p>", prolog=f'<?xml version="1.0" encoding="{encoding}"?>')
    data = annotated(content.encode(encoding), "»Ja«")
    assert re.sub("</?said.*?>", "", without_standoff(data.decode(encoding))) == content
    assert to_markup(read_one(data, "a.xml")) == "Süß [direct »Ja«]"


def test_a_namespace_prefix_and_entities_are_kept():
    content = (
        '<!DOCTYPE t:TEI [<!ENTITY g "Grüß <t:hi xmlns:t=\'t\'>Gott</t:hi>">]><t:TEI xmlns:t="t">'
        "<t:text><t:body><t:p>So: &g;!</t:p></t:body></t:text></t:TEI>"
    )
    data = annotated(content, "Gott!")
    assert re.search(rb"So: <t:said [^>]*>&g;!</t:said>", data)
    assert re.search(rb"<t:standOff .*</t:interp>.*</t:standOff>", data, re.S)


def test_a_long_paragraph_is_cut_into_short_runs_and_marked_as_one():
    words = [f"Thür{number}" for number in range(400)]
    content = tei(f"<p>{' '.join(words)}</p>")
    assert max(len(node.text) for node in Tree(content.encode()).root.walk()) <= 500
    marked = f"<p>Thür0 [{' '.join(words[1:-1])}] Thür399</p>"
    assert body_of(annotated(content, " ".join(words[1:-1]))) == marked


def test_a_paragraph_on_each_line_gives_a_p_for_each():
    record = read_one((FAULTS / "paragraph-per-line.txt").read_bytes(), "a.txt")
    assert body_of(written([record], "tei")).count("<p>") == 3


def test_other_input_gets_a_document_with_its_sections():
    record = from_markup("Vorwort\r\n\r\nEins\r\n\r\n[direct »A & B\r\n\r\nC«]\x0c\n\nSchluß")
    record.sections = [Section(11, 31, "chapter", 1, "Eins"), Section(29, 31, "letter", 2, "An")]
    record.meta = {"title": "A < B", "author": "Ida"}
    data = written([record], "tei")
    assert body_of(data).split("\n") == [
        *("", "<p>Vorwort</p>", '<div type="chapter">', "<head>Eins</head>", "<p>[»A &amp; B]</p>"),
        *('<div type="letter" n="An">', "<p>[C«]</p>", "</div>", "</div>"),
        *("<div>", "<p>Schluß</p>", "</div>", ""),
    ]
    again = read_one(data, "a.xml")
    assert (again.meta, outline(again)) == (record.meta, outline(record))


@seeded
@given(records())
def test_round_trip_through_a_new_document_keeps_the_spans(record):
    first = written([record], "tei")
    again = read_one(first, "a.xml")
    assert again.text.split() == record.text.split()
    assert described(again) == described(record)
    assert written([again], "tei") == first


def test_several_texts_make_a_corpus_that_can_be_written_into():
    marked = {"a": "[direct Ja] so", "b": "so [reported Nein]", "c": "so"}
    data = written([from_markup(text, id) for id, text in marked.items()], "tei")
    again = read_all(data, "c.xml")
    assert {r.id: to_markup(r) for r in again} == marked
    assert written(again, "tei") == data


def test_an_edition_shares_its_file_with_no_other_document():
    with pytest.raises(OutputError, match=r"a: .* one file for each input"):
        written([Record("b", "Ja"), read_one(EDITION, "a.xml")], "tei")
