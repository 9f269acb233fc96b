"""Time `compact` on long texts, many texts and two processes, and time its start. For Linux.

Usage: python benchmarks/scaling.py BOOK

Use an idle machine and an install without torch, which spaCy would import.
"""

import os
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import spacy_stwr
from spacy_stwr.formats import read_records
from spacy_stwr.german.blank_lines import split_paragraphs

ANNOTATE = [sys.executable, "-m", "spacy_stwr", "annotate", "--no-characters"]
FILES, ROUNDS, PARAGRAPHS = 8, 3, 5000


def run(*call):
    """The seconds and the peak megabytes of a command."""
    start = time.perf_counter()
    process = subprocess.Popen(call, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, call
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def seconds_in_a_new_pipeline(texts):
    nlp = spacy_stwr.load(characters=False)
    nlp("»Komm«, sagte er.")
    start = time.process_time()
    for _ in nlp.pipe(texts):
        pass
    return time.process_time() - start


def time_the_start(folder):
    (sentence := folder / "sentence.txt").write_text("»Komm«, sagte er.", "utf-8")
    blank = [sys.executable, "-c", "import spacy; spacy.blank('de')"]
    pairs = [(run(*ANNOTATE, sentence)[0], run(*blank)[0]) for _ in range(5)]
    ours, theirs = map(median, zip(*pairs, strict=True))
    print(f"start: {ours:.2f} s, against {theirs:.2f} s for a blank pipeline")


def measure_memory(book, text, folder):
    (tenth := folder / "tenth.txt").write_text(text[: len(text) // 10], "utf-8")
    for name, path in [("a tenth", tenth), ("the book", book)]:
        seconds, megabytes = run(*ANNOTATE, path, "-o", folder / "result.jsonl")
        print(f"annotate, {name}: {seconds:.1f} s, {megabytes:.0f} MB")


def time_two_jobs(text, folder):
    (texts := folder / "texts").mkdir()
    for number in range(FILES):
        (texts / f"{number}.txt").write_text(text[number * 1000 :][:1_000_000], "utf-8")
    for _ in range(ROUNDS):
        one, two = (run(*ANNOTATE, texts, "-o", folder / n, "--jobs", n)[0] for n in "12")
        print(f"--jobs 2: {one / two:.2f} times as fast ({one:.0f} s, {two:.0f} s)")
    same = all(p.read_bytes() == (folder / "2" / p.name).read_bytes() for p in folder.glob("1/*"))
    print(f"--jobs 2 writes the same bytes: {same}")


def time_lengths(text):
    paragraphs = list(islice(cycle(split_paragraphs(text)), PARAGRAPHS))
    joined = "\n\n".join(paragraphs)
    tenth = joined[: len(joined) // 10]
    whole, apart, short, long = map(
        seconds_in_a_new_pipeline, [[joined], paragraphs, [tenth], [tenth * 10]]
    )
    print(f"ten times the text: {long / short:.1f} times the time")
    print(f"{PARAGRAPHS} paragraphs: {whole / apart:.2f} of the speed of the same text as one")


book = Path(sys.argv[1])
text = "\n\n".join(record.text for record in read_records(book))
with TemporaryDirectory() as name:
    # The commands go first, since a child's peak memory starts from its parent's size.
    time_the_start(Path(name))
    measure_memory(book, text, Path(name))
    time_two_jobs(text, Path(name))
time_lengths(text)
