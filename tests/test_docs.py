"""Every Python example in the README and the docs runs, and prints what the page says."""

import re
import shutil

import pytest
from project import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_EXAMPLE = re.compile(r"```python\n(.*?)```(?:\s*```text\n(.*?)```)?", re.DOTALL)
_LINK = re.compile(r"\]\((?!https?:)([^)#]+)")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if _EXAMPLE.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_run(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for code, printed in _EXAMPLE.findall(page.read_text("utf-8")):
        capsys.readouterr()
        exec(code, names)
        assert not printed or capsys.readouterr().out == printed


def test_links_lead_somewhere():
    links = [
        page.parent / link for page in PAGES for link in _LINK.findall(page.read_text("utf-8"))
    ]
    assert links
    assert [link for link in links if not link.exists()] == []
