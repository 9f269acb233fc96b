import json

import pytest
from files import read_all, read_one, records, seeded, written
from hypothesis import given
from hypothesis import strategies as st

from spacy_stwr.errors import InputError
from spacy_stwr.schema import Record, Section, Stretch

EXAMPLE = {
    "format_version": 1,
    "id": "bleib",
    "meta": {},
    "text": "»Bleib doch!« rief der Alte.",
    "provenance": {"package": "0.1.0", "weights": "compact-1", "thresholds": {"direct": 0.5}},
    "sections": [{"kind": "chapter", "level": 1, "title": None, "start_char": 0, "end_char": 28}],
    "spans": [
        {
            **{"start_char": 0, "end_char": 13, "type": "direct", "medium": "speech"},
            **{"score": 0.99, "level": 1, "utterance": 1, "nonfactual": False},
            "frames": [{"start_char": 14, "end_char": 28}],
            "cues": [{"start_char": 14, "end_char": 18}],
            "speakers": [{"start_char": 23, "end_char": 27}],
        }
    ],
}


@pytest.mark.parametrize("indent", [None, 2])
def test_a_full_record_is_read_and_written_as_it_is(indent):
    record = read_one(json.dumps(EXAMPLE, indent=indent), "a.jsonl")
    links = [(14, 28)], [(14, 18)], [(23, 27)]
    assert record.stretches == [Stretch(0, 13, "direct", "speech", 0.99, 1, False, *links)]
    assert record.sections == [Section(0, 28, "chapter")]
    assert json.loads(written([record], "jsonl")) == EXAMPLE


def test_further_keys_become_meta_and_ids_are_made():
    first, second = read_all('{"text": "Ja", "jahr": 1890}\r\n\r\n{"text": "", "id": 7}', "a.jsonl")
    assert (first.id, first.meta, first.stretches) == ("a-1", {"jahr": 1890}, None)
    assert (second.id, second.text) == ("7", "")


def test_gold_keeps_its_readings_and_layers():
    span = {"start_char": 0, "end_char": 2, "type": ["indirect", "free_indirect"], "neu": 1}
    line = {"text": "Ja", "annotated": ["indirect"], "spans": [span | {"medium": ["writing"]}]}
    record = read_one(json.dumps(line), "a.jsonl")
    assert record.stretches[0].types == ("indirect", "free_indirect")
    assert (record.stretches[0].media, record.annotated) == (("writing",), ("indirect",))
    assert read_one(written([record], "jsonl"), "b.jsonl") == record


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"text": "Ja', "not valid JSON"),
        ('{"inhalt": "Ja"}', "'text' is missing"),
        ('{"text": 3}', "'text' must be a string, not 3"),
        ("3", "expected an object"),
        ('{"text": "\\ud83d"}', "half of a character"),
        ("[" * 200_000, "nested too deeply"),
        ('{"text": "Ja", "format_version": 2}', "format_version 2 is newer"),
        (
            '{"text": "Ja", "spans": [{"start_char": 0, "end_char": 3}]}',
            "0 to 3 is not a valid range",
        ),
        ('{"text": "Ja", "spans": [{"start_char": 0, "end_char": 2}]}', "has no 'type'"),
        ('{"text": "Ja", "annotated": ["direkt"]}', 'unknown annotated "direkt"'),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_line_is_named(line, cause):
    with pytest.raises(InputError, match=f"a.jsonl, line 3: .*{cause}"):
        read_all(f'{{"text": "Gut"}}\n\n{line}\n', "a.jsonl")


@seeded
@given(st.text(st.characters(codec="utf-8")))
def test_any_text_comes_back_unchanged_from_one_line(text):
    data = written([Record("a", text)], "jsonl")
    assert len(data.decode().splitlines()) == 1
    assert read_one(data, "a.jsonl").text == text


@seeded
@given(records())
def test_round_trip_keeps_everything(record):
    assert read_one(written([record], "jsonl"), "a.jsonl") == record
