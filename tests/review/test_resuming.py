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
from spacy_stwr.formats import suffix_of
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


def count(capsys, *arguments):
    capsys.readouterr()
    assert main(["cast", ".", *arguments]) == 0
    out, errors = capsys.readouterr()
    return [row for row in cells(out, "name", "words") if row[1] != "0"], errors


def age(*names):
    for name in names:
        os.utime(name, (0, 0))


@pytest.mark.parametrize("format", ["tei", "jsonl", "tsv", "spacy"])
def test_a_review_replaces_its_export_after_an_undo_and_after_a_typo(format, capsys):
    session = reviewed(book := write(Path("zaun.txt"), STORY))
    for index, name in [(1, "Otto"), (3, "Karl")]:
        edit(session, "people", index=index, layer="characters", name=name)
    (export := Path(f"zaun{suffix_of(format)}")).write_bytes(download(session, format))
    age(export)
    edit(session, "undo")
    expected = [("Berta", "12"), ("Konrad", "3"), ("Otto", "1")]
    assert count(capsys)[0] == expected
    reviewed(write(book, STORY.replace("Koffer", "Kofer")))
    assert count(capsys)[0] == expected


def test_a_start_without_an_edit_does_not_make_a_review_the_later_one(capsys):
    edit(
        reviewed(write(Path("zaun.txt"), STORY)), "people", index=1, layer="characters", name="Otto"
    )
    edit(reviewed("zaun.review.jsonl"), "people", index=1, layer="characters", name="Karl")
    age("zaun.review.jsonl")
    reviewed("zaun.txt")
    assert ("Karl", "1") in count(capsys)[0]


def test_a_table_that_has_changed_counts_each_row_once_and_is_named(capsys):
    rows = ["„Ja“ sagte Anna Holt sehr leise zu ihm.", "„Nein“ rief Karl Roth über den Hof."]
    edit(reviewed(write(Path("a.csv"), "\n".join(["text", *rows]))), "confirm", index=0)
    write(Path("a.csv"), "\n".join(["text", "„Morgen“ sagte Ida Berg.", rows[0], rows[1] + "."]))
    found, errors = count(capsys)
    assert sorted(name for name, _ in found) == ["Anna Holt", "Ida Berg", "Karl Roth"]
    assert "has changed since" in errors


def test_a_deletion_whose_passage_has_moved_is_listed(capsys):
    correct_story()
    rest, _, last = STORY.rstrip().rpartition("\n\n")
    reviewed(write(Path("zaun.txt"), f"{last}\n\n{rest}"))
    assert "the deletion of “»Wie du willst«”" in capsys.readouterr().err


def test_the_edition_holds_wherever_the_review_has_left_it_alone():
    session = reviewed(book := write(Path("a.xml"), EDITION))
    edit(session, "medium", index=find(session, "Das Wasser"), medium="thought")
    changed = EDITION.replace('who="#wirt"', 'who="#johanna"').replace(
        ">Johanna</persName></p", ">Hanna</persName></p"
    )
    changed = changed.replace('<said ana="#direct">»Zum Anker«</said>', "»Zum Anker«")
    found = {
        words[:8]: rest for words, _, _, *rest in shown(reviewed(write(book, changed)).records[0])
    }
    assert [found[words][0] for words in ("»Heute n", "Steigen ", "»Das Was")] == [
        "Hanna",
        "Hanna",
        "der Wirt",
    ]
    assert "»Zum Ank" not in found


def test_a_second_start_changes_nothing():
    session = reviewed(book := write(Path("a.xml"), EDITION))
    edit(session, "type", index=find(session, "Morgen war"), type="free_indirect")
    saved = session.file.path.read_bytes()
    assert reviewed(book).file.path.read_bytes() == saved


def test_a_folder_exports_a_review_into_its_edition():
    session = reviewed(write(Path("in/a.xml"), EDITION))
    edit(session, "delete", index=find(session, "Zum Anker"))
    assert main(["annotate", "in", "--keep", "--to", "tei", "-o", "out"]) == 0
    assert Path("out/a.review.xml").read_bytes() == download(session, "tei")
