from dataclasses import replace
from pathlib import Path

import pytest
from commands import write
from talks import cells, store, talk


@pytest.fixture
def texts(cli):
    return store("a.jsonl", talk("a", medium="print"), talk("b", medium="print"))


def test_an_interrupted_utterance_has_one_cue(cli):
    assert cli("cues", store("a.jsonl", talk())).out.splitlines() == [
        "\ufeffdocument,lemma,type,medium,count,per_10000_words,share",
        "inn,ausrufen,direct,speech,1,357.14,0.2",
        "inn,erwidern,direct,speech,1,357.14,0.2",
        "inn,fragen,indirect,speech,1,357.14,0.2",
        "inn,rufen,direct,speech,1,357.14,0.2",
        "inn,sagen,direct,speech,1,357.14,0.2",
    ]


def test_groups_add_up_their_cues_and_words(cli, texts):
    out = cli("cues", texts, "--group", "medium", "--level", "2").out
    assert cells(out, "meta_medium", "lemma", "medium", "count", "per_10000_words") == [
        ("print", "rufen", "speech", "2", "357.14")
    ]
    assert cli("cues", texts, "--total", "--type", "indirect").out.endswith(
        "share\r\nfragen,indirect,speech,2,357.14,1.0\r\n"
    )


def test_each_character_has_cues_of_their_own(cli, texts):
    out = cli("cues", texts, "--group", "character", "--type", "direct").out
    assert cells(out, "character", "lemma", "count", "share") == [
        ("Anna Berg", "ausrufen", "2", "0.5"),
        ("Anna Berg", "sagen", "2", "0.5"),
        ("Paul", "rufen", "2", "1.0"),
        ("Wirt", "erwidern", "2", "1.0"),
    ]


def test_gender_is_the_characters_unless_the_table_has_one(cli, texts):
    write(Path("m.csv"), "id,gender\na,F\nb,F")
    for table, genders in ([], {"female", "male"}), (["--metadata", "m.csv"], {"F"}):
        out = cli("cues", texts, "--group", "gender", *table).out
        assert {gender for (gender,) in cells(out, "gender")} == genders


def test_an_annotation_without_cues_gets_a_warning(cli):
    _, _, (warning,) = cli("cues", store("a.jsonl", replace(talk(), annotated=("direct",))))
    assert warning.startswith("warning: inn: its annotation has no cues")
