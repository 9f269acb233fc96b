"""How long `review` takes from an edit until it is saved, updated and drawn. It needs Chromium.

Usage: python benchmarks/editing.py BOOK
Beside the time that passes, it gives the CPU time of the server and of the page's main thread,
which a busy machine changes much less. It reads the former from /proc, and so needs Linux.
"""

import json
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from browser import Browser

PLACES, TARGET = 5, 300
# Each is made on the current stretch, in this order.
EDITS = {
    "character": "setPeople('characters', [seats.find((s) => s && s !== current.characters[0])])",
    "confirm and go on": "confirmAndGoOn()",
    "edge": "change('nudge', { start: 1 })",
    "type": "change('type', { type: 'indirect' })",
    "delete": "change('delete')",
    "undo": "undo()",
    "check a chapter": "setChecked(findChapter(), true)",
}
MERGE = "send({ kind: 'merge', id: book.cast[1].id, into: book.cast[0].id })"
_TIMED = """(async () => {
    const start = performance.now();
    await (%s);
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
})()"""
_GO = """one('[name=order][value=text]').checked = true;
    choose(stretches.find((s, i) => s.start > %s * data.length
        && [s, stretches[i + 1]].every((each) => isSpeech(each) && each.words > 3)
        && stretches[i + 2].level === 1))"""


def read_cpu(browser, server):
    ticks = sum(map(int, Path(f"/proc/{server.pid}/stat").read_text().split()[13:15]))
    metrics = browser.send("Performance.getMetrics")["metrics"]
    page = next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")
    return 1000 * (ticks / os.sysconf("SC_CLK_TCK") + page)


def measure(browser, server):
    """For each kind of edit, the milliseconds that passed and those of CPU time, at each place."""
    browser.send("Performance.enable", timeDomain="threadTicks")
    times = {}

    def time(name, edit):
        browser.settle()
        before = read_cpu(browser, server)
        passed = browser.run(_TIMED % edit)
        times.setdefault(name, []).append((passed, read_cpu(browser, server) - before))

    for place in range(PLACES):
        browser.run(_GO % json.dumps((place + 0.5) / PLACES))
        for name, edit in EDITS.items():
            time(name, edit)
    time("merge", MERGE)
    # This edit may have to wait until the model is ready for the new cast.
    time("straight after it", EDITS["character"])
    return times


with TemporaryDirectory() as folder, closing(Browser(Path(folder, "profile"))) as browser:
    call = ["review", sys.argv[1], "-o", Path(folder, "gold.jsonl"), "--no-browser"]
    server = subprocess.Popen([sys.executable, "-m", "spacy_stwr", *call], stdout=subprocess.PIPE)
    try:
        browser.open(server.stdout.readline().decode().strip())
        browser.run("questionDialog.close()")
        print(
            browser.run("`${count(data.length)} characters, ${count(stretches.length)} stretches`")
        )
        print(f"{'milliseconds':18} median longest     CPU (the target is {TARGET})")
        for name, times in measure(browser, server).items():
            passed, cpu = zip(*times, strict=True)
            print(f"{name:18} {median(passed):6.0f} {max(passed):7.0f} {median(cpu):7.0f}")
    finally:
        server.terminate()
        server.wait()
