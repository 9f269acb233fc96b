"""Whatever is run without --replace and --force, all that a person has set is still there.

What was set is tracked here by its words, apart from the package's own account of it.
"""

import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from commands import write
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from project import ROOT
from reviewing import edit, reviewed

from spacy_stwr.cli import main
from spacy_stwr.formats import read_records
from spacy_stwr.review.edits import EditError

FAULTS = ROOT / "tests/faults/corrections"
TABLES = ["name\nBerta", "name,names\nKonrad,Herr Holt", "name,gender\nJohanna,f\nIda,f"]
INDEXES = st.integers(0, 9)
EDITS = st.one_of(
    st.tuples(st.just("people"), INDEXES, st.sampled_from(["Otto", "Berta", "Johanna"])),
    st.tuples(st.just("type"), INDEXES, st.sampled_from(["indirect", "reported"])),
    st.tuples(st.just("medium"), INDEXES, st.sampled_from(["thought", "writing"])),
    st.tuples(st.sampled_from(["delete", "nudge", "check"]), INDEXES, st.none()),
)
OPTIONS = [
    [],
    ["--keep"],
    ["--no-characters"],
    ["--threshold", "direct=1"],
    ["--keep", "--characters"],
]
STEPS = st.one_of(
    st.tuples(st.just("review"), st.lists(EDITS, max_size=3)),
    st.tuples(
        st.just("annotate"),
        st.sampled_from([".jsonl", ".xml", ".spacy"]),
        st.sampled_from(OPTIONS + [["--cast", f"{n}.csv"] for n in range(len(TABLES))]),
    ),
    st.tuples(st.just("overwrite"), INDEXES),
)


def locate(record, start, end):
    """A range as its words, after the number of letters before it. No format changes those."""
    return len("".join(record.text[:start].split())), "".join(record.text[start:end].split())


def list_facts(record):
    names, facts = {c.id: c.name for c in record.cast or ()}, set()
    for s in record.stretches or ():
        place = locate(record, *s.extent)
        facts |= {("there", place, s.type), ("medium", place, s.medium)}
        facts.add(("people", place, *map(names.get, s.characters)))
    return facts | {("checked", locate(record, *extent)) for extent in record.checked or ()}


def correct(session, kind, number, value):
    """Make an edit. Return the facts that it has set, and those that it has ended."""
    (old,) = session.records
    if not old.stretches:
        return set(), set()
    stretch = old.stretches[index := number % len(old.stretches)]
    values = {
        "people": {"index": index, "layer": "characters", "name": value},
        "nudge": {"index": index, "end": -1},
        "delete": {"index": index},
        "check": {"start": 0, "end": stretch.end_char},
    }.get(kind, {"index": index, kind: value})
    try:
        new = edit(session, kind, **values)
    except EditError:
        return set(), set()
    before, after = list_facts(old), list_facts(new)
    place = locate(old, *stretch.extent)
    kinds = {"people": "people", "medium": "medium", "check": "checked"}
    own = {fact for fact in after if fact[0] == kinds.get(kind, "there")}
    return {
        f for f in own if f[1] == place or (f not in before and kind != "people")
    }, before - after


@pytest.mark.parametrize("name", ["zaun.txt", "own-markup.xml"])
@settings(max_examples=20, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(first=st.lists(EDITS, min_size=1, max_size=4), steps=st.lists(STEPS, min_size=2, max_size=5))
def test_no_correction_is_lost(name, first, steps):
    with TemporaryDirectory() as folder, chdir(folder):
        for number, table in enumerate(TABLES):
            write(Path(f"{number}.csv"), table)
        files, wanted, gone = [shutil.copy(FAULTS / name, name)], set(), set()
        for number, (step, *values) in enumerate([("review", first), *steps]):
            if step == "review":
                session = reviewed(files[-1], "-o", path := f"{number}.jsonl")
                for made, ended in (correct(session, *change) for change in values[0]):
                    wanted = (wanted - ended) | made
                    gone = (gone | {fact for fact in ended if fact[0] == "there"}) - made
                files.append(path)
            elif step == "annotate":
                files.append(f"{number}{values[0]}")
                assert main(["annotate", files[-2], "-o", files[-1], *values[1]]) == 0
            else:
                assert main(["annotate", files[values[0] % (len(files) - 1)], "-o", files[-1]]) in (
                    0,
                    1,
                )
            (record,) = read_records(Path(files[-1]))
            facts = list_facts(record)
            assert (wanted - facts, gone & facts) == (set(), set())
