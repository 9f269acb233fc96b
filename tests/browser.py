"""Headless Chromium, driven through its DevTools pipe, so that no driver need be installed."""

import base64
import json
import os
import select
import shutil
import subprocess
import time

import pytest

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
FLAGS = [
    *("--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-dev-shm-usage", "--hide-scrollbars"),
    *(["--no-sandbox"] if IS_ROOT else []),  # Chromium has no sandbox for root.
]
TIMEOUT = 120
_CLIPBOARD = ["clipboardReadWrite", "clipboardSanitizedWrite"]
_MODIFIERS = {"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}
_KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "ArrowLeft": 37, "ArrowRight": 39, "Delete": 46}
needs_chromium = pytest.mark.skipif(
    not CHROMIUM and not os.getenv("CI"), reason="needs chromium on the PATH"
)
# The points just inside the first and the last letter of some words.
_FIND_WORDS = """(words) => {
    const main = document.querySelector("main");
    const from = main.textContent.indexOf(words);
    return [from, from + words.length - 1].map((offset, isLast) => {
        const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
        const range = new Range();
        while (offset >= walker.nextNode().length) offset -= walker.currentNode.length;
        range.setStart(walker.currentNode, offset);
        range.setEnd(walker.currentNode, offset + 1);
        const box = range.getBoundingClientRect();
        return { x: isLast ? box.right - 1 : box.left + 1, y: box.top + box.height / 2 };
    });
}"""


class Browser:
    """One tab. `events` holds what it has reported since the last page was opened."""

    def __init__(self, profile):
        commands, self._commands = os.pipe()
        self._answers, answers = os.pipe()
        # Chromium reads from descriptor 3 and writes to 4.
        self._process = subprocess.Popen(
            [
                "sh",
                "-c",
                'exec "$@" 3<&0 4>&1 >/dev/null',
                "sh",
                CHROMIUM,
                *FLAGS,
                f"--user-data-dir={profile}",
            ],
            stdin=commands,
            stdout=answers,
            stderr=subprocess.DEVNULL,
        )
        os.close(commands)
        os.close(answers)
        self._buffer, self._number, self._session, self.events = b"", 0, {}, []
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.send(f"{domain}.enable")
        self.send("Emulation.setFocusEmulationEnabled", enabled=True)
        self.send("Browser.grantPermissions", permissions=_CLIPBOARD)
        self.resize(1280, 800)

    def _receive(self):
        while b"\0" not in self._buffer:
            assert select.select([self._answers], [], [], TIMEOUT)[0], "Chromium does not answer."
            chunk = os.read(self._answers, 1 << 20)
            assert chunk, "Chromium has ended."
            self._buffer += chunk
        message, _, self._buffer = self._buffer.partition(b"\0")
        return json.loads(message)

    def send(self, method, **params):
        self._number += 1
        message = {"id": self._number, "method": method, "params": params, **self._session}
        os.write(self._commands, json.dumps(message).encode() + b"\0")
        while (answer := self._receive()).get("id") != self._number:
            self.events.append(answer)
        assert "error" not in answer, answer
        return answer["result"]

    def reported(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def _load(self, method, **params):
        self.events = []
        self.send(method, **params)
        while not self.reported("Page.loadEventFired"):
            self.events.append(self._receive())
        self.settle()

    def open(self, place, fragment=""):
        """Open a path or an address."""
        self._load("Page.navigate", url="about:blank")
        url = place if isinstance(place, str) else place.as_uri()
        self._load("Page.navigate", url=url + fragment)

    def reload(self):
        self._load("Page.reload")

    def run(self, expression):
        answer = self.send(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def settle(self):
        for _ in range(3):
            self.run("new Promise(requestAnimationFrame)")

    def wait_for(self, expression):
        deadline = time.monotonic() + TIMEOUT
        while not self.run(expression):
            assert time.monotonic() < deadline, expression
            time.sleep(0.05)

    def resize(self, width, height, scale=1, *, touch=False):
        size = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": touch}
        self.send("Emulation.setDeviceMetricsOverride", **size)
        self.send("Emulation.setTouchEmulationEnabled", enabled=touch)

    def find(self, selector, share=0.5, height=0.5):
        """A point in the element's first line, at a share of its width and height."""
        box = self.run(f"document.querySelector({selector!r}).getClientRects()[0].toJSON()")
        return {"x": box["x"] + share * box["width"], "y": box["y"] + height * box["height"]}

    def hover(self, *where):
        self.send("Input.dispatchMouseEvent", type="mouseMoved", **(place := self.find(*where)))
        self.settle()
        return place

    def _mouse(self, step, place):
        self.send("Input.dispatchMouseEvent", type=step, button="left", clickCount=1, **place)

    def click(self, *where):
        place = self.hover(*where)
        for step in ("mousePressed", "mouseReleased"):
            self._mouse(step, place)
        self.settle()

    def drag_over(self, words):
        """Select, with the mouse, the first place in the text that has these words."""
        first, last = self.run(f"({_FIND_WORDS})({json.dumps(words)})")
        for step, place in (("mousePressed", first), ("mouseMoved", last), ("mouseReleased", last)):
            self._mouse(step, place)
        self.settle()

    def tap(self, *where):
        self.send("Input.dispatchTouchEvent", type="touchStart", touchPoints=[self.find(*where)])
        self.send("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self.settle()

    def press(self, keys, *commands):
        """Press a key such as "j" or "Shift+Tab". `commands` are what it means, such as "copy"."""
        *held, key = keys.split("+")
        event = {
            "key": key,
            "code": f"Digit{key}" if key.isdigit() else key,
            "modifiers": sum(_MODIFIERS[name] for name in held),
            "windowsVirtualKeyCode": _KEY_CODES.get(key) or ord(key.upper()),
        }
        text = "" if held else {"Enter": "\r"}.get(key, key if len(key) == 1 else "")
        self.send("Input.dispatchKeyEvent", type="keyDown", text=text, commands=commands, **event)
        self.send("Input.dispatchKeyEvent", type="keyUp", **event)
        self.settle()

    def type(self, text):
        self.send("Input.insertText", text=text)

    def clipboard(self, kind="text/plain"):
        read = f"async ([item]) => (await item.getType({kind!r})).text()"
        return self.run(f"navigator.clipboard.read().then({read})")

    def screenshot(self):
        return base64.b64decode(self.send("Page.captureScreenshot")["data"])

    def close(self):
        os.close(self._commands)  # Chromium ends when its pipe does.
        try:
            self._process.wait(TIMEOUT)
        finally:
            self._process.kill()
            os.close(self._answers)
