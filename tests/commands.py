"""Shared by the tests of the commands."""

import json
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

import pytest

PROGRAM = [sys.executable, "-m", "spacy_stwr"]
SENTENCE = "»Bleib doch!« rief der Alte."
TIMEOUT = 180
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="needs git")
needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals or files")


def write(path, text=SENTENCE):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8", newline="")
    return path


def write_library(folder):
    """Twelve short texts, and a file with forty."""
    for number in range(12):
        write(folder / f"text{number:02}.txt", f"»Bleib doch {number} Tage!« rief der Alte.")
    lines = (json.dumps({"text": f"»Es sind {number}«, sagte sie."}) for number in range(40))
    write(folder / "viele.jsonl", "\n".join(lines))
    return folder


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def contents(folder):
    """The bytes of every file in and below a folder, hidden ones too."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def results(folder):
    return sorted(name for name in contents(folder) if name != ".stwr-journal")


@contextmanager
def running(*arguments, cwd=None):
    """Yield a function that asks the command's server. In the end, the command is killed."""
    call = [*PROGRAM, *map(str, arguments), "--no-browser"]
    with subprocess.Popen(call, stdout=subprocess.PIPE, text=True, cwd=cwd) as process:
        try:
            base, query = process.stdout.readline().strip().split("/?")

            def ask(path, revision=None, document=None, **edit):
                body = json.dumps({"revision": revision, "edit": edit}).encode() if edit else None
                link = f"{base}{path}?{query}" + (f"&document={document}" if document else "")
                return build_opener(ProxyHandler({})).open(link, body).read()

            yield ask
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)
