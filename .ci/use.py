"""Use the installed package, and with it each dependency. Run it in a folder to throw away."""

import importlib.util
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import spacy

from spacy_stwr.cli import main
from spacy_stwr.formats import OUTPUT_FORMATS, suffix_of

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
    "annotate news.html -o news.jsonl",
    "annotate watermark3.pdf -o sample.jsonl",
]
EXPECTED = {
    "story.xml": 'who="#',
    "story.html": "direct",
    "story.csv": "Unsinn",
    "stats.jsonl": "indirect",
    "network.gexf": "<edge ",
    "cues.csv": "sagen",
    "news.jsonl": '"text": "Fähre fährt wieder',
    "sample.jsonl": "alte Geschichte",
}
ROOT = Path(__file__).parents[1]
PROGRAM = Path(sys.executable).with_name("spacy-stwr")

assert importlib.util.find_spec("torch") is None
nlp = spacy.blank("de")
nlp.add_pipe("stwr_classifier")
doc = nlp("»Bleib doch!« rief der Alte. Sie fragte, ob der Zug schon fort sei.")
assert [span.label_ for span in doc.spans["stwr"]] == ["direct", "indirect"]

shutil.copy(ROOT / "examples/erzaehlung.txt", "story.txt")
for name in ("news.html", "watermark3.pdf"):
    shutil.copy(ROOT / "tests/faults" / name, name)
for command in COMMANDS:
    assert main(command.split()) == 0, command
for name, words in EXPECTED.items():
    assert words in Path(name).read_text("utf-8"), name

for name in OUTPUT_FORMATS:
    output = Path(f"Schöne Grüße{suffix_of(name)}")
    assert main(["annotate", "story.txt", "--to", name, "-o", str(output)]) == 0, name
    assert output.stat().st_size, name

# The same story in three encodings, through two processes.
story, shelf = Path("story.txt").read_text("utf-8"), Path("Meine Bücher")
shelf.mkdir()
for encoding in ("utf-8", "utf-16", "cp1252"):
    (shelf / f"Erzählung {encoding}.txt").write_text(story, encoding, newline="")
call = [PROGRAM, "annotate", shelf, "--jobs", "2", "--to", "jsonl", "-o", "Für später"]
subprocess.run(call, check=True)
results = [json.loads(path.read_bytes()) for path in Path("Für später").glob("*.jsonl")]
spans = json.loads(Path("story.jsonl").read_bytes())["spans"]
assert [(r["text"], len(r["spans"])) for r in results] == [(story, len(spans))] * 3

call = [PROGRAM, "review", "story.jsonl", "-o", "Geprüfte Fassung.jsonl", "--no-browser"]
with subprocess.Popen(call, stdout=subprocess.PIPE, encoding="utf-8") as review:
    try:
        link = next(m[0] for line in review.stdout if (m := re.search(r"http://127\S+", line)))
        browser = build_opener(ProxyHandler({}))
        with browser.open(link, timeout=60) as page:
            assert "Unsinn" in page.read().decode()
        edit = json.dumps({"revision": 0, "edit": {"kind": "delete", "index": 0}})
        browser.open(link.replace("/?", "/edit?"), edit.encode(), timeout=60).close()
        assert (
            len(json.loads(Path("Geprüfte Fassung.jsonl").read_bytes())["spans"]) == len(spans) - 1
        )
    finally:
        review.kill()
