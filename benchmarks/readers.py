"""The time and memory that reading takes: python benchmarks/readers.py

Each format runs in a process of its own, on a made-up text and without a model. Not for Windows.
"""

import json
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from spacy_stwr.formats import read_bytes

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from books import docx, epub_of, pdf, run, typed
from files import written

from spacy_stwr.schema import Record

LINE = "»Bleib doch noch einen Tag!« rief der Alte – und schloß die Thür."
PARAGRAPH = " ".join([LINE] * 3)
# About two million characters.
COUNT = 10_000
TEXT = "\n\n".join([PARAGRAPH] * COUNT)
CASES = {
    "text": TEXT.encode,
    "jsonl": lambda: json.dumps({"text": TEXT}, ensure_ascii=False).encode(),
    "csv": lambda: ("id,text\n" + f"1,{PARAGRAPH}\n" * COUNT).encode(),
    "html": lambda: (f"<p>{PARAGRAPH}</p>" * COUNT).encode(),
    "epub": lambda: epub_of(*[f"<p>{PARAGRAPH}</p>" * 100] * (COUNT // 100)),
    "docx": lambda: docx(*[f"<w:p>{run(LINE, '<w:i/>') * 3}</w:p>"] * COUNT),
    "pdf": lambda: pdf(*[typed([LINE] * 30)] * (COUNT // 10)),
    "tsv": lambda: written([Record("book", TEXT, [])], "tsv"),
    "spacy": lambda: written([Record("book", TEXT, [])], "spacy"),
}


def peak_bytes() -> int:
    unit = 1 if sys.platform == "darwin" else 1000
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def make(format: str) -> bytes:
    return CASES[format]()


def measure(format: str, data: bytes) -> str:
    before, start = peak_bytes(), time.process_time()
    characters = sum(len(record.text) for record in list(read_bytes(data, f"book.{format}")))
    seconds, memory = time.process_time() - start, peak_bytes() - before
    return (
        f"{format}: {len(data) / 1e6:.1f} MB; a million characters take "
        f"{seconds * 1e6 / characters:.2f} s and {memory / characters:.0f} MB"
    )


if __name__ == "__main__":
    with ProcessPoolExecutor(1, get_context("fork")) as maker:
        for name in sys.argv[1:] or CASES:
            content = maker.submit(make, name).result()
            with ProcessPoolExecutor(1, get_context("fork")) as pool:
                print(pool.submit(measure, name, content).result(), flush=True)
