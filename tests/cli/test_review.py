import json
import re
import shlex
import shutil

import pytest
from commands import read_jsonl, running, write
from project import ROOT

from spacy_stwr.cli import main

TEI = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/><text><body><!-- mine -->
<p>Botho und Lene gingen am Fluss. Lene trug den Korb, und Botho ging neben Lene her.</p>
<p>»Es ist spät.«</p><p>»Noch nicht.«</p><p>»Doch, es wird dunkel.«</p><p>»Dann komm.«</p>
</body></text></TEI>"""


def test_a_correction_mends_its_dialogue_and_outlives_the_process(tmp_path, capsys):
    book, saved = write(tmp_path / "buch.xml", TEI), tmp_path / "buch.review.jsonl"
    with running("review", book) as ask:
        for revision, (first, second) in enumerate([("Botho", "Lene"), ("Lene", "Botho")]):
            ask("/edit", 2 * revision, kind="people", index=0, layer="characters", name=first)
            ask("/edit", 2 * revision + 1, kind="people", index=0, layer="addressees", name=second)
            (record,) = read_jsonl(saved)
            names = {character["id"]: character["name"] for character in record["cast"]}
            assert [names[span["characters"][0]] for span in record["spans"]] == [first, second] * 2
        assert main(["review", str(book), "--no-browser"]) == 1
        assert "has this file open" in capsys.readouterr().err
    with running("review", book) as ask:
        assert json.loads(ask("/download/jsonl")) == record
        own = ask("/download/tei").decode()
    assert "<!-- mine -->" in own
    assert own.count("#manual-characters") == 1
    assert book.read_text("utf-8") == TEI


def test_the_documented_call_opens_the_page(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (line,) = re.findall(
        "^spacy-stwr (review .*)", (ROOT / "docs/review.md").read_text("utf-8"), re.M
    )
    with running(*shlex.split(line, comments=True), cwd=tmp_path) as ask:
        assert b'id="editor"' in ask("/")
    assert read_jsonl(tmp_path / "gold.jsonl")[0]["checked"] == []


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["."], 2, "one file"),
        (["a.txt", "-o", "a.csv"], 2, "must end in .jsonl"),
        (["b.jsonl", "-o", "./b.jsonl"], 2, "this is the input"),
        (["a.txt", "-o", "b.jsonl"], 1, "b.jsonl: this file contains a different text from a.txt"),
        (["c.txt"], 1, "c.txt: cannot be read"),
    ],
)
def test_a_wrong_call_changes_no_file(arguments, status, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "a.txt")
    other = write(tmp_path / "b.jsonl", '{"text": "Anderes."}')
    assert main(["review", *arguments]) == status
    assert cause in capsys.readouterr().err
    assert other.read_text("utf-8") == '{"text": "Anderes."}'
