import io
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from commands import PROGRAM, SENTENCE, TIMEOUT, contents, needs_posix, read_jsonl, results, write

from spacy_stwr.formats import OUTPUT_FORMATS, suffix_of
from spacy_stwr.schema import VERSION

MARKED = "[direct »Bleib doch!«] rief der Alte.\n"
EXAMPLE = Path(__file__).parents[2] / "examples/erzaehlung.txt"
GOLD = json.dumps(
    {"text": SENTENCE, "spans": [{"start_char": 14, "end_char": 18, "type": "reported"}]}
)


@pytest.fixture
def text(tmp_path):
    return write(tmp_path / "bleib.txt").name


def test_version(cli):
    assert cli("--version") == (0, f"spacy-stwr {VERSION}\n", [])


def test_prints_the_marked_text(cli, text):
    assert cli("annotate", text) == (0, MARKED, [])


def test_reads_standard_input(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(SENTENCE.encode("cp1252"))))
    record = json.loads(cli("annotate", "-", "--to", "jsonl").out)
    assert (record["id"], record["text"]) == ("stdin", SENTENCE)


def test_the_example_has_chapters_and_dialogue(cli):
    assert cli("annotate", EXAMPLE, "-o", "out.jsonl").status == 0
    (record,) = read_jsonl(Path("out.jsonl"))
    assert [s["title"] for s in record["sections"]] == [
        f"{n} Kapitel" for n in ("Erstes", "Zweites", "Drittes")
    ]
    assert "»Unsinn!«" in [record["text"][s["start_char"] : s["end_char"]] for s in record["spans"]]


@pytest.mark.parametrize(
    ("arguments", "path", "start"),
    [
        (["-o", "a.jsonl"], "a.jsonl", '{"format_version"'),
        (["-o", "a.txt"], "a.txt", MARKED),
        (["-o", "a.xml"], "a.xml", "<?xml"),
        (["-o", "new/a.html"], "new/a.html", "<!DOCTYPE html>"),
        (["-o", "a.txt", "--to", "direct"], "a.txt", "»Bleib doch!«\n"),
        (["-o", "out"], "out/bleib.jsonl", '{"format_version"'),
        (["-o", "out.d/", "--to", "text"], "out.d/bleib.txt", MARKED),
        (["-o", "there.html", "--to", "csv"], "there.html/bleib.csv", "\ufeffdocument,"),
    ],
)
def test_output_is_a_file_or_a_folder(cli, text, arguments, path, start):
    Path("there.html").mkdir()
    assert cli("annotate", text, *arguments) == (0, "", [])
    assert Path(path).read_text("utf-8").startswith(start)


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
def test_a_folder_gets_the_same_bytes_as_a_file(cli, text, format):
    assert cli("annotate", text, "--to", format, "-o", "one.out").status == 0
    assert cli("annotate", text, "--to", format, "-o", "out").status == 0
    assert Path("one.out").read_bytes() == Path(f"out/bleib{suffix_of(format)}").read_bytes()


def test_replaces_stretches_unless_told_to_keep_them(cli):
    write(Path("gold.jsonl"), GOLD)
    assert cli("annotate", "gold.jsonl").out == MARKED
    assert (
        cli("annotate", "gold.jsonl", "--keep").out == "»Bleib doch!« [reported rief] der Alte.\n"
    )


def test_empty_text_has_no_spans(cli):
    write(Path("leer.jsonl"), '{"text": ""}')
    assert json.loads(cli("annotate", "leer.jsonl", "--to", "jsonl").out)["spans"] == []


def test_reading_options_and_thresholds_arrive(cli):
    Path("a.dat").write_bytes(f"nr;inhalt\n7;{SENTENCE}\n".encode("mac-roman"))
    reading = ["--from", "csv", "--text-column", "inhalt", "--encoding", "mac-roman"]
    ending = cli("annotate", "a.dat", *reading, "--threshold", "reported=0.875", "--to", "jsonl")
    record = json.loads(ending.out)
    assert record["text"] == SENTENCE
    assert record["provenance"]["thresholds"]["reported"] == 0.875


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--engine", "riesig"], "Unknown engine 'riesig'"),
        (["--to", "pdf"], "Unknown output format 'pdf'"),
        (["--from", "rtf"], "Unknown input format 'rtf'"),
        (["--encoding", "fraktur"], "Unknown encoding 'fraktur'"),
        (["--threshold", "direct"], "TYPE=P"),
        (["--threshold", "direct=2"], "not 'direct' with 2.0"),
        (["--threshold", "erlebt=0.5"], "not 'erlebt' with 0.5"),
        (["-o", "a.pdf"], "a.pdf: cannot tell the output format"),
        (["-o", ""], "empty"),
        (["-o", "bleib.txt/"], "a file of that name exists"),
        (["-o", "a.jsonl", "--resume"], "--resume needs an output folder"),
        (["--jobs", "2", "--scheduler", "tcp://127.0.0.1:0"], "not both"),
        (["-o", "bleib.txt"], "bleib.txt: this file is an input"),
        (["-o", ".", "--to", "text"], "bleib.txt: this file is an input"),
    ],
)
def test_a_wrong_call_gets_one_line_and_writes_nothing(cli, text, tmp_path, arguments, message):
    status, out, (error,) = cli("annotate", text, *arguments)
    assert (status, out) == (2, "")
    assert message in error
    assert contents(tmp_path) == {text: SENTENCE.encode()}


@pytest.mark.parametrize("link", [os.link, pytest.param(os.symlink, marks=needs_posix)])
def test_an_input_is_safe_under_another_name(cli, text, link):
    link(text, "anders.txt")
    assert cli("annotate", text, "-o", "anders.txt").status == 2
    assert Path(text).read_text("utf-8") == SENTENCE


@pytest.mark.parametrize("output", ["out", "out.jsonl"])
def test_bad_inputs_are_named_and_the_others_get_results(cli, text, output):
    write(Path("leer.txt"), "")
    write(Path("kaputt.jsonl"), '{"text": "Gut."}\n{"text": ')
    Path("bild.txt").write_bytes(bytes(range(256)) * 8)
    Path("ordner").mkdir()
    bad = ["fehlt.txt", "leer.txt", "kaputt.jsonl", "bild.txt", "ordner"]
    status, _, errors = cli("annotate", *bad[:3], text, *bad[3:], "-o", output)
    assert status == 1
    assert [e.split(": ")[1] for e in errors] == [*bad[:2], "kaputt.jsonl, line 2", *bad[3:]]
    (path,) = Path(output).glob("*.jsonl") if output == "out" else [Path(output)]
    assert [record["id"] for record in read_jsonl(path)] == ["bleib"]


def test_an_old_output_stays_if_every_input_fails(cli, tmp_path):
    write(Path("alt.html"), "alt")
    assert cli("annotate", "fehlt.txt", "-o", "alt.html").status == 1
    assert contents(tmp_path) == {"alt.html": b"alt"}


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        (["a/x.txt", "b/x.txt", "b/y.txt"], ["a-x", "b-x", "y"]),
        (["x.txt", "x.text"], ["x.txt", "x.text"]),
        (["a/X.txt", "b/x.txt"], ["a-X", "b-x"]),
        (["a/c/x.txt", "b/c/x.txt"], ["a-c-x", "b-c-x"]),
        (["a/c/d/x.txt", "b/c/d/x.txt", "x-1.txt"], ["x-2", "x-3", "x-1"]),
    ],
)
def test_equal_names_get_results_of_their_own(cli, inputs, expected):
    for name in inputs:
        write(Path(name), name)
    assert cli("annotate", *inputs, inputs[0], "-o", "out").status == 0
    assert len(results(Path("out"))) == len(inputs)
    assert [read_jsonl(Path(f"out/{name}.jsonl"))[0]["text"] for name in expected] == inputs


def test_subfolders_are_mirrored_and_keep_ids_apart(cli):
    for name in ("a/x.txt", "b/x.txt", "b/y.txt", "b/bild.png"):
        write(Path("in", name))
    assert cli("annotate", "in", "-o", "out").status == 0
    assert results(Path("out")) == ["a/x.jsonl", "b/x.jsonl", "b/y.jsonl"]
    assert cli("annotate", "in", "-o", "all.jsonl").status == 0
    assert [record["id"] for record in read_jsonl(Path("all.jsonl"))] == ["a/x", "b/x", "y"]


@pytest.mark.parametrize("output", ["in", "in/out"])
def test_results_in_the_input_folder_are_not_annotated_again(cli, output):
    write(Path("in/x.txt"))
    assert cli("annotate", "in", "-o", output).status == 0
    before = contents(Path("in"))
    assert cli("annotate", "in", "-o", output).status == 0
    assert contents(Path("in")) == before


def test_a_pipeline_with_a_stock_span_categorizer(cli, text):
    nlp = spacy.blank("de")
    suggester = {"@misc": "spacy.ngram_suggester.v1", "sizes": [9]}
    config = {"spans_key": "stwr", "threshold": 0.0, "suggester": suggester}
    nlp.add_pipe("spancat", config=config).add_label("reported")
    nlp.initialize()
    nlp.to_disk("modell")
    assert cli("annotate", text, "--engine", "modell") == (0, f"[reported {SENTENCE}]\n", [])


def test_a_pipeline_that_finds_no_stretches_is_refused_once(cli, text):
    spacy.blank("de").to_disk("modell")
    status, out, (error,) = cli("annotate", text, shutil.copy(text, "b.txt"), "--engine", "modell")
    assert (status, out) == (1, "")
    assert "does not set doc.spans['stwr']" in error


@pytest.mark.parametrize("output", ["out/bleib.html", "out"])
def test_a_write_that_fails_leaves_the_old_file(cli, text, output):
    resource = pytest.importorskip("resource")
    write(Path("out/bleib.html"), "alt")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        ending = cli("annotate", text, "--keep", "--to", "html", "-o", output)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert ending == (1, "", ["error: out/bleib.html: cannot be written: File too large."])
    assert contents(Path("out")) == {"bleib.html": b"alt"}


@needs_posix
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_behind_standard_output(cli, text, monkeypatch):
    with Path("/dev/full").open("w") as full, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", full)
        status, _, errors = cli("annotate", text)
    assert status == 1
    assert errors == ["error: standard output: cannot be written: No space left on device."]


def test_a_closed_pipe_ends_quietly(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = [*PROGRAM, "annotate", write(tmp_path / "gold.jsonl", GOLD), "--keep"]
    ended = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, timeout=TIMEOUT)
    os.close(writing)
    assert (ended.returncode, ended.stderr) == (0, b"")


@needs_posix
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_or_kill_ends_quietly_and_leaves_no_draft(tmp_path, stop):
    with subprocess.Popen(
        [*PROGRAM, "annotate", "-", "-o", tmp_path / "out.jsonl"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A shell has its background jobs ignore the signal.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(b"Wort " * 400_000)  # More than a pipe holds: the command is reading.
        process.send_signal(stop)
        assert process.communicate(timeout=TIMEOUT)[1] == b""
    assert process.returncode == 128 + stop
    assert contents(tmp_path) == {}


def test_a_terminal_gets_a_progress_bar(cli, text, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    status, out, errors = cli("annotate", text)
    assert (status, out) == (0, MARKED)
    assert "Annotating" in "".join(errors)
    assert "100%" in "".join(errors)
