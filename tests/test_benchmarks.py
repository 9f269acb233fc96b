"""Most benchmarks are too slow to run here, but none may refer to names that are gone."""

import ast
import runpy
import sys
from importlib import import_module

import pytest
from commands import write
from llm_server import write_story
from project import ROOT

from spacy_stwr.characters.llm.cache import CachedServer
from spacy_stwr.cli import main


@pytest.mark.parametrize("path", sorted(ROOT.glob("benchmarks/*.py")), ids=lambda path: path.name)
def test_a_benchmark_imports_only_what_exists(path):
    imports = [n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.ImportFrom)]
    missing = [
        f"{node.module}.{alias.name}"
        for node in imports
        if node.module.startswith("spacy_stwr")
        for alias in node.names
        if not hasattr(import_module(node.module), alias.name)
    ]
    assert missing == []


def test_a_language_model_agrees_with_its_own_labels(model_server, tmp_path, monkeypatch, capsys):
    story, labels = tmp_path / "story.txt", str(tmp_path / "story.jsonl")
    write(story, write_story(2))
    assert main(["annotate", str(story), "--llm", "big", "-o", labels]) == 0
    monkeypatch.setattr(CachedServer, "ask", CachedServer.ask)  # The benchmark replaces it.
    monkeypatch.setattr(sys, "argv", ["language_model.py", "big", labels])
    runpy.run_path(ROOT / "benchmarks/language_model.py")
    assert capsys.readouterr().out.startswith("1.000  story")
