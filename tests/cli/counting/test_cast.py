import sys
from dataclasses import replace
from pathlib import Path

import pytest
from commands import SENTENCE, contents, results, write
from talks import ANNA, PAUL, WIRT, cells, store, talk

from spacy_stwr.formats.tables.cast_file import read_cast_file
from spacy_stwr.schema import Record


def test_the_cast_counts_the_outermost_direct_speech(cli):
    assert cli("cast", store("a.jsonl", talk())).out.splitlines() == [
        "\ufeffdocument,id,name,names,descriptions,gender,utterances,words,share",
        "inn,anna,Anna Berg,Anna | Anna Berg,Fräulein,female,2,8,0.7273",
        "inn,wirt,Wirt,,Wirt,male,1,3,0.2727",
        "inn,paul,Paul,Paul,,male,0,0,0.0",
    ]
    out = cli("cast", "a.jsonl", "--type", "direct", "--type", "indirect").out
    assert cells(out, "utterances", "words")[0] == ("3", "12")


def test_chapters_list_those_who_speak_in_them(cli):
    status, out, _ = cli("cast", store("a.jsonl", talk()), "--by", "chapter", "--plot", "a.pdf")
    assert cells(out, "section", "id", "words", "share") == [
        ("Eins", "anna", "7", "0.7"),
        ("Eins", "wirt", "3", "0.3"),
        ("chapter 2", "anna", "1", "1.0"),
    ]
    assert (status, Path("a.pdf").is_file()) == (0, True)


def test_a_text_without_speech_has_an_empty_cast(cli):
    store("a.jsonl", replace(talk(), stretches=[], cast=[]))
    status, out, errors = cli("cast", "a.jsonl", "--plot", "a.svg")
    assert (status, len(out.splitlines()), errors) == (0, 1, [])


def test_what_cast_writes_reads_back_for_each_document(cli):
    odd = replace(PAUL, name="=Paul, der Ältere", narrator=True)
    store("a.jsonl", talk("eins"), replace(talk("zwei"), cast=[ANNA, WIRT, odd]))
    assert cli("cast", "a.jsonl", "-o", "cast.csv") == (0, "", [])
    file = read_cast_file(Path("cast.csv"))
    assert [c for c, _ in file.characters(talk("eins"))] == [ANNA, WIRT, PAUL]
    assert [c for c, _ in file.characters(talk("zwei"))] == [ANNA, WIRT, odd]


@pytest.fixture
def papers(cli):
    return store("a.jsonl", talk("a", paper="B"), talk("b", paper="A"), talk("c", paper="b"))


def test_many_documents_add_up_by_name(cli, papers):
    out = cli("cast", papers, "--group", "name").out
    assert cells(out, "name", "documents", "utterances", "words", "share") == [
        ("Anna Berg", "3", "6", "24", "0.7273"),
        ("Wirt", "3", "3", "9", "0.2727"),
    ]


def test_genders_share_the_speech_of_each_group(cli, papers):
    out = cli("cast", papers, "--group", "gender", "--group", "paper", "--plot", "a.svg").out
    assert cells(out, "paper", "gender", "characters", "words", "share") == [
        ("A", "female", "1", "8", "0.7273"),
        ("A", "male", "1", "3", "0.2727"),
        ("B", "female", "2", "16", "0.7273"),
        ("B", "male", "2", "6", "0.2727"),
    ]


def test_what_two_men_say_together_counts_once_for_men(cli):
    record = talk(gender="F")
    record.stretches[2].characters = ["wirt", "paul"]
    _, out, (warning,) = cli("cast", store("a.jsonl", record), "--group", "gender")
    assert cells(out, "gender", "characters", "words")[1] == ("male", "2", "3")
    assert warning.endswith("To use the metadata column instead, write --group meta_gender.")


def test_a_terminal_gets_a_short_table(cli, monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    lines = cli("cast", store("a.jsonl", talk())).out.splitlines()
    assert lines[-1].split() == ["Wirt", "male", "1", "3", "27.3"]


def test_a_plot_by_chapter_takes_one_document(cli, papers, tmp_path):
    status, _, (error,) = cli("cast", papers, "--by", "chapter", "--plot", "a.png", "-o", "a.csv")
    assert (status, results(tmp_path)) == (2, [papers])
    assert "can draw only one document" in error


def test_the_users_cast_is_never_overwritten(cli, papers):
    write(Path("cast.csv"), "name\nAnna")
    for command in ("cast", "annotate"):
        status, _, (error,) = cli(command, papers, "--cast", "cast.csv", "-o", "cast.csv")
        assert (status, Path("cast.csv").read_text()) == (2, "name\nAnna")
        assert "is an input" in error


def test_a_text_is_annotated_first_and_its_cast_can_be_corrected(cli):
    store("a.jsonl", Record("a", "»Komm!« rief Anna.\n\n»Gleich«, sagte Paul."))
    assert cli("cast", "a.jsonl", "-o", "cast.csv") == (0, "", [])
    found = Path("cast.csv").read_text("utf-8")
    assert sorted(cells(found, "name", "words")) == [("Anna", "1"), ("Paul", "1")]
    write(Path("cast.csv"), found.replace("paul,Paul", "paul,Der Bruder") + "a,,Zeus\nb,,Hera")
    status, out, errors = cli("cast", "a.jsonl", "--cast", "cast.csv")
    assert (status, cells(out, "id", "name", "words").count(("paul", "Der Bruder", "1"))) == (0, 1)
    assert errors == [
        "warning: cast.csv, line 4: 'Zeus' matches nothing in the text.",
        "warning: cast.csv: there are rows for 'b', but no input has such an id. "
        "To use a row for every text, leave its 'document' cell empty.",
    ]


def test_a_bare_surname_is_counted_with_its_full_name(cli):
    def article(id, name):
        record = talk(id)
        record.cast = [replace(ANNA, name=name, names=[name]), *record.cast[1:]]
        return record

    def count(*names):
        store("a.jsonl", *(article(str(number), name) for number, name in enumerate(names)))
        _, out, notes = cli("cast", "a.jsonl", "--group", "name")
        return {*cells(out, "name", "documents")} - {("Wirt", str(len(names)))}, notes

    assert count("Berg", "Anna Berg") == (
        {("Anna Berg", "2")},
        ["Joined by surname: 'Berg → Anna Berg'."],
    )
    names = ("Berg", "Anna Berg", "Lene Berg")
    assert count(*names) == ({(name, "1") for name in names}, [])


def test_each_speaker_gets_a_text_file(cli):
    call = ("cast", store("inn.jsonl", talk("die_inn/1")), "--texts", "corpus")
    assert cli(*call) == cli(*call[:2])
    assert contents(Path("corpus")) == {
        "Anna-Berg_die_inn-1.txt": "»Guten Tag«\n»ist noch ein Zimmer frei?«\n»Schade«\n".encode(),
        "Wirt_die_inn-1.txt": "»Paul rief: ›Nein!‹«\n".encode(),
    }
    status, _, (warning,) = cli(*call, "--type", "indirect", "--group", "gender")
    assert Path("corpus/Anna-Berg_die_inn-1.txt").read_text("utf-8") == "ob das wahr sei\n"
    assert (status, "delete them: 'Wirt_die_inn-1.txt'" in warning) == (0, True)


def test_any_name_makes_a_file_of_its_own_in_the_folder(cli):
    record = talk("../inn")
    record.cast = [replace(ANNA, name="../a_b?"), replace(WIRT, name="A B"), record.cast[2]]
    assert cli("cast", store("inn.jsonl", record), "--texts", "corpus").status == 0
    assert sorted(contents(Path("corpus"))) == ["A-B-2_inn.txt", "a-b_inn.txt"]


def test_the_texts_overwrite_no_input(cli):
    own = write(Path("corpus/Wirt_inn.txt"))
    status, _, (error,) = cli("cast", store("inn.jsonl", talk()), own, "--texts", "corpus")
    assert (status, own.read_text("utf-8")) == (2, SENTENCE)
    assert "is an input and would be overwritten" in error
