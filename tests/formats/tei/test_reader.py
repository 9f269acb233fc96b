from pathlib import Path

import pytest
from files import outline, read_all, read_one, tei
from markup import to_markup

from spacy_stwr.errors import InputError, StwrWarning
from spacy_stwr.schema import Stretch

FAULTS = Path(__file__).parents[2] / "faults"


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p>\n  <hi>E</hi>r\n  kam.<!-- so --></p><p>Gut.</p>", "Er kam.\n\nGut."),
        ("<lg><l>Eins</l><l>zwei</l></lg><p>drei</p>", "Eins\nzwei\n\ndrei"),
        ("<p>Er kam<note>Im Mai.</note>, sah.</p><p>Gut.</p>", "Er kam, sah.\n\nGut.\n\nIm Mai."),
        ("<p>Er <note type='editorial'>Sic.</note> kam.</p>", "Er kam."),
        ("<p>Ge-<lb/>\n<fw>Kopf 7</fw><lb/>\n<pb/>\nschichte</p>", "Geschichte"),
        ("<p>Ge¬<lb/>schichte und Ge\n<lb break='no'/>dicht</p>", "Geschichte und Gedicht"),
        ("<p>Park-<lb/>und Garten<lb/>in Alt-<lb/>Berlin</p>", "Park- und Garten in Alt-Berlin"),
        ("<p>Er ging -<lb/>und kam.</p>", "Er ging - und kam."),
        (
            "<p>Ge<pb/>schichte im Dunkel<pb/>sich,<pb/>so<pb/>Max</p>",
            "Geschichte im Dunkel sich, so Max",
        ),
        ("<p>wo<pb/>hin, ja<pb/>wo, wohin hin ja wo</p>", "wohin, ja wo, wohin hin ja wo"),
        ("<p>Thee<pb/>und Brot</p>", "Thee und Brot"),
        ("<p>»<pb/>Ja<pb/>!«</p>", "»Ja!«"),
        ("<p>Ha<choice>\n<sic>n</sic>\n<corr>u</corr>\n</choice>s</p>", "Haus"),
        ("<p>Er <app><rdg>ging</rdg><lem>kam</lem></app><del> nie</del>.</p>", "Er kam."),
        ("<p>A &amp; <![CDATA[<B>]]> &#187;</p>", "A & <B> »"),
        ("<p/>", ""),
    ],
)
def test_running_text(body, text):
    record = read_one(tei(body), "a.xml")
    assert (record.text, record.stretches) == (text, None)


def fault(name):
    return read_one((FAULTS / name).read_bytes(), name)


def passages(record, key):
    return [record.text[start:end] for start, end in record.source.get(key, ())]


def test_a_hyphen_after_a_superscript_e_is_joined():
    assert fault("combining-e-hyphen.xml").text == "Er ſagte, er ſey ſehr muͤde von der Reiſe."


def test_q_is_noted_as_a_quotation_and_adds_no_character():
    record = fault("q-element.xml")
    assert record.text.startswith("Imke trat ans Ufer. Der Kahn ist leck. Der Fischer")
    speeches = ["Der Kahn ist leck.", "Das Holz war schon im Winter morsch.", "Wir rudern trotzdem"]
    assert passages(record, "quotations") == speeches


def test_a_users_said_is_a_quotation_unless_it_is_indirect_or_gold():
    body = (
        "<p><said>a <q>b</q></said> <said direct='false'>c</said> <said ana='#direct'>d</said> "
        "<said mode='direct'>e</said> <said resp='spacy-stwr:unknown'>f</said></p>"
    )
    assert passages(read_one(tei(body), "a.xml"), "quotations") == ["a b", "b"]


def test_headings_are_noted():
    assert passages(fault("lost-mark-after-head.xml"), "headings") == ["Die Fahrt zur Insel"]


def test_leaving_out_much_gets_a_warning(recwarn):
    content = tei(f"<p>{'Ja. ' * 900}</p>").replace("</body>", "</body><back><p>{}</p></back>")
    read_one(content.format("Nein. " * 40), "a.xml")
    assert not recwarn
    with pytest.warns(StwrWarning, match=r"a\.xml: 50% of the text is left out: <back>"):
        read_one(content.format("Nein. " * 600), "a.xml")


def test_a_second_text_is_read_too():
    content = tei("<p>Ja.</p></body></text><text><body><p>Nein.</p>")
    assert read_one(content, "a.xml").text == "Ja.\n\nNein."


def test_header_gives_the_metadata_and_front_matter_is_left_out():
    titles = "Roman</title><title type='main'>Der\n Zug</title><author><forename>Ida</forename>"
    content = tei("<p>Ja.</p>", title=f"{titles}<surname>Berg</surname></author><title>")
    record = read_one(content.replace("<body>", "<front><p>Titel</p></front><body>"), "zug.xml")
    assert (record.id, record.text) == ("zug", "Ja.")
    assert record.meta == {"title": "Der Zug", "author": "Ida Berg"}


def test_divisions_become_sections():
    body = (
        "<div><div n='1'><head>Jugend</head>"
        "<div type='h4'><head>I.</head><head>Regen</head><p>Ja.<note>So.</note></p></div>"
        "<div type='letter'><p>Nein.</p></div></div></div>"
    )
    record = read_one(tei(body), "a.xml")
    assert outline(record) == [
        *(("part", 1, "Jugend"), ("chapter", 2, "I. Regen"), ("letter", 2, None)),
        ("notes", 1, None),
    ]
    assert record.text[record.sections[2].start_char : record.sections[2].end_char] == "Nein."


def corpus_file(body):
    features = '<fs type="metadata"><f name="fictional">\n yes </f></fs>'
    return tei(f"<p>{body}</p>").replace("<body>", f"{features}<body>")


def test_the_corpus_markup_is_gold_with_all_layers():
    said = '<said id="4" mode="direct" content="speech">'
    body = (
        f'{said}Nun </said><seg type="frame" id="4"><seg type="intExpr" id="4">rief</seg> '
        f'<seg type="speaker" id="4 7">er</seg></seg>\n  {said}<said id="7" nonfact="yes" '
        'mode="indirect freeIndirect" content="writing thought">sei\n  <note>\n'
        '<said id="0" mode="reported">Dank</said></note>\n es</said></said>'
        '<said id="8" mode="ruleFreeIndirect">.</said>'
    )
    record = read_one(corpus_file(body), "a.xml")
    links = [(4, 11)], [(4, 8)], [(9, 11)]
    readings = ("free_indirect",), ("thought",)
    assert (record.text, record.meta["fictional"]) == ("Nun rief er\nsei\nes.\n\nDank", "yes")
    assert record.stretches == [
        Stretch(0, 3, "direct", "speech", None, 1, False, *links),
        Stretch(12, 18, "direct", "speech", None, 1, False, *links),
        Stretch(12, 18, "indirect", "writing", None, 2, True, [], [], [(9, 11)], *readings),
        Stretch(21, 25, "reported", None, None, 3, False),
    ]


def test_a_corpus_file_without_stretches_is_annotated_all_the_same():
    assert read_one(corpus_file("Es regnete."), "a.xml").stretches == []


def test_a_users_said_counts_if_it_names_a_type():
    body = "<p><said who='#ida'>Ja</said> <said ana='#direct'>Nein</said></p>"
    assert to_markup(read_one(tei(body), "a.xml")) == "Ja [direct Nein]"


def test_each_member_of_a_corpus_is_a_document():
    content = f"<teiCorpus>{tei('<p>Ja</p>')}{tei('<p>Nein</p>')}</teiCorpus>"
    assert [(r.id, r.text) for r in read_all(content, "a.xml")] == [("a-1", "Ja"), ("a-2", "Nein")]


BOMB = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tei("\n<p>Ja"), "line 2: invalid XML: Opening and ending tag mismatch"),
        ("<liste/>", "not TEI: the root element is <liste>"),
        ("<TEI><teiHeader/></TEI>", "has no <text>"),
        (tei("\n<said mode='direkt'>Ja</said>"), "line 2: <said> has the unknown value 'direkt'"),
        (tei("<hi>" * 300 + "</hi>" * 300), "Excessive depth"),
        (tei("&e9;", prolog=f'<!DOCTYPE TEI [<!ENTITY e0 "ha">{BOMB}]>'), "amplification"),
    ],
    ids=range(6),
)
def test_bad_files_are_named(content, message):
    with pytest.raises(InputError, match=rf"\Aa\.xml.*{message}.*\Z"):
        read_one(content, "a.xml")


@pytest.mark.parametrize(
    "doctype",
    [
        '[<!ENTITY x SYSTEM "{0}/x.txt">]',
        'SYSTEM "{0}/x.dtd"',
        '[<!ENTITY % d SYSTEM "{0}/x.dtd">%d;]',
    ],
)
def test_no_outside_entity_is_loaded(doctype, tmp_path):
    (tmp_path / "x.txt").write_text("geheim")
    (tmp_path / "x.dtd").write_text('<!ENTITY x "geheim">')
    prolog = f"<!DOCTYPE TEI {doctype.format(tmp_path.as_uri())}>"
    with pytest.raises(InputError, match=r"not (defined|found)"):
        read_one(tei("<p>&x;</p>", prolog=prolog), "a.xml")
