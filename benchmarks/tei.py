"""The time and memory that reading and writing TEI take: python benchmarks/tei.py

Each size runs in a process of its own, on a made-up text and without a model. Not for Windows.
"""

import io
import re
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

from spacy_stwr.formats import read_bytes, write_stream
from spacy_stwr.schema import Stretch

SENTENCE = "»Bleib doch noch einen Tag!« rief der Alte und schloß die Thür. "
TOKENS = "".join(
    f"<w lemma='{token.lower()}' pos='NOUN'>{token}</w>" if token.isalpha() else f"<pc>{token}</pc>"
    for token in re.findall(r"\w+|\S", SENTENCE)
)
CASES = {
    "one paragraph": lambda size: f"<p>{SENTENCE * (size // len(SENTENCE))}</p>",
    "<w> elements": lambda size: f"<p><s>{TOKENS}</s></p>" * (size // len(TOKENS)),
}


def peak_megabytes() -> float:
    unit = 1e6 if sys.platform == "darwin" else 1e3
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit


def measure(case: str, size: int) -> str:
    data = f"<TEI><text><body>{CASES[case](size)}</body></text></TEI>".encode()
    before, start = peak_megabytes(), time.process_time()
    (record,) = read_bytes(data, "book.xml")
    read, reading = peak_megabytes() - before, time.process_time() - start
    record.stretches = [Stretch(*m.span(), "direct") for m in re.finditer("».*?«", record.text)]
    write_stream([record], io.BytesIO(), "tei")
    both, writing = peak_megabytes() - before, time.process_time() - start - reading
    return (
        f"{case}, {len(data) / 1e6:.1f} MB: read in {reading:.1f} s with {read:.0f} MB, "
        f"written in {writing:.1f} s with {both:.0f} MB"
    )


if __name__ == "__main__":
    for run in [("one paragraph", 200_000), ("one paragraph", 2_000_000), ("<w> elements", 10**7)]:
        with ProcessPoolExecutor(1) as pool:
            print(pool.submit(measure, *run).result())
