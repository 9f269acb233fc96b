import pickle
import re
import textwrap
from dataclasses import replace

import pytest
import spacy
from llm_server import describe, list_speakers, write_story
from markup import from_markup
from spacy.training import Example

import spacy_stwr
from spacy_stwr import Character, StwrError
from spacy_stwr.characters.llm.agreement import SURE
from spacy_stwr.characters.llm.book import Book
from spacy_stwr.german.words import split_words
from spacy_stwr.records import to_doc, to_record

ENGINE = {"@misc": "spacy_stwr.LanguageModel.v1", "model": "big"}
SHORT, LONG = write_story(2), write_story(24, walk=20)


def names(doc, layer="characters"):
    return [" ".join(c.name for c in s._.get(f"stwr_{layer}")) for s in doc.spans["stwr"]]


def test_the_component_takes_the_engine_as_a_setting(model_server, caplog):
    nlp = spacy.blank("de")
    nlp.add_pipe("stwr_classifier")
    nlp.add_pipe("stwr_characters", config={"engine": ENGINE})
    doc = nlp(SHORT)
    assert names(doc) == list_speakers(2)
    assert names(doc, "addressees") == ["Karl", "Anna", "Anna", "Marie", "Karl", "Karl"]
    assert {c.id: c.gender for c in doc._.stwr_cast} == {
        "karl": "male",
        "anna": "female",
        "marie": "female",
    }
    assert doc.spans["stwr"].attrs["provenance"]["characters"] == "llm:big"
    (request,) = model_server.requests
    assert (request["model"], request["response_format"]["type"]) == ("big", "json_schema")
    assert re.fullmatch(rf".* big at {model_server.url}: about [\d,]+ tokens.*", *caplog.messages)


def test_a_book_is_read_in_order_with_the_cast_and_the_answers_so_far(model_server, llm):
    assert names(llm(LONG)) == list_speakers(24)
    first, *later, last = model_server.contents
    assert later
    assert "Characters so far:\nnone" in first
    assert all('"id": "otto"' in part and re.search(r"\[by \w+ to \w+\|", part) for part in later)
    asked = re.findall(r"\[\d+\|„Es sind (\d+)", "".join([first, *later]))
    assert asked == [str(scene) for scene in range(24)]
    assert "Passage" not in last


def test_the_last_request_merges_doubles_but_never_two_of_the_users_cast(model_server, llm):
    def script(answer):
        if "same" in answer:
            return answer | {"same": [["fremder", "otto"], ["marie", "anna"], ["karl", "marie"]]}
        answer["characters"].append(describe("Fremder", names=[], descriptions=["Weg"]))
        return answer | {"stretches": answer["stretches"] | {"3": {"by": ["fremder"], "to": []}}}

    model_server.script = script
    doc = llm.make_doc(LONG)
    doc._.stwr_cast = [Character(name=name) for name in ("Anna", "Karl", "Marie", "Otto")]
    doc = llm(doc)
    assert names(doc)[:6] == ["Anna", "Karl", "Otto", "Karl", "Marie", "Marie"]
    assert sorted(c.name for c in doc._.stwr_cast) == ["Anna", "Karl", "Marie", "Otto"]


def test_a_merged_character_has_the_names_of_both(model_server, llm):
    model_server.script = lambda a: a | {"same": [["otto", "karl"]]} if "same" in a else a
    doc = llm(LONG)
    assert {c.name: c.names for c in doc._.stwr_cast}["Otto"] == ["Otto", "Karl"]
    assert "Karl" not in names(doc) + names(doc, "addressees")


def test_a_users_cast_and_attributions_bind_it(model_server, llm):
    component, doc = llm.get_pipe("stwr_characters"), llm(SHORT, disable=["stwr_characters"])
    anna, unused = Character("anna", "Anna Holt", ["Anna"]), Character(name="Die Base")
    doc._.stwr_cast = [anna, unused]
    doc.spans["stwr"][1]._.stwr_characters = [Character(name="Stimme")]
    doc.spans["stwr"][2]._.stwr_characters = [anna]
    doc.spans["stwr"][2]._.stwr_addressees = []
    component(doc)
    assert names(doc) == ["Anna Holt", "Stimme", "Anna Holt", "Karl", "Marie", "Marie"]
    assert names(doc, "addressees")[:3] == ["Karl", "Anna Holt", ""]
    assert [s._.stwr_character_score == 1 for s in doc.spans["stwr"]] == [0, 1, 1, 0, 0, 0]
    assert {replace(anna, gender="female"), unused} <= {*doc._.stwr_cast}
    (content,) = model_server.contents
    assert all(part in content for part in ("Anna Holt", "[2 by stimme|", "[by anna|„Komm"))
    first = to_record(doc)
    assert to_record(component(doc)) == first
    assert len(model_server.requests) == 1


def test_every_type_and_level_is_asked_about(model_server, llm):
    record = from_markup(
        "[direct »Otto sagt, [indirect es regne].«] [free_indirect War es spät?] "
        "[reported Sie sprachen lange.]"
    )
    record.text = record.text.replace("Sie", "[9|")
    doc = llm.get_pipe("stwr_characters")(to_doc(record, llm))
    assert all(names(doc))
    assert model_server.contents[0].endswith(
        "[1|„Otto sagt, [2 indirect|es regne].“] [3 free_indirect|War es spät?] "
        "[4 reported|(9/ sprachen lange.]"
    )


def test_the_score_is_lower_where_the_built_in_engine_disagrees(model_server, llm, nlp):
    doc = llm(story := write_story(8))
    agrees = [one == other for one, other in zip(names(doc), names(nlp(story)), strict=True)]
    assert [span._.stwr_character_score >= SURE for span in doc.spans["stwr"]] == agrees
    assert {*agrees} == {True, False}


def test_a_hyphenated_speaker_mention_never_names_someone_else(model_server, llm):
    swapped = {"1": {"by": ["karl"], "to": ["anna"]}}
    model_server.script = lambda a: a | {"stretches": a["stretches"] | swapped}
    doc = llm(SHORT.replace("Anna", "An-\nna"))
    assert not doc.spans["stwr"][0]._.stwr_speakers


def test_a_speaker_mention_never_names_someone_else(model_server, llm):
    swapped = {"1": {"by": ["karl"], "to": ["anna"]}}
    model_server.script = lambda a: a | {"stretches": a["stretches"] | swapped}
    doc = llm(SHORT)
    mentions = [[m.text for m in span._.stwr_speakers] for span in doc.spans["stwr"]]
    assert mentions[:2] == [[], ["Karl"]]


def test_an_answer_gives_only_labels_and_only_names_of_the_text(model_server, llm):
    wild = describe("Anna\x1b\n" + "x" * 500, "anna", names=["Anna", "Nie genannt"], gender="?")
    twin = describe("Marie", "karl", names=["Karl"])
    model_server.script = lambda a: (
        a | {"characters": [*a["characters"][2:], wild, twin], "text": ""}
    )
    doc = llm(SHORT)
    cast = {c.names[0]: c for c in doc._.stwr_cast}
    assert (cast["Anna"].name, cast["Anna"].names) == ("Anna " + "x" * 75, ["Anna"])
    assert sorted([cast["Karl"].name, cast["Marie"].name]) == ["Marie", "Marie (2)"]
    assert doc.text == SHORT


def test_line_wraps_change_no_request(model_server, llm):
    llm(LONG)
    count = len(model_server.requests)
    llm("\n\n".join(textwrap.fill(part, 60) for part in LONG.split("\n\n")))
    assert len(model_server.requests) == count


def test_a_text_without_stretches_is_not_sent(model_server, llm):
    assert llm("Anna ging mit Karl nach Hause.")._.stwr_cast == []
    assert not model_server.requests


@pytest.mark.parametrize(
    "unit", ["[direct »Ja.«] ", "[direct »Ja«] " + "und so " * 50, "x " * 9000]
)
def test_the_parts_cover_the_text_and_none_is_too_large(unit):
    record = from_markup("[reported " + unit * (40_000 // len(unit) + 1) + "Ende]")
    words = split_words(record.text)
    book = Book(words, record.stretches)
    parts = list(book.split())
    assert [start for start, _ in parts] + [len(words)] == [0] + [end for _, end in parts]
    assert [n for part in parts for n in book.find_open(part)] == list(range(len(record.stretches)))
    assert all(
        end - start <= 4200 and len(book.find_open((start, end))) <= 200 for start, end in parts
    )


def test_a_saved_pipeline_has_the_model_but_no_server(model_server, llm, tmp_path, monkeypatch):
    monkeypatch.setenv("SPACY_STWR_LLM_KEY", "sk-secret")
    expected = to_record(llm(SHORT))
    llm.to_disk(folder := tmp_path / "saved")
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert not re.search(rb"127\.0\.0\.1|sk-secret", stored + pickle.dumps(llm))
    monkeypatch.delenv("SPACY_STWR_LLM_URL")
    for copy in (spacy.load(folder), spacy_stwr.load(folder), pickle.loads(pickle.dumps(llm))):
        assert to_record(copy(SHORT)).stretches == expected.stretches
        with pytest.raises(StwrError, match=r"No server is set.*SPACY_STWR_LLM_URL"):
            copy(write_story(1))
    with pytest.raises(ValueError, match="url"):
        spacy.load(folder, config={"components.stwr_characters.engine.url": model_server.url})


def test_it_cannot_be_trained_or_left_out(llm):
    doc = llm.make_doc(SHORT)
    with pytest.raises(StwrError, match="frozen_components"):
        llm.get_pipe("stwr_characters").update([Example(doc, doc)])
    with pytest.raises(StwrError, match="characters=False"):
        spacy_stwr.load(llm="big", characters=False)


def test_a_turns_label_binds_it(model_server, llm):
    doc = llm(
        "\n\n".join(f"{name}: Wo warst du so lange?" for name in ["OTTO", "MARIE", "KARL"] * 2)
    )
    assert names(doc) == ["OTTO", "MARIE", "KARL"] * 2
    assert "[1 by otto|Wo warst" in model_server.contents[0]


def test_a_description_has_the_form_that_the_text_uses(model_server, llm):
    nouns = ["Alter", "junger Mann", "Kleines", "Pfeifer", "Fremder"]
    karl = describe("Karl", descriptions=nouns)
    model_server.script = lambda a: a | {"characters": [*a["characters"], karl]}
    doc = llm(f"Der Alte, der junge Mann, das Kleine und der Pfeifer mit der Pfeife.\n\n{SHORT}")
    assert doc._.stwr_cast[0].descriptions == ["Alte", "junge Mann", "Kleine", "Pfeifer"]


def test_a_new_id_for_a_given_character_is_that_character(model_server, llm):
    doc = llm.make_doc(SHORT)
    doc._.stwr_cast = [
        Character("P1", "Anna Reber", ["Anna"]),
        Character("P2", "Karl"),
        Character("P3", "Herr Marie", ["Marie"], gender="male"),
    ]
    doc = llm(doc)
    assert names(doc) == ["Anna Reber", "Karl", "Karl", "Karl", "Marie", "Marie"]
    assert {c.id for c in doc._.stwr_cast} == {"P1", "P2", "P3", "marie"}
