"""The examples in the README and the docs run, and print what the page says."""

import re
import shlex
import shutil

import pytest
import srsly
from commands import write
from llm_server import write_story
from project import PAGES, ROOT

from spacy_stwr.cli import main
from spacy_stwr.schema import VERSION

_EXAMPLE = re.compile(r"```python\n(.*?)```(?:\s*```text\n(.*?)```)?", re.DOTALL)
_LINK = re.compile(r"\]\((?!https?:)([^)#]+)")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if _EXAMPLE.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_examples_run(page, model_server, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for code, printed in _EXAMPLE.findall(page.read_text("utf-8")):
        capsys.readouterr()
        exec(code, names)
        assert not printed or capsys.readouterr().out == printed


def shell_lines(start):
    # A tutorial's commands build on each other, so tests/test_tutorial*.py run them in order.
    pages = [page for page in PAGES if not page.name.startswith("tutorial")]
    blocks = (re.findall(r"```sh\n(.*?)```", p.read_text("utf-8"), re.DOTALL) for p in pages)
    lines = (line for found in blocks for line in "".join(found).splitlines())
    return [shlex.split(line, comments=True) for line in lines if line.startswith(start)]


# tests/cli/test_cluster.py runs the one example that needs a cluster, and test_review.py those that
# start a server.
@pytest.mark.parametrize(
    "call",
    [c for c in shell_lines("spacy-stwr") if "--scheduler" not in c and c[1] != "review"],
    ids=" ".join,
)
def test_commands_run(call, model_server, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copytree(ROOT / "examples/shelf", tmp_path / "novels")
    monkeypatch.chdir(tmp_path)
    for name in ("novel.txt", "story.txt"):
        shutil.copy("examples/erzaehlung.txt", name)
    if "--llm" in call:
        write(tmp_path / "novel.txt", write_story(2))  # The scripted model knows no other.
    assert main(["annotate", "novel.txt", "-o", "novel.xml"]) == 0
    if call[2:3] == ["marked.xml"]:
        shutil.copy("novel.xml", "marked.xml")
    before = set(tmp_path.rglob("*"))
    assert main(call[1:]) == 0
    assert capsys.readouterr().out or set(tmp_path.rglob("*")) > before


def test_the_citation_names_this_release():
    assert srsly.read_yaml(ROOT / "CITATION.cff")["version"] == VERSION


def test_links_lead_somewhere():
    links = [
        page.parent / link for page in PAGES for link in _LINK.findall(page.read_text("utf-8"))
    ]
    assert links
    assert [link for link in links if not link.exists()] == []
