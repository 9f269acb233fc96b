"""Headless Firefox, driven through its own protocol, Marionette, so that it needs no driver."""

import base64
import json
import os
import shutil
import socket
import subprocess
import time

import pytest
from browser import TIMEOUT, Browser
from commands import wait_until

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
needs_firefox = pytest.mark.skipif(
    not FIREFOX and not os.getenv("CI"), reason="needs firefox on the PATH"
)
# For a test whose fixture `page` opens the browser that its parameter names.
also_in_firefox = pytest.mark.parametrize(
    "page", ["chromium", pytest.param("firefox", marks=needs_firefox)], indirect=True
)
_PREFERENCES = {
    "marionette.port": 0,
    "network.dns.disabled": True,  # So it reaches none of its maker's services.
    "dom.events.testing.asyncClipboard": True,
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
    "browser.download.viewableInternally.enabledTypes": "",
}
_KEYS = {
    **{"Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c", "Delete": "\ue017"},
    **{"Shift": "\ue008", "Control": "\ue009", "Alt": "\ue00a"},
    **{"ArrowLeft": "\ue012", "ArrowRight": "\ue014"},
}
# Marionette's scripts do not see the page's constants, and the page forbids `eval`.
# While a new page is arriving, it has no head yet; the result is then null, and `run` asks again.
_RUN = """if (!document.head) return null;
    const script = document.createElement("script");
    script.textContent = `document.currentScript.result = (async () => (${arguments[0]}))()`;
    document.head.append(script);
    script.remove();
    if (!script.result) throw new SyntaxError(arguments[0]);
    return script.result.then((value) => JSON.stringify(value ?? null));"""
_WATCH = "(window.errors = [], addEventListener('error', ({ message }) => errors.push(message)))"


class Firefox(Browser):
    """One tab, with `Browser`'s mouse and keyboard. What it downloads goes to `downloads`."""

    def __init__(self, profile):
        self.downloads = profile / "downloads"
        self.downloads.mkdir()
        preferences = _PREFERENCES | {"browser.download.dir": str(self.downloads)}
        lines = [f'user_pref("{key}", {json.dumps(value)});' for key, value in preferences.items()]
        (profile / "user.js").write_text("\n".join(lines), "utf-8")
        self._process = subprocess.Popen(
            [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", profile],
            env=os.environ | {"HOME": str(profile)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            port = profile / "MarionetteActivePort"
            wait_until(lambda: port.exists() and port.read_text())
            with socket.create_connection(("127.0.0.1", int(port.read_text())), TIMEOUT) as line:
                self._stream = line.makefile("rwb")
            self._receive()
            self.send("NewSession", timeouts={"script": 1000 * TIMEOUT})
        except BaseException:
            self._process.kill()
            raise

    def _receive(self):
        length = b""
        while (digit := self._stream.read(1)) != b":":
            assert digit, "Firefox has ended."
            length += digit
        return json.loads(self._stream.read(int(length)))

    def send(self, method, **params):
        message = json.dumps([0, 0, f"WebDriver:{method}", params]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result

    def _load(self, method, **params):
        self.send(method, **params)
        self.run(_WATCH)
        self.settle()

    def open(self, place, fragment=""):
        self.send("Navigate", url="about:blank")
        self._load("Navigate", url=(place if isinstance(place, str) else place.as_uri()) + fragment)

    def reload(self):
        self._load("Refresh")

    def errors(self):
        return self.run("errors")

    def run(self, expression):
        deadline = time.monotonic() + TIMEOUT
        while not (value := self.send("ExecuteScript", script=_RUN, args=[expression])["value"]):
            assert time.monotonic() < deadline, expression
        return json.loads(value)

    def resize(self, width, height):
        script = "return [outerWidth - innerWidth, outerHeight - innerHeight]"
        across, down = self.send("ExecuteScript", script=script, args=[])["value"]
        self.send("SetWindowRect", width=width + across, height=height + down)

    def _perform(self, device, actions):
        self.send("PerformActions", actions=[{"type": device, "id": device, "actions": actions}])

    def _mouse(self, step, place):
        move = {"type": "pointerMove", **{axis: round(value) for axis, value in place.items()}}
        button = {"mousePressed": "pointerDown", "mouseReleased": "pointerUp"}.get(step)
        self._perform("pointer", [move, *([{"type": button, "button": 0}] if button else [])])

    def hover(self, *where):
        self._mouse("mouseMoved", place := self.find(*where))
        self.settle()
        return place

    def press(self, keys, *commands):
        values = [_KEYS.get(key, key) for key in keys.split("+")]
        down = [{"type": "keyDown", "value": value} for value in values]
        self._perform("key", down + [key | {"type": "keyUp"} for key in reversed(down)])
        self.settle()

    def screenshot(self):
        return base64.b64decode(self.send("TakeScreenshot", full=False)["value"])

    def close(self):
        self._stream.close()
        self._process.terminate()
        self._process.wait(TIMEOUT)
