"""Every `spacy project run` of the docs runs, in a copy of the project with tiny configs.

tests/training checks that these configs learn. Here they take only a step or two.
"""

import re
import shlex
import shutil
from importlib import import_module

import pytest
import srsly
from novels import write_books, write_news, write_novels
from project import FEW_VECTORS, PAGES, ROOT, tiny_crf, tiny_encoder, tiny_search
from spacy.util import load_config
from weasel.util import parse_config_overrides

from spacy_stwr.cli import main

workflows = import_module("weasel.cli.run")

_CALL = re.compile(r"spacy project run [^`\n]+")
# tests/training/test_workflows.py runs these two as they are.
_ELSEWHERE = ("smoke", "package")
_PARTS = ("main", "samples", "full_fict", "full_nonfict", "indirect", "free_indirect")


def find_calls(page):
    calls = dict.fromkeys(_CALL.findall(page.read_text("utf-8")))
    return [call for call in map(shlex.split, calls) if call[3] not in _ELSEWHERE]


def shrink_configs(folder, bert):
    def shrink(name, settings, source=None):
        config = load_config(source or folder / f"{name}.cfg", settings)
        config.to_disk(folder / f"{name}.cfg", interpolate=False)

    engine, short = "components.stwr_classifier.engine", {"run.steps": 2, "run.batch_size": 2}
    shrink("compact", short | FEW_VECTORS)
    shrink("finetune", short)
    shrink("student", short | FEW_VECTORS)
    shrink("transformer", tiny_encoder(str(bert)) | short)
    shrink("characters", {"nouns.members": 1, "dialogue.members": 1, "dialogue.epochs": 1})
    shrink("release/teacher", tiny_encoder(str(bert)) | short)
    # The characters learn on this engine's stretches, so it must come to find some.
    enough = {"run.steps": 100, "training.optimizer.learn_rate.warmup": 10}
    shrink("release/student", short | enough | FEW_VECTORS)
    shrink("features", {f"{engine}.folds": 2})
    for embeddings in ("flair", "bert"):
        for name in (f"crf_{embeddings}", f"crf_{embeddings}_small"):
            (folder / name).mkdir()
            shrink(name, short, tiny_crf(embeddings, folder / name, bert))
    (folder / "search/2019.cfg").write_text(tiny_search(), "utf-8")


def use_the_sample(folder):
    """The sample stands for the corpus, and one of its texts for each of the further parts."""
    rows = (ROOT / "corpus/sample/split.tsv").read_text("utf-8").splitlines()
    rows += [rows[1].replace("\tmain\t", f"\t{part}\t") for part in _PARTS[1:]]
    (folder / "split.tsv").write_text("\n".join(rows), "utf-8")
    project = srsly.read_yaml(ROOT / "project.yml")
    project["vars"] |= {"corpus_source": str(ROOT / "corpus/sample"), "split": "split.tsv"}
    project["vars"] |= {"teacher": "compact", "brief_steps": 2, "brief_share": 1.0}
    writers = {"novels": write_novels, "news": write_news}
    for name, write in (writers | {"swiss": write_novels, "classics": write_books}).items():
        write(folder / name)
        project["vars"] |= {f"{name}_source": name, f"{name}_split": f"{name}/split.tsv"}
    (short := folder / "corpus/short").mkdir(parents=True)
    for file in (ROOT / "corpus/short").iterdir():
        (short / file.name).write_bytes(b"".join(file.read_bytes().splitlines(keepends=True)[:10]))
    srsly.write_yaml(folder / "project.yml", project)


@pytest.mark.parametrize("page", [p for p in PAGES if find_calls(p)], ids=lambda p: p.name)
def test_workflows_run(page, sample, tiny_bert, tmp_path, monkeypatch):
    ran = []

    def run_in_this_process(command, capture):
        assert command[1:3] == ["-m", "spacy_stwr"] and main(command[3:]) == 0, command
        ran.append(command)

    monkeypatch.setattr(workflows, "run_command", run_in_this_process)
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    shrink_configs(tmp_path / "configs", tiny_bert)
    use_the_sample(tmp_path)
    (tmp_path / "my-texts").mkdir()
    shutil.copy(ROOT / "examples/erzaehlung.txt", tmp_path / "my-texts")
    shutil.copytree(sample, tmp_path / "FOLDER")
    shutil.copy(sample / "train/main.jsonl", tmp_path / "corrections.jsonl")
    for call in find_calls(page):
        ran.clear()
        overrides = parse_config_overrides(call[5:])
        workflows.project_run(tmp_path, call[3], overrides=overrides)
        assert ran, call
