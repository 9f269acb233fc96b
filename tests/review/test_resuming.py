"""`review` on an input that has its own markup, or that changes between two starts."""

import os
from pathlib import Path

import pytest
from commands import write
from files import read_one
from lxml import etree
from project import ROOT
from reviewing import edit, reviewed
from talks import cells

from spacy_stwr.cli import main
from spacy_stwr.review.server import build_app

FAULTS = ROOT / "tests/faults/corrections"
STORY, EDITION = ((FAULTS / name).read_text("utf-8") for name in ("zaun.txt", "own-markup.xml"))


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def find(session, words, document=0):
    record = session.records[document]
    return next(n for n, s in enumerate(record.stretches) if words in record.text[slice(*s.extent)])


def shown(record):
    names = {character.id: character.name for character in record.cast}
    return [
        (
            " ".join(record.text[slice(*s.extent)].split()),
            s.type,
            s.medium,
            *map(names.get, s.characters + s.addressees),
        )
        for s in record.stretches
    ]


def download(session, format):
    client = build_app(session, "localhost", "secret").test_client()
    return client.get(f"/download/{format}?token=secret").data


def correct_story():
    session = reviewed(write(Path("zaun.txt"), STORY))
    edit(session, "people", index=1, layer="characters", name="Otto")
    edit(session, "delete", index=find(session, "Wie du willst"))
    return edit(session, "check", start=0, end=100)


def test_a_deleted_stretch_stays_deleted_in_every_format(capsys):
    correct_story()
    for name in ("a.jsonl", "a.xml", "a.spacy", "a.tsv"):
        assert main(["annotate", "zaun.review.jsonl", "-o", name]) == 0
        assert main(["annotate", name, "--to", "direct"]) == 0
        speeches = capsys.readouterr().out
        assert ("stehen" in speeches, "willst" in speeches) == (True, False)


def test_an_export_in_which_the_model_filled_in_a_gender_can_be_renewed(capsys):
    session = reviewed(write(Path("zaun.txt"), STORY))
    edit(session, "gender", id="berta", gender=None)
    for _ in range(2):
        assert main(["annotate", "zaun.review.jsonl", "-o", "a.xml"]) == 0
    assert main(["stats", "."]) == 0
    assert "a.xml: its review zaun.review.jsonl" in capsys.readouterr().err


def test_the_work_follows_a_fixed_typo_and_a_new_paragraph(capsys):
    before = shown(correct_story())
    added = "Es wurde dunkel.\n\n»Wir müssen nach Hause gehen«, sagte Konrad.\n\n"
    text = STORY.replace("Vermutlich", "Vermuthlich").replace("»Laß", added + "»Laß")
    (record,) = reviewed(write(Path("zaun.txt"), text)).records
    new = ("»Wir müssen nach Hause gehen«", "direct", "speech", "Konrad", "Berta")
    assert shown(record) == [
        before[0],
        ("»Vermuthlich«", *before[1][1:]),
        before[2],
        new,
        before[3],
    ]
    assert (record.checked, len(record.deleted)) == ([(0, 101)], 1)
    assert "carried over" in capsys.readouterr().err
    assert not list(Path().glob("*.bak"))


def test_what_cannot_be_placed_is_listed_and_kept_in_a_copy(capsys):
    correct_story()
    saved = Path("zaun.review.jsonl").read_bytes()
    reviewed(write(Path("zaun.txt"), STORY.replace("»Vermutlich«, sagte Konrad.\n\n", "")))
    assert "“»Vermutlich«” at 73 (Otto)" in capsys.readouterr().err
    assert Path("zaun.review.jsonl.1.bak").read_bytes() == saved


def test_the_work_follows_its_row_and_the_columns_stay():
    rows = ["Bote,„Ja“ sagte Anna Holt leise.", "Post,„Nein“ rief Karl Roth."]
    session = reviewed(write(Path("a.csv"), "\n".join(["paper,text", *rows])))
    edit(session, "people", document=1, index=0, layer="characters", name="Otto")
    rows.insert(0, "Blatt,„Morgen“ sagte Ida Berg.")
    session = reviewed(write(Path("a.csv"), "\n".join(["paper,text", *rows])))
    assert cells(download(session, "csv").decode(), "paper", "character") == [
        ("Blatt", "Ida Berg"),
        ("Bote", "Anna Holt"),
        ("Post", "Otto"),
    ]
    assert b'n="paper">Post<' in download(session, "tei")


def test_corrections_go_before_the_gold_columns_of_a_table():
    session = reviewed(write(Path("a.tsv"), "tok\tdirect\nJa\tdirect\nsagte\tx\ner\tx\n"))
    edit(session, "type", index=0, type="indirect")
    table = download(session, "tsv")
    assert table.startswith(b"tok\tdirect\t")
    assert [stretch.type for stretch in read_one(table, "b.tsv").stretches] == ["indirect"]


def test_the_tei_shows_what_the_page_shows():
    session = reviewed(
        write(
            Path("a.xml"),
            EDITION.replace('<said ana="#indirect"', '<said rend="i" ana="#indirect"'),
        )
    )
    edit(session, "delete", index=find(session, "Zum Anker"))
    edit(session, "type", index=find(session, "Morgen war"), type="free_indirect")
    edit(session, "nudge", index=find(session, "ob die Fähre"), end=1)
    for words in ("Das Wasser", "Steigen Sie"):
        edit(session, "people", index=find(session, words), layer="characters", ids=["johanna"])
    data, page = download(session, "tei"), shown(session.records[0])
    assert shown(read_one(data, "b.xml")) == page
    saids = list(etree.fromstring(data).iterfind(".//{*}said"))
    assert ["".join(said.itertext()) for said in saids] == [words for words, *_ in page]
    assert data.count(b'<said ana="#direct" who="#wirt">') == 1
    assert b"<q>Steigen Sie ein</q>" in data
    for markup in ("<!-- mein Kommentar -->", '<seg rend="i">', '<hi rend="i">zu</hi>', "<note "):
        assert markup.encode() in data


def test_an_edit_of_the_users_own_said_goes_before_what_we_added():
    assert main(["annotate", str(write(Path("a.xml"), EDITION)), "-o", "b.xml"]) == 0
    own = b'<said ana="#indirect" who="#johanna">'
    data = Path("b.xml").read_bytes().replace(own, b'<said ana="#reported" who="#wirt">')
    first, second, *_ = read_one(data, "b.xml").stretches
    assert (first.type, first.characters, second.type) == ("reported", ["wirt"], "direct")


def test_markup_that_is_added_to_the_edition_reaches_the_review(capsys):
    session = reviewed(book := write(Path("a.xml"), EDITION))
    edit(session, "delete", index=find(session, "Zum Anker"))
    os.utime(session.file.path, (0, 0))
    words = "Johanna konnte nicht schlafen"
    write(book, EDITION.replace(words, f'<said ana="#reported" who="#wirt">{words}</said>'))
    found = shown(reviewed(book).records[0])
    assert (words, "reported", None, "der Wirt") in found
    assert "Anker" not in str(found)
    assert "Anker" in capsys.readouterr().err


def test_only_force_overwrites_a_review_of_another_text():
    correct_story()
    other = write(Path("b.txt"), "Ganz etwas anderes steht hier.")
    assert main(["review", str(other), "-o", "zaun.review.jsonl"]) == 1
    (record,) = reviewed(other, "-o", "zaun.review.jsonl", "--force").records
    assert record.text == other.read_text("utf-8")
