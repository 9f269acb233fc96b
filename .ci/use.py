"""Use the installed package, and with it each dependency. Run it in a folder to throw away."""

import importlib.util
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import spacy

from spacy_stwr.cli import main

COMMANDS = [
    "--help",
    "annotate story.txt -o story.xml",
    "annotate story.xml --keep -o story.jsonl",
    "annotate story.jsonl --keep -o story.html",
    "annotate story.jsonl --keep -o story.spacy",
    "annotate story.spacy --keep -o story.csv",
    "stats story.jsonl --by chapter -o stats.csv --plot stats.pdf",
    "annotate stats.pdf -o stats.jsonl",
    "cast story.jsonl -o cast.csv",
    "network story.jsonl -o network.gexf --plot network.png",
    "cues story.jsonl -o cues.csv",
]
EXPECTED = {
    "story.xml": 'who="#',
    "story.html": "direct",
    "story.csv": "Unsinn",
    "stats.jsonl": "indirect",
    "network.gexf": "<edge ",
    "cues.csv": "sagen",
}

assert importlib.util.find_spec("torch") is None
nlp = spacy.blank("de")
nlp.add_pipe("stwr_classifier")
doc = nlp("»Bleib doch!« rief der Alte. Sie fragte, ob der Zug schon fort sei.")
assert [span.label_ for span in doc.spans["stwr"]] == ["direct", "indirect"]

shutil.copy(Path(__file__).parents[1] / "examples/erzaehlung.txt", "story.txt")
for command in COMMANDS:
    assert main(command.split()) == 0, command
for name, words in EXPECTED.items():
    assert words in Path(name).read_text("utf-8"), name

call = [Path(sys.executable).with_name("spacy-stwr"), "review", "story.jsonl", "--no-browser"]
with subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as review:
    try:
        link = next(m[0] for line in review.stdout if (m := re.search(r"http://127\S+", line)))
        with build_opener(ProxyHandler({})).open(link, timeout=60) as page:
            assert "Unsinn" in page.read().decode()
    finally:
        review.kill()
