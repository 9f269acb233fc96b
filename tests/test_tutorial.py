"""The tutorial's commands run in their order, and give what it promises."""

import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

from project import ROOT
from talks import cells, table

from spacy_stwr.cli import main
from spacy_stwr.formats import read_records, write_records


def check_all(source, _, target):
    """Stands for a reader who finds nothing to mend: `review` itself serves until it is stopped."""
    records = read_records(Path(source))
    write_records([replace(r, checked=[(0, len(r.text))]) for r in records], Path(target))


def test_the_tutorial(tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/tutorial.md").read_text("utf-8")
    for line in "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).splitlines():
        _, command, *arguments = shlex.split(line)
        if command == "review":
            check_all(*arguments)
        else:
            assert main([command, *arguments]) == 0, line
    assert "warning" not in capsys.readouterr().err

    def read(name):
        return Path(name).read_text("utf-8")

    assert re.search(r"```csv\n(.*?)```", page, re.DOTALL)[1] in read("examples/metadata.csv")
    assert cells(read("table.csv"), "decade", "author_gender", "documents") == [
        (decade, gender, "2") for decade in ("1850", "1900") for gender in ("female", "male")
    ]
    shares = [float(share) for (share,) in cells(read("table.csv"), "free_indirect_share")]
    assert max(shares[:2]) < min(shares[2:])
    assert {("female", "female"), ("male", "male")} <= {
        *cells(read("genders.csv"), "author_gender", "gender")
    }
    assert ("1850", "ausrufen") in cells(read("verbs.csv"), "decade", "lemma")
    assert {row["type"] for row in table(read("passages.csv"))} == {"free_indirect"}
    assert Path("table.pdf").read_bytes().startswith(b"%PDF")
