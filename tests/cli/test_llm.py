import subprocess
import threading

import pytest
from commands import PROGRAM, contents, read_jsonl, wait_until, write
from llm_server import describe, failure, list_speakers, write_story
from reviewing import edit, reviewed

from spacy_stwr.characters.llm.agreement import SURE
from spacy_stwr.cli.console import ProgressBar
from spacy_stwr.formats import read_records

LLM, LONG = ("--llm", "big"), write_story(24, walk=20)


def speakers(record):
    return [id.title() for stretch in record.stretches for id in stretch.characters]


@pytest.fixture
def story(tmp_path):
    return write(tmp_path / "story.txt", write_story(8))


@pytest.mark.parametrize("jobs", [1, 2])
def test_one_line_says_where_all_texts_go(model_server, cli, tmp_path, monkeypatch, jobs):
    monkeypatch.delenv("SPACY_STWR_LLM_URL")
    for scenes in (1, 2, 3):
        write(tmp_path / f"texts/{scenes}.txt", write_story(scenes))
    call = [*PROGRAM, "annotate", "texts", *LLM, "--llm-url", model_server.url, "-o", "all.jsonl"]
    errors = subprocess.run([*call, "-j", str(jobs)], capture_output=True, check=True).stderr
    (line,) = errors.decode().splitlines()
    assert line.startswith(f"Sending the text to big at {model_server.url}: about ")
    records = list(read_records(tmp_path / "all.jsonl"))
    assert list(map(speakers, records)) == [list_speakers(scenes) for scenes in (1, 2, 3)]
    assert {record.provenance["characters"] for record in records} == {"llm:big"}


def test_standard_input_is_measured_and_annotated(model_server):
    call = [*PROGRAM, "annotate", "-", *LLM, "--to", "csv"]
    ending = subprocess.run(call, input=write_story(1).encode(), capture_output=True, check=True)
    assert b"Sending" in ending.stderr
    assert len(ending.stdout.splitlines()) == 4


def test_after_a_kill_it_goes_on_and_then_needs_no_server(model_server, cli, tmp_path, monkeypatch):
    killed = threading.Event()
    model_server.script = lambda a: a if len(model_server.requests) != 2 or killed.wait() else None
    call = ["annotate", write(tmp_path / "long.txt", LONG), *LLM, "-o"]
    with subprocess.Popen([*PROGRAM, *call, "first.jsonl"], stderr=subprocess.DEVNULL) as process:
        wait_until(lambda: len(model_server.requests) == 2)
        process.kill()
    killed.set()
    assert cli(*call, "first.jsonl").status == 0
    sent = model_server.contents
    assert (sent[1], len({*sent})) == (sent[2], len(sent) - 1)
    monkeypatch.delenv("SPACY_STWR_LLM_URL")
    assert cli(*call, "second.jsonl") == (0, "", [])
    assert contents(tmp_path)["first.jsonl"] == contents(tmp_path)["second.jsonl"]


def test_the_bar_follows_the_requests(model_server, cli, tmp_path, monkeypatch):
    shares = {}
    report = lambda share: shares.setdefault(share, len(model_server.requests))  # noqa: E731
    monkeypatch.setattr(ProgressBar, "part", lambda self, weight: report)
    assert cli("annotate", write(tmp_path / "long.txt", LONG), *LLM, "-o", "out.csv").status == 0
    count = len(model_server.requests)
    assert shares == pytest.approx({done / count: done for done in range(count + 1)})


@pytest.mark.parametrize(
    "call",
    [
        ["cast"],
        ["network"],
        ["cues", "--group", "character"],
        ["annotate", "--keep", "--to", "csv"],
    ],
)
def test_commands_ask_it_even_for_a_result_of_the_built_in_engine(model_server, cli, story, call):
    assert cli("annotate", story, "-o", "built-in.jsonl").status == 0
    assert not model_server.requests
    renamed = describe("Anna Holt", "anna")
    model_server.script = lambda a: a | {"characters": [*a["characters"], renamed]}
    ending = cli(*call, "built-in.jsonl", *LLM)
    assert (ending.status, len(ending.errors), len(model_server.requests)) == (0, 1, 1)
    assert "Anna Holt" in ending.out


def test_its_result_is_counted_as_it_is_and_not_replaced_in_silence(model_server, cli, story):
    expected = cli("cast", story, *LLM).out
    assert cli("annotate", story, *LLM, "-o", "llm.jsonl").status == 0
    assert cli("cast", "llm.jsonl") == cli("cast", "llm.jsonl", *LLM) == (0, expected, [])
    (warning,) = cli("annotate", "llm.jsonl").errors
    assert "its speakers were found by big. Without --llm" in warning


def test_resume_knows_the_model(model_server, cli, story, tmp_path):
    assert cli("annotate", story, "-o", "out/", "--resume").status == 0
    assert cli("annotate", story, "-o", "out/", "--resume", *LLM).status == 0
    assert read_jsonl(tmp_path / "out/story.jsonl")[0]["provenance"]["characters"] == "llm:big"


@pytest.mark.parametrize("command", ["stats", "cues"])
def test_a_count_without_characters_sends_nothing(model_server, cli, story, command):
    ending = cli(command, story, *LLM)
    assert ending.errors == [
        "This command does not need to know who speaks, so nothing is sent to big."
    ]
    assert (ending.out, model_server.requests) == (cli(command, story).out, [])


def test_evaluate_scores_it(model_server, cli, story):
    assert cli("annotate", story, *LLM, "-o", "llm.jsonl").status == 0
    session = reviewed("llm.jsonl")
    edit(session, "check", start=0, end=len(write_story(8)))
    right = '"character": {\n        "accuracy": 1.0'
    assert right in cli("evaluate", session.file.path, "--json", *LLM).out
    assert right not in cli("evaluate", session.file.path, "--json").out


def test_bad_answers_fail_one_input_and_a_bad_server_all(model_server, cli, story, tmp_path):
    write(tmp_path / "other.txt", write_story(1))
    model_server.script = lambda a: "No." if len(model_server.requests) <= 4 else a
    ending = cli("annotate", story, "other.txt", *LLM, "-o", "out/")
    assert ending.status == 1
    assert ending.errors[1].startswith(f"error: {story}: document 'story': big gave no usable")
    assert [path.name for path in (tmp_path / "out").glob("*.jsonl")] == ["other.jsonl"]
    model_server.script = lambda answer: failure(401, "No key")
    ending = cli("annotate", story, "other.txt", "--llm", "bigger", "-o", "more/")
    assert (ending.status, len(ending.errors)) == (1, 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--llm", " "], "is empty"),
        ([*LLM, "--no-characters"], "need characters"),
        ([*LLM, "--llm-url", "localhost"], "not a valid server address"),
        ([*LLM, "--scheduler", "tcp://127.0.0.1:1"], "cannot be combined with --scheduler"),
    ],
)
def test_wrong_calls(cli, story, options, message):
    ending = cli("annotate", story, *options)
    assert ending.status == 2
    assert message in ending.errors[0]


def set_speaker(session, index, id):
    return edit(session, "people", index=index, layer="characters", ids=[id])


def test_in_review_an_edit_keeps_the_models_sure_answers(model_server, story):
    session = reviewed(story, *LLM)
    (before,) = session.records
    assert speakers(before) == list_speakers(8)
    sure = [n for n, s in enumerate(before.stretches) if s.character_score >= SURE and n != 5]
    after = set_speaker(session, 5, "otto")
    assert after.stretches[5].characters == ["otto"]
    assert [after.stretches[n] for n in sure] == [before.stretches[n] for n in sure]
    assert speakers(reviewed(story).records[0]) == speakers(after)
    assert len(model_server.requests) == 1


def test_in_review_confirming_does_not_bring_back_the_built_in_engines_view(model_server, story):
    session = reviewed(story, *LLM)
    for index, name in enumerate(list_speakers(8)):
        assert speakers(set_speaker(session, index, name.lower())) == list_speakers(8)


def test_a_review_goes_on_in_a_changed_text_without_the_server(model_server, story):
    set_speaker(reviewed(story, *LLM), 0, "anna")
    write(story, write_story(9))
    (record,) = reviewed(story, *LLM).records
    assert speakers(record)[:26] == list_speakers(9)[:26]
    assert (record.provenance["characters"], len(model_server.requests)) == ("llm:big", 1)


@pytest.mark.parametrize("options", [(), LLM])
def test_a_review_is_exported_with_the_models_speakers(model_server, cli, story, tmp_path, options):
    session = reviewed(story, *LLM)
    expected = speakers(set_speaker(session, 0, "otto"))
    ending = cli("annotate", session.file.path, *options, "-o", "export.jsonl")
    assert "kept as it is" in ending.errors[-1]
    assert speakers(*read_records(tmp_path / "export.jsonl")) == expected
    assert len(model_server.requests) == 1


def test_a_saved_pipeline_sends_nothing_without_the_option(model_server, cli, story, llm, tmp_path):
    llm.to_disk(tmp_path / "saved")
    ending = cli("annotate", story, "--engine", "saved")
    assert (ending.status, model_server.requests) == (2, [])
    assert "--llm big" in ending.errors[0]
    set_speaker(reviewed(story, "--engine", "saved", *LLM), 0, "anna")
    write(story, write_story(9))
    assert len(reviewed(story, "--engine", "saved", *LLM).records[0].stretches) == 27
    assert len(model_server.requests) == 1
