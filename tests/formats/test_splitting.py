import os
from dataclasses import replace

import pytest
from files import find, marked, outline, read_all, tei, written
from talks import ANNA, talk

from spacy_stwr.cast import Character
from spacy_stwr.errors import InputError, StwrWarning
from spacy_stwr.formats import ReadOptions, duplicates, write_records
from spacy_stwr.formats.splitting import find_origin
from spacy_stwr.formats.tables.cast_file import read_cast_file
from spacy_stwr.formats.tables.metadata import Metadata
from spacy_stwr.schema import Section, Stretch


def split(record, kind="chapter"):
    return read_all(written([record], "jsonl"), "a.jsonl", split=kind)


def words(record, extents):
    return [record.text[start:end] for start, end, *_ in extents]


def test_each_section_is_a_document_with_what_lies_in_it():
    first, second = split(talk(author="Berg", title="Novellen"))
    assert (first.id, first.meta) == ("inn/1", {"author": "Berg", "title": "Eins"})
    assert (second.id, second.meta["title"]) == ("inn/2", "chapter 2")
    assert words(second, second.places) == ["ob das wahr sei", "»Schade«"]
    assert [words(second, s.cues) for s in second.stretches] == [["fragte"], ["rief", "aus"]]
    assert [s.utterance for s in second.stretches] == [1, 2]
    assert [[c.id for c in part.cast] for part in (first, second)] == [
        ["anna", "wirt", "paul"],
        ["anna", "wirt"],
    ]


@pytest.mark.parametrize("format", ["jsonl", "tei", "spacy"])
def test_a_section_is_not_split_again(format):
    stored = written(split(talk()), format)
    again = read_all(stored, "a", format=format, split="chapter")
    assert [(r.id, find_origin(r)) for r in again] == [
        (f"inn/{number}", ("inn", "chapter")) for number in (1, 2)
    ]


def test_corrections_go_with_their_section():
    book = talk()
    book.stretches[-1].manual = ("span",)
    book.checked = [(find(book.text, "erwiderte")[0], find(book.text, "Anna fragte")[1])]
    book.deleted = [(*find(book.text, "rief Anna"), "reported")]
    book.cast += [Character(name="Das Zimmer", manual=True), Character(name="Niemand", manual=True)]
    first, second = split(book)
    assert [words(part, part.checked) for part in (first, second)] == [
        ["erwiderte der Wirt."],
        ["Anna fragte"],
    ]
    assert (first.deleted, words(second, second.deleted)) == ([], ["rief Anna"])
    assert second.stretches[-1].manual == ("span",)
    assert [[c.name for c in part.cast if c.manual] for part in (first, second)] == [
        ["Das Zimmer", "Niemand"],
        ["Niemand"],
    ]


def test_a_stretch_across_an_edge_is_cut():
    book = talk()
    book.stretches = [Stretch(*find(book.text, "der Wirt.\n\nAnna"), "direct", cues=[(0, 6)])]
    assert [words(part, part.places) for part in split(book)] == [["der Wirt."], ["Anna"]]
    assert split(book)[1].stretches[0].cues == []


def test_what_lies_outside_is_named():
    book = talk()
    book.text += " Nachwort." * 30
    book.sections = book.sections[1:]
    book.stretches[0].manual = ("span",)
    with pytest.warns(StwrWarning) as caught:
        split(book)
    assert [str(warning.message) for warning in caught] == [
        "a.jsonl: 88% of the text is left out: the text outside every chapter.",
        "a.jsonl: corrections outside every chapter are left out, such as the direct stretch "
        "“»Guten Tag«”.",
    ]


def test_inner_sections_stay_and_outer_ones_go():
    book = talk()
    end = len(book.text)
    book.sections = [
        Section(0, end, "part"),
        Section(0, end, "story", 2),
        Section(5, 9, "story", 3),
    ]
    (story,) = split(book, "story")
    assert outline(story) == [("story", 1, None), ("story", 2, None)]


def test_a_kind_that_the_text_lacks_is_an_error():
    with pytest.raises(InputError, match=r"a.jsonl: 'inn' has no .* 'story'.* split by chapter\."):
        split(talk(), "story")


def test_the_markup_of_tei_goes_with_its_section():
    body = (
        '<div type="story"><head>Eins</head><p>Es war <q>einmal</q>.</p></div>'
        '<div type="story"><head>Zwei</head><p>'
        '<said ana="#direct" who="#anna">Nein</said>, rief sie.</p></div>'
    )
    first, second = read_all(tei(body), "a.xml", split="story")
    assert (marked(first, "quotations"), marked(second, "headings")) == (["einmal"], ["Zwei"])
    # The first is not annotated. It is not a story in which nobody speaks.
    assert (first.stretches, words(second, second.places)) == (None, ["Nein"])
    assert words(second, second.source["attributions"]) == ["Nein"]
    again = read_all(written([first, second], "tei"), "b.xml")
    assert [(r.id, r.text) for r in again] == [("a/1", first.text), ("a/2", second.text)]


def test_a_section_gets_its_books_rows(tmp_path):
    first, second = split(talk())
    (path := tmp_path / "a.csv").write_text("id,title,year\ninn,Novellen,1856\ninn/2,,1857\n")
    table = Metadata(path)
    assert all(table.join(part.id, part.meta, "inn") for part in (first, second))
    assert [(part.meta["title"], part.meta["year"]) for part in (first, second)] == [
        ("Eins", "1856"),
        ("chapter 2", "1857"),
    ]
    path.write_text("document,name\ninn,Paul\ninn/2,Anna\n")
    casts = [[c.name for c, _ in read_cast_file(path).characters(part)] for part in (first, second)]
    assert casts == [["Paul"], ["Anna"]]


def reviewed(record):
    return replace(record, checked=[(0, 5)], deleted=[], cast=[ANNA], stretches=[])


@pytest.mark.parametrize("kind", [None, "chapter"])
@pytest.mark.parametrize(
    ("older", "later", "used"),
    [("text", "split", "later"), ("split", "text", "older"), ("text", "whole", "later")],
)
def test_a_book_and_its_review_count_once(tmp_path, kind, older, later, used):
    book = replace(talk(), stretches=None, cast=None)
    versions = {"text": [book], "whole": [reviewed(book)], "split": map(reviewed, split(book))}
    files = [tmp_path / "older.jsonl", tmp_path / "later.jsonl"]
    for time, (name, path) in enumerate(zip((older, later), files, strict=True)):
        write_records(versions[name], path)
        os.utime(path, (time, time))
    with pytest.warns(StwrWarning, match="is used instead"):
        found = list(duplicates.read_all(files, ReadOptions(split=kind)))
    assert {path.stem for path, _ in found} == {used}
    assert "".join(r.text for _, r in found).count("Schade") == 1


@pytest.mark.parametrize("is_split_later", [True, False])
def test_of_a_whole_and_a_split_review_the_later_counts(tmp_path, is_split_later):
    write_records([reviewed(talk())], whole := tmp_path / "whole.jsonl")
    write_records(map(reviewed, split(talk())), parts := tmp_path / "parts.jsonl")
    os.utime(whole if is_split_later else parts, (0, 0))
    with pytest.warns(StwrWarning, match="Only one of the two is split"):
        found = list(duplicates.read_all([whole, parts], ReadOptions()))
    assert [r.id for _, r in found] == (["inn/1", "inn/2"] if is_split_later else ["inn"])
    assert len(list(duplicates.read_all([whole, parts], ReadOptions(), keep_conflicts=True))) == 3
