"""The review's page in headless Chromium, with a session behind it."""

import threading
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import pytest
from browser import Browser
from reviewing import dialogue, serving, start_session

from spacy_stwr.formats import read_records

# All that the page shows of the stretches and the cast.
SHOWN = """[
    all("main [data-s]").map((e) => [e.dataset.s, e.id, e.textContent, e.classList[0]]),
    all("main [data-m]").map((e) => e.textContent),
    all(".who").map((e) => [e.dataset.name, e.dataset.to]),
    stretches.map((s) => data.columns.map((name) => s[name])),
    all("#progress, #filters, #cast, nav").map((e) => e.innerText),
]"""


class Reviewer(Browser):
    is_held = False

    def settle(self):
        if not self.is_held:
            self.wait_for("typeof waiting === 'undefined' || !waiting")
        super().settle()

    def start(self, *records):
        """Review these records, in place of any others."""
        self.server.close()
        self.review = start_session(self.path, *records)
        self.link = self.server.enter_context(serving(self.review))
        self.open(self.link)

    @contextmanager
    def slow_disk(self):
        """No edit is saved until the block ends."""
        gate, write = threading.Event(), self.review.file.write
        with patch.object(self.review.file, "write", lambda lines: gate.wait() and write(lines)):
            self.is_held = True
            try:
                yield
            finally:
                self.is_held = False
                gate.set()
            self.settle()

    def find(self, *where):
        """A test's clicks and taps are single ones, however quickly they follow each other."""
        self.run("firstTap = null")
        return super().find(*where)

    def double_tap(self, selector, *, touch=False):
        """Two taps on one spot, with the page's answer to the first between them."""
        place = self.find(selector)
        for number in (1, 2):
            at = {"timestamp": self.run("performance.timeOrigin") / 1000 + 1 + number / 5}
            if touch:
                self.send("Input.dispatchTouchEvent", type="touchStart", touchPoints=[place], **at)
                self.send("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[], **at)
            for step in () if touch else ("mousePressed", "mouseReleased"):
                event = {"type": step, "button": "left", "clickCount": number}
                self.send("Input.dispatchMouseEvent", **event, **place)
            self.settle()

    def keys(self, keys):
        for key in keys.split():
            self.press(key)

    def mark(self, index):
        self.click(f'[data-s="{index + 1}"]', 0.1)

    def marked(self):
        return self.run("current?.index")

    def in_order(self):
        self.click("label:has([name=order][value=text])")

    def fill(self, selector, text):
        self.run(f"one({selector!r}).focus(); one({selector!r}).select()")
        self.type(text)

    def select(self, selector, label):
        """Choose the first option that begins so."""
        self.run(f"""{{
            const list = one({selector!r});
            list.value = [...list.options].find((o) => o.text.startsWith({label!r})).value;
            for (const name of ["input", "change"])
                list.dispatchEvent(new Event(name, {{ bubbles: true }}));
        }}""")

    def texts(self, selector):
        return self.run(f"all({selector!r}).map((each) => each.textContent)")

    def saved(self):
        return next(read_records(self.review.file.path))

    def edits(self):
        return self.review.drafts[0].revision

    def notice(self):
        return self.run("notice.matches(':popover-open') ? notice.innerText : null")

    def report(self):
        return "".join(self.texts("#report > span"))

    def seat(self, id):
        return self.run(f"seats.indexOf({id!r}) + 1")

    def assert_same_after_reload(self):
        shown = self.run(SHOWN)
        self.reload()
        assert self.run(SHOWN) == shown


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Reviewer(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def page(browser, tmp_path):
    browser.path = tmp_path / "gold.jsonl"
    with ExitStack() as browser.server:
        browser.resize(1280, 900)
        browser.start(dialogue(), dialogue("zweiter"))
        yield browser
        assert browser.reported("Runtime.exceptionThrown") == []
        urls = [r["request"]["url"] for r in browser.reported("Network.requestWillBeSent")]
        own = (browser.link.partition("?")[0], "data:")
        assert all(url.startswith(own) for url in urls)
