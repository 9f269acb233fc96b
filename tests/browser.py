"""Headless Chromium, driven through its DevTools pipe, so that no driver need be installed."""

import base64
import json
import os
import select
import shutil
import subprocess

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
FLAGS = [
    *("--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-dev-shm-usage", "--hide-scrollbars"),
    *(["--no-sandbox"] if os.geteuid() == 0 else []),  # Chromium has no sandbox for root.
]
TIMEOUT = 120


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

    def open(self, path):
        self.events = []
        self.send("Page.navigate", url=path.as_uri())
        while not self.reported("Page.loadEventFired"):
            self.events.append(self._receive())
        self.settle()

    def run(self, expression):
        answer = self.send(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def settle(self):
        for _ in range(3):
            self.run("new Promise(requestAnimationFrame)")

    def resize(self, width, height, scale=1):
        size = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", **size)

    def hover(self, selector, share=0.5):
        """Move the mouse to the element's first line, at a share of its width."""
        box = self.run(f"document.querySelector({selector!r}).getClientRects()[0].toJSON()")
        place = {"x": box["x"] + share * box["width"], "y": box["y"] + box["height"] / 2}
        self.send("Input.dispatchMouseEvent", type="mouseMoved", **place)
        self.settle()
        return place

    def click(self, selector, share=0.5):
        place = self.hover(selector, share)
        for step in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=step, button="left", clickCount=1, **place)
        self.settle()

    def press(self, key):
        code = {"Tab": 9, "Escape": 27}[key]
        for step in ("keyDown", "keyUp"):
            self.send("Input.dispatchKeyEvent", type=step, key=key, windowsVirtualKeyCode=code)
        self.settle()

    def screenshot(self):
        return base64.b64decode(self.send("Page.captureScreenshot")["data"])

    def close(self):
        os.close(self._commands)  # Chromium ends when its pipe does.
        try:
            self._process.wait(TIMEOUT)
        finally:
            self._process.kill()
            os.close(self._answers)
