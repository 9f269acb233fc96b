"""Remake docs/page.png from the example: python docs/make_page_picture.py. It needs Chromium."""

import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy_stwr

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from browser import Browser  # noqa: E402

nlp = spacy_stwr.load()
(doc,) = nlp.pipe(spacy_stwr.read(ROOT / "examples/erzaehlung.txt", nlp))
doc._.stwr_meta["title"] = "Die Fähre"
# The card goes to the first chapter's last line, where it hides little.
number = next(n for n, span in enumerate(doc.spans["stwr"], 1) if span.text == "»Unsinn!«")

with TemporaryDirectory() as folder, closing(Browser(Path(folder, "profile"))) as browser:
    spacy_stwr.write([doc], Path(folder, "page.html"))
    browser.resize(1100, 850, scale=1.5)
    browser.open(Path(folder, "page.html"))
    browser.hover(f"#s{number}", 0.1)
    (ROOT / "docs/page.png").write_bytes(browser.screenshot())
