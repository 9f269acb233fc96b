"""Remake page.png, review.png and questions.png from the example: python docs/make_page_picture.py.

It needs Chromium.
"""

import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy_stwr
from spacy_stwr.formats import write_records
from spacy_stwr.loading import load_built_in
from spacy_stwr.records import to_record
from spacy_stwr.review.session import Session
from spacy_stwr.review.storage import ReviewFile

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from browser import Browser  # noqa: E402
from reviewing import serving  # noqa: E402

nlp = spacy_stwr.load()
(doc,) = nlp.pipe(spacy_stwr.read(ROOT / "examples/erzaehlung.txt", nlp))
doc._.stwr_meta["title"] = "Die Fähre"
record = to_record(doc)
speech = next(span for span in doc.spans["stwr"] if span.text.startswith("»Wollen"))

with TemporaryDirectory() as folder, closing(Browser(Path(folder, "profile"))) as browser:
    write_records([record], Path(folder, "page.html"))
    browser.resize(1200, 700, scale=1.5)
    browser.open(Path(folder, "page.html"))
    browser.click("label:has([value=character])")
    (ROOT / "docs/page.png").write_bytes(browser.screenshot())

    assist = load_built_in("compact").make_assistant
    with serving(Session([record], ReviewFile(Path(folder, "gold.jsonl")), assist)) as link:
        browser.resize(1200, 700, scale=1.5)
        browser.open(link, f"#{speech.label_}-{speech.start_char}-{speech.end_char}")
        (ROOT / "docs/review.png").write_bytes(browser.screenshot())
        browser.click("#open-questions")
        browser.wait_for("questionDialog.open")
        (ROOT / "docs/questions.png").write_bytes(browser.screenshot())
