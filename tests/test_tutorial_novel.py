"""The second tutorial's commands and corrections run in their order, and give what it promises."""

import re
import shlex
import shutil
from pathlib import Path

import networkx
import openpyxl
from commands import read_jsonl, running
from files import sheet_rows
from project import ROOT

from spacy_stwr.cli import main


def rename(path, old, new):
    book = openpyxl.load_workbook(path)
    (cell,) = (cell for cell in book.active["C"] if cell.value == old)
    cell.value = new
    book.save(path)


def correct(call, words, old, new):
    with running(*call) as ask:
        (record,) = read_jsonl(Path("novel.review.jsonl"))
        index = [span["start_char"] for span in record["spans"]].index(record["text"].index(words))
        assert record["spans"][index]["characters"] == [old]
        ask("/edit", 0, kind="people", index=index, layer="characters", name=new)


def read(name):
    return sheet_rows(Path(name).read_bytes())


def test_the_tutorial(tmp_path, monkeypatch, capsys):
    shutil.copy(ROOT / "examples/erzaehlung.txt", tmp_path / "novel.txt")
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/tutorial-novel.md").read_text("utf-8")
    lines = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).splitlines()
    first, *calls = (shlex.split(line)[1:] for line in lines)
    assert main(first) == 0
    rename("cast.xlsx", *re.findall("change the name `(.*?)` to `(.*?)`", page)[0])
    for call in calls:
        if call[0] == "review":
            correct(call, "Die Mühle verkaufen!", "bruder", "Johanna Wendt")
        else:
            assert main(call) == 0, call
    assert capsys.readouterr().err == ""
    assert main(first) == 1

    assert "Johannas Bruder" in {row["name"] for row in read("speakers.xlsx")}
    assert networkx.read_gexf("network.gexf").has_edge("wirt", "johanna-wendt")
    assert [row["name"] for row in read("thoughts.xlsx") if row["words"]] == ["Johanna Wendt"]
    assert {(row["medium"], row["character"]) for row in read("passages.xlsx")} == {
        ("thought", "Johanna Wendt")
    }
    assert read("script.xlsx")[-1]["character"] == "Johannas Bruder"
    assert "Der Notar kommt nicht" in Path("corpus/Johannas-Bruder_novel.txt").read_text("utf-8")
