"""Characters, layers and corrections in TEI. With TEI_SCHEMA set to tei_all.rng, also validity."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from files import find, read_all, read_one, seeded, stretches_in, written
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from markup import from_markup, to_markup

from spacy_stwr import Character
from spacy_stwr.corrections.merging import keep_corrections
from spacy_stwr.schema import DEFAULT_LAYERS, LAYERS, Record, Stretch

STORED = Path(__file__).parents[2] / "stored/0.1.0"
POINTERS = ("ana", "who", "toWhom", "corresp", "next", "prev", "target", "sameAs", "from", "to")
CAST = [
    Character("effi", 'Effi <&> "B"', ["Effi", "Frau v. Ś"], ["junge Frau"], "female"),
    Character("ich", "Erzähler", ["ich"], narrator=True, gender="male"),
    Character("speech", "die Leute", [], ["Leute", "alle"], "group"),
    Character("1. Bote", "Bote"),
    Character("stwr-2", "Kapitel"),
    Character("kapitel", "Kapitel"),
]
LIST = (
    "<profileDesc><particDesc><listPerson>"
    "<person xml:id='ida' sex='FEMALE'><persName><forename>Ida</forename><surname>Berg</surname>"
    "</persName><persName>Idchen</persName></person><person role='author' xml:id='a'/>"
    "<personGrp xml:id='chor'><name>Chor</name></personGrp>"
    "</listPerson></particDesc></profileDesc>"
)
IDA = Character("ida", "Ida Berg", ["Ida Berg", "Idchen"], gender="female")
CHOR = Character("chor", "Chor", ["Chor"], gender="group")


def edition(body, header=""):
    return (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>P</title>'
        "</titleStmt><publicationStmt><p/></publicationStmt><sourceDesc><p/></sourceDesc>"
        f"</fileDesc>{header}</teiHeader><text><body>{body}</body></text></TEI>"
    )


@cache
def schema():
    return etree.RelaxNG(file=os.environ["TEI_SCHEMA"]) if "TEI_SCHEMA" in os.environ else None


def sound(*records):
    """The records as TEI, in which no id is used twice and every pointer leads somewhere."""
    root = etree.fromstring(data := written(records, "tei"))
    ids = {f"#{id}" for id in root.xpath("//@xml:id")}
    assert {p for name in POINTERS for v in root.xpath(f"//@{name}") for p in v.split()} <= ids
    if schema():
        schema().assertValid(root)
    return data


def annotation(record):
    return record.stretches, record.cast, record.annotated, record.checked


@st.composite
def attributed(draw, record, cast):
    ids = st.lists(st.sampled_from([character.id for character in cast]), max_size=2, unique=True)
    manual = st.sampled_from([(), ("span",), ("medium", "characters", "addressees")])
    stretches = draw(stretches_in(record.text))
    for stretch in stretches:
        stretch.characters, stretch.addressees, stretch.manual = draw(ids), draw(ids), draw(manual)
        stretch.character_score = draw(st.sampled_from([None, 0.0, 0.93, 1.0]))
    checked = [(s.start_char, s.end_char) for s in draw(stretches_in(record.text))]
    return replace(
        record,
        stretches=stretches,
        cast=draw(st.permutations(cast)),
        annotated=draw(st.sampled_from([LAYERS, ("direct", "characters")])),
        checked=draw(st.sampled_from([None, checked])),
    )


@seeded
@given(st.data())
def test_all_of_it_goes_into_an_edition_and_out_again(data):
    body = (
        "<div xml:id='kapitel'><p xml:id='direct'>Nun <hi>ja</hi> <date>3. Mai</date>"
        "<note>So.</note></p><p><said who='#ida'>Thür</said> zu</p></div>"
    )
    original = read_one(content := edition(body, LIST), "a.xml")
    changed = data.draw(st.sampled_from([IDA, replace(IDA, name="Ida", descriptions=["Magd"])]))
    record = data.draw(attributed(original, [*CAST, changed, CHOR]))
    again = read_one(first := sound(record), "a.xml")
    assert annotation(again) == annotation(record)
    assert sound(again) == first
    assert sound(replace(original, source=again.source)) == content.encode()


@seeded
@given(st.data())
def test_each_document_of_a_new_corpus_keeps_its_own(data):
    records = [data.draw(attributed(Record(id, "Nun ja.\n\nSo."), CAST)) for id in "ab"]
    again = read_all(first := sound(*records), "a.xml")
    assert list(map(annotation, again)) == list(map(annotation, records))
    assert sound(*again) == first


@pytest.mark.parametrize("marked", ["[direct Ja] so", "Ja so"])
def test_gold_comes_back_with_just_its_layers(marked):
    record = replace(from_markup(marked), annotated=("direct",))
    assert annotation(read_one(sound(record), "a.xml")) == annotation(record)


@pytest.mark.parametrize(("cast", "layers"), [(None, DEFAULT_LAYERS), ([], LAYERS)])
def test_an_empty_cast_is_not_an_unknown_one(cast, layers):
    record = Record("a", "Ja", [], cast=cast, annotated=layers)
    assert annotation(read_one(sound(record), "a.xml")) == annotation(record)


def speech(**values):
    stretch = Stretch(0, 5, "direct", characters=["effi"], addressees=["ich"], **values)
    return Record("a", "»Ja!« rief sie.", [stretch], cast=CAST[:2], annotated=LAYERS)


def test_the_attributes_are_teis_own():
    data = sound(speech(character_score=0.93, manual=("span",))).decode()
    assert 'ana="#direct #manual-span" direct="true" who="#effi" toWhom="#ich"' in data
    assert '<person xml:id="effi" sex="female"><persName type="main">Effi &lt;' in data


def test_a_who_that_was_changed_in_an_editor_is_a_persons():
    data = sound(speech(character_score=0.93))
    (models,) = read_one(data, "a.xml").stretches
    (persons,) = read_one(data.replace(b'who="#effi"', b'who="#ich"'), "a.xml").stretches
    assert (models.is_given("characters"), persons.is_given("characters")) == (False, True)


def test_a_said_that_the_user_keeps_loses_neither_its_person_nor_its_label():
    data = sound(speech()).replace(b' resp="spacy-stwr:unknown">\xc2', b">\xc2")
    second_run = replace(keep_corrections(read_one(data, "a.xml"), [], {}), cast=None)
    again = read_one(sound(second_run), "a.xml")
    own = speech(manual=("span", "characters", "addressees"))
    assert (again.stretches, again.cast) == (own.stretches, CAST[:2])


def test_a_name_that_the_files_encoding_lacks_is_kept():
    content = '<?xml version="1.0" encoding="ISO-8859-1"?>' + edition("<p>Ja</p>")
    record = replace(read_one(content, "a.xml"), cast=CAST)
    assert read_one(sound(record), "a.xml").cast == CAST


def test_a_users_who_and_list_are_read():
    body = "<p><said ana='#direct' who='#ida #chor'>Ja</said> so</p>"
    record = read_one(edition(body, LIST), "a.xml")
    assert record.cast == [IDA, CHOR]
    own = Stretch(0, 2, "direct", characters=["ida", "chor"], manual=("span", "characters"))
    assert record.stretches == [own]
    assert record.annotated == (*DEFAULT_LAYERS, "characters")


def test_a_who_without_a_type_is_left_for_the_model():
    body = (
        "<castList><castItem><role xml:id='r'>Der Wirt</role></castItem></castList>"
        "<p><q who='#ida' toWhom='#jan'>Ja</q> <said who='Tante Lu'>Nein</said></p>"
        "<sp who='#r'><p>So</p></sp>"
    )
    record = read_one(edition(body, LIST), "a.xml")
    assert record.stretches is None
    assert [c.name for c in record.cast] == ["Ida Berg", "Chor", "jan", "Tante Lu", "Der Wirt"]
    assert record.source["attributions"] == [
        [*find(record.text, "Ja"), ["ida"], ["jan"]],
        [*find(record.text, "Nein"), ["tante-lu"], []],
        [*find(record.text, "So"), ["r"], []],
    ]


def test_the_users_persons_are_told_from_those_of_an_earlier_run():
    record = read_one(edition("<p><q who='#jan'>Ja</q></p>", LIST), "a.xml")
    again = read_one(sound(replace(record, cast=[*CAST, *record.cast])), "a.xml")
    assert sorted(c.id for c in again.cast if c.manual) == ["chor", "ida", "jan"]


def test_a_users_stretch_is_not_doubled():
    record = read_one(edition("<p><said ana='#direct'>Ja</said> so</p>", LIST), "a.xml")
    assert sound(record).count(b"<said") == 1
    record.stretches[0].characters, record.stretches[0].character_score = ["ida"], 0.5
    assert read_one(sound(record), "a.xml").stretches == record.stretches


def test_the_first_releases_output_reads_and_keeps_its_labels():
    record = read_one((STORED / "story.xml").read_bytes(), "story.xml")
    stored = read_one((STORED / "story.jsonl").read_bytes(), "story.jsonl")
    assert to_markup(record).split() == to_markup(stored).split()
    assert (record.cast, record.annotated) == (None, DEFAULT_LAYERS)
    assert b"<interp" not in sound(record)
