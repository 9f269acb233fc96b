import json
import logging
import socket
import traceback

import pytest
from llm_server import completion, describe, failure, list_speakers, serving, write_story

from spacy_stwr import StwrError
from spacy_stwr.characters.llm import server
from spacy_stwr.characters.llm.reader import ATTEMPTS

STORY, KEY = write_story(8), "sk-very-secret"
STRANGER = {"by": ["c4"], "to": []}
BAD_ANSWERS = {
    "left out 1 of": lambda a: a | {"stretches": dict([*a["stretches"].items()][1:])},
    "'niemand', whom it never listed": lambda a: (
        a | {"stretches": a["stretches"] | {"1": {"by": ["anna"], "to": ["niemand"]}}}
    ),
    "was cut off": lambda a: completion(json.dumps(a)[:-30], finish="length"),
    "cut off. Raise the server's limit": lambda a: completion(None, finish="length"),
    "a refusal": lambda a: completion(None, refusal="I cannot help with that."),
    "was a refusal": lambda a: failure(400, "Filtered.", code="content_filter"),
    "whom it never listed": lambda a: (
        a | {"characters": [], "stretches": dict.fromkeys(a["stretches"], STRANGER)}
    ),
    "not JSON": lambda a: "I would rather not.\ud83d",
    "not JSON in the requested form": lambda a: a | {"stretches": [1, 2]},
    "dropped the start": lambda a: a | {"check": "?"},
}


def speakers(doc):
    return [span._.stwr_characters[0].name for span in doc.spans["stwr"]]


def count_questions(model_server):
    return [int(c.partition("numbers 1 to ")[2].split(":")[0] or 0) for c in model_server.contents]


@pytest.mark.parametrize("spoil", BAD_ANSWERS.values(), ids=BAD_ANSWERS)
def test_a_bad_answer_is_asked_again_in_smaller_parts(model_server, llm, monkeypatch, spoil):
    model_server.script = lambda a: spoil(a) if len(model_server.requests) == 1 else a
    assert speakers(llm(STORY)) == list_speakers(8)
    assert count_questions(model_server) == [24, 12, 12, 0]
    monkeypatch.delenv("SPACY_STWR_LLM_URL")
    assert speakers(llm(STORY)) == list_speakers(8)


@pytest.mark.parametrize(("message", "spoil"), BAD_ANSWERS.items(), ids=BAD_ANSWERS)
def test_the_attempts_are_bounded_and_a_later_run_goes_on(model_server, llm, message, spoil):
    model_server.script = spoil
    with pytest.raises(
        StwrError, match=f"big gave no usable answer.*character {STORY.index('»')}.*{message}"
    ):
        llm(STORY)
    assert count_questions(model_server) == [24, 12, 6, 3]
    model_server.script = lambda answer: answer
    assert speakers(llm(STORY)) == list_speakers(8)
    assert count_questions(model_server)[ATTEMPTS:] == [3, 3, 6, 12, 0]


def test_a_single_stretch_is_asked_again_too(model_server, llm):
    model_server.script = lambda a: "" if len(model_server.requests) < ATTEMPTS else a
    assert speakers(llm("»Komm mit!« sagte Karl.")) == ["Karl"]


def test_the_last_request_is_checked_too(model_server, llm):
    model_server.script = lambda a: a | {"same": [["anna", "x"]]} if "same" in a else a
    with pytest.raises(StwrError, match=r"list of characters.*'x'"):
        llm(write_story(24, walk=20))
    assert count_questions(model_server).count(0) == ATTEMPTS


@pytest.mark.parametrize(
    "people",
    [{"by": "anna", "to": None}, {"by": ["ANNA"]}, {"by": ["Anna Holt"], "to": "karl", "why": 1}],
)
def test_an_answer_that_is_clear_need_not_be_exact(model_server, llm, people):
    anna = describe("Anna Holt", "anna", gender="Female", note=None, names="Anna")
    model_server.script = lambda a: (
        a
        | {
            "characters": [*a["characters"][1:], anna, anna | {"id": "Anna"}],
            "stretches": a["stretches"] | {"1": people},
        }
    )
    doc = llm(STORY)
    assert speakers(doc) == [name.replace("Anna", "Anna Holt") for name in list_speakers(8)]
    assert doc.spans["stwr"][0]._.stwr_characters[0].gender == "female"
    assert len(model_server.requests) == 1


def test_thoughts_and_markdown_around_the_answer_are_passed_over(model_server, llm):
    model_server.script = lambda a: f"<think>{{hm}}</think>```json\n{json.dumps(a)}\n```"
    assert speakers(llm(STORY)) == list_speakers(8)
    assert len(model_server.requests) == 1


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (failure(401, f"Incorrect API key: {KEY[:9]}***"), "does not accept the key in SPACY_"),
        (failure(404, "model 'big' not found"), "has no model 'big'"),
        (failure(400, "Invalid model name big"), "has no model 'big'"),
        (failure(403, "No access", code="model_not_found"), "has no model 'big'"),
        (failure(400, "json_schema is not supported with model big"), "status 400.*json_schema"),
        (failure(504, "The upstream took too long"), "status 504"),
        (failure(200, "Limit reached"), "an error.*Limit reached"),
        (failure(429, f"Too many for {KEY}"), "rate limit"),
        (failure(400, "This model's maximum context length is 4096"), "too long.*--ctx-size"),
        (failure(500, f"Out of memory\x1b[2J {KEY}"), r"status 500.*Out of memory\\x1b"),
        (completion("{}", tokens=512), "cut the request short.*512.*OLLAMA_CONTEXT_LENGTH"),
        ((200, "<html>", {"Content-Type": "text/html"}), "not a chat completion"),
        ((200, "{", {}), "not a chat completion"),
        ((200, {"choices": []}, {}), "not a chat completion"),
    ],
)
def test_each_fault_of_the_server_has_its_message(
    model_server, llm, monkeypatch, caplog, response, message
):
    monkeypatch.setenv("SPACY_STWR_LLM_KEY", f"{KEY}\n")
    caplog.set_level(logging.DEBUG)
    model_server.script = lambda answer: response
    with pytest.raises(StwrError, match=f"{model_server.url}: .*{message}") as raised:
        llm(STORY)
    assert KEY[:9] not in "".join(traceback.format_exception(raised.value)) + caplog.text
    assert model_server.headers[0]["Authorization"] == f"Bearer {KEY}"
    model_server.script = lambda answer: answer
    assert speakers(llm(STORY)) == list_speakers(8)
    assert {*count_questions(model_server)} == {24}


def test_a_missing_key_and_a_dead_server_have_their_messages(model_server, llm, monkeypatch):
    model_server.script = lambda answer: failure(401, "No key")
    with pytest.raises(StwrError, match="needs an API key"):
        llm(STORY)
    monkeypatch.setattr(server, "_RETRIES", 0)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("SPACY_STWR_LLM_URL", f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        with pytest.raises(StwrError, match="does not answer"):
            llm(STORY)


@pytest.mark.parametrize(
    "first", [failure(429, "Slow down"), failure(400, "Unsupported value: 'temperature'")]
)
def test_a_passing_fault_is_overcome(model_server, llm, first):
    model_server.script = lambda a: first if len(model_server.requests) == 1 else a
    assert speakers(llm(STORY)) == list_speakers(8)
    assert ("temperature" in model_server.requests[1]) == (first[0] == 429)


def test_nothing_comes_from_openais_variables_or_goes_to_another_host(
    model_server, llm, monkeypatch
):
    with serving() as other:
        for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "ALL_PROXY", "http_proxy"):
            monkeypatch.setenv(name, other.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"OPENAI_{name}", KEY)
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"Authorization: Bearer {KEY}\napi-key: {KEY}")
        llm(STORY)
        model_server.script = lambda a: failure(307, "", {"Location": f"{other.url}/chat"})
        with pytest.raises(StwrError, match="another address"):
            llm(write_story(1))
        monkeypatch.delenv("SPACY_STWR_LLM_URL")
        with pytest.raises(StwrError, match="No server is set"):
            llm(write_story(1))
    assert KEY not in "".join(map(str, model_server.headers))
    assert not other.requests


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("URL", "localhost:11434", "not a valid server address"),
        ("URL", "http://localhost:port/v1", "not a valid server address"),
        ("URL", f"http://me:{KEY}@localhost/v1", "must not contain"),
        ("KEY", f"{KEY}\nä", "not valid in a key"),
    ],
)
def test_a_wrong_setting_is_named(model_server, llm, monkeypatch, variable, value, message):
    monkeypatch.setenv(f"SPACY_STWR_LLM_{variable}", value)
    with pytest.raises(StwrError, match=message) as raised:
        llm(STORY)
    assert KEY not in str(raised.value)


def test_nothing_is_sent_if_the_answer_could_not_be_kept(model_server, llm, tmp_path):
    (tmp_path / "cache").write_text("")
    with pytest.raises(StwrError, match=r"cannot save.*SPACY_STWR_CACHE"):
        llm(STORY)
    assert not model_server.requests


def test_a_damaged_answer_in_the_cache_is_asked_again(model_server, llm, tmp_path):
    llm(STORY)
    (path,) = (tmp_path / "cache/answers").iterdir()
    path.write_bytes(b"")
    assert speakers(llm(STORY)) == list_speakers(8)
    assert count_questions(model_server) == [24, 24]


@pytest.mark.parametrize("by", [["anna"], []])
def test_a_weak_model_is_stopped_at_its_first_answer(model_server, llm, by):
    guess = {"by": by, "to": []}
    model_server.script = lambda a: a | {"stretches": dict.fromkeys(a["stretches"], guess)}
    with pytest.raises(
        StwrError, match=r"too weak.* of \d+ frames.*built-in engine will do better"
    ):
        llm(write_story(24, walk=20))
    assert len(model_server.requests) == 1


def test_a_few_contradictions_are_no_weakness(model_server, llm):
    slips = {str(number): {"by": ["otto"], "to": []} for number in (1, 2, 4, 5, 7)}
    model_server.script = lambda a: a | {"stretches": a["stretches"] | slips}
    assert speakers(llm(write_story(12)))[:2] == ["Otto", "Otto"]
