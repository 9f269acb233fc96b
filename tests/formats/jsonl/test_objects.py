import pytest

from spacy_stwr.formats.jsonl.objects import from_json, to_json
from spacy_stwr.schema import DEFAULT_LAYERS

SPAN = {"start_char": 0, "end_char": 4, "type": "direct"}
EFFI = {"id": "effi", "name": "Effi", "names": ["Effi"], "descriptions": ["junge Frau"]}


def read(**data):
    return from_json({"text": "»Ja« sagte sie.", **data}, default_id="x")


def test_a_cast_checked_ranges_and_a_spans_own_keys_come_back():
    span = SPAN | {"characters": ["effi"], "character_score": 0.9, "note": None, "by": "K"}
    cast = [EFFI | {"gender": "female", "narrator": False}]
    checked = [{"start_char": 0, "end_char": 9}]
    written = to_json(read(spans=[span], cast=cast, checked=checked))
    assert (written["cast"], written["checked"]) == (cast, checked)
    assert written["spans"][0].items() >= (span | {"addressees": []}).items()
    assert "annotated" not in written


def test_the_layers_of_a_record_that_names_none():
    assert len(read(spans=[]).annotated) == 9
    assert read(spans=[], cast=[]).annotated == (*DEFAULT_LAYERS, "characters", "addressees")


def test_without_a_cast_the_spans_give_names():
    record = read(spans=[SPAN | {"characters": ["Frau Dörr"]}])
    assert [(c.id, c.name) for c in record.cast] == [("frau-doerr", "Frau Dörr")]
    assert record.stretches[0].characters == ["frau-doerr"]


def test_a_users_own_cast_and_checked_stay_metadata():
    assert read(checked=True, cast=["Effi"]).meta == {"checked": True, "cast": ["Effi"]}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"cast": [EFFI, EFFI]}, 'two characters with the id "effi"'),
        ({"cast": [{"gender": "male"}]}, "has no 'name'"),
        ({"cast": [EFFI | {"gender": "w"}]}, 'unknown gender "w". Use one of female, male, group.'),
        ({"cast": [EFFI], "spans": [SPAN | {"addressees": ["geert"]}]}, "has no such id"),
        ({"checked": [{"start_char": 0, "end_char": 99}]}, "0 to 99 is not a valid range"),
    ],
)
def test_a_bad_cast_is_named(data, message):
    with pytest.raises(ValueError, match=message):
        read(**data)
