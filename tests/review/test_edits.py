from dataclasses import replace

import pytest
from markup import to_markup
from reviewing import dialogue, edit, start_session

from spacy_stwr.corrections.comparing import find_losses
from spacy_stwr.corrections.manual import has_corrections
from spacy_stwr.review.checking import find_uncertain
from spacy_stwr.review.edits import EditError

TEXT = dialogue().text


@pytest.fixture
def session(tmp_path):
    return start_session(tmp_path / "gold.jsonl")


def over(words):
    return {"start": TEXT.index(words), "end": TEXT.index(words) + len(words)}


def speakers(record):
    return " ".join("+".join(stretch.characters) for stretch in record.stretches)


def test_a_selection_grows_to_whole_words(session):
    record = edit(session, "add", type="indirect", **over("b der Zug schon fort se"))
    assert "fragte,\r\n[indirect ob der Zug schon fort sei]." in to_markup(record)
    assert record.stretches[3].manual == ("span",)


def test_edges_move_and_leave_no_frame_inside(session):
    record = edit(session, "nudge", index=0, end=1)
    assert "[direct »Bleib doch!« rief] Botho" in to_markup(record)
    assert (record.stretches[0].cues, record.stretches[0].speakers) == ([], [(25, 30)])
    assert "»[direct Bleib doch]!" in to_markup(
        edit(session, "edges", index=0, **over("Bleib doch"))
    )


def test_type_medium_and_deletion(session):
    edit(session, "type", index=1, type="free_indirect")
    edit(session, "medium", index=1, medium="thought")
    changed, *rest = edit(session, "delete", index=0).stretches
    assert (changed.type, changed.medium, len(rest)) == ("free_indirect", "thought", 4)
    assert changed.manual == ("span", "medium")


@pytest.mark.parametrize(
    ("kind", "values", "cause"),
    [
        ("add", {"type": "reported", **over("doch!« rief")}, "would partly overlap .* “»Bleib"),
        ("add", {"type": "direct", **over("»Nein.«")}, "already"),
        ("add", {"type": "direct", **over("\n\n")}, "at least one word"),
        ("nudge", {"index": 0, "start": -2}, "at least one word"),
        ("delete", {"index": 6}, "no stretch 7"),
        ("people", {"index": 0, "layer": "characters", "ids": ["effi"]}, "no character"),
        ("rename", {"id": "botho", "name": " lene "}, "merge the two"),
        ("rename", {"id": "botho", "name": " "}, "1 to 200"),
        ("add_character", {"name": "a\0"}, "control"),
        ("merge", {"id": "lene", "into": "lene"}, "two different"),
        ("name", {"id": "lene", "name": "Baron", "to": "botho"}, "not called"),
        ("split", {"id": "lene", "start": 0, "name": "lene"}, "a different name"),
        ("split", {"id": "doerr", "start": 0, "name": "Suse"}, "does not speak"),
        ("delete_character", {"id": "effi"}, "no character"),
        ("check", {"start": 0, "end": 10**6}, "not a passage"),
        ("undo", {}, "nothing to undo"),
    ],
)
def test_an_impossible_edit_is_refused_and_changes_nothing(session, kind, values, cause):
    before = session.file.path.read_bytes()
    with pytest.raises(EditError, match=cause):
        edit(session, kind, **values)
    assert (session.file.path.read_bytes(), session.drafts[0].revision) == (before, 0)


def test_a_new_name_joins_the_cast_once(session):
    edit(session, "people", index=0, layer="characters", name="der  Kutscher")
    record = edit(session, "people", index=2, layer="addressees", name="Der Kutscher")
    assert [c.name for c in record.cast[3:]] == ["der Kutscher"]
    assert record.stretches[2].addressees == ["der-kutscher"]


def test_the_addressees_of_gold_stay_given_when_its_character_is_set(tmp_path):
    record = dialogue()
    record.stretches[0].character_score = None
    session = start_session(tmp_path / "gold.jsonl", record)
    record = edit(session, "people", index=0, layer="characters", ids=["doerr"])
    assert record.stretches[0].is_given("addressees")


def test_a_corrected_turn_is_undone_and_redone_with_its_edit(session):
    before = session.file.path.read_bytes()
    after = edit(session, "people", index=0, layer="characters", ids=["doerr"])
    assert speakers(after).startswith("doerr lene botho")
    edit(session, "undo")
    assert session.file.path.read_bytes() == before
    assert edit(session, "redo") == after
    edit(session, "undo")
    edit(session, "delete", index=0)
    assert not session.drafts[0].later


def test_nothing_is_updated_in_a_checked_passage(tmp_path):
    record = replace(dialogue(), checked=[tuple(over("»Nein.«").values())])
    session = start_session(tmp_path / "gold.jsonl", record)
    assert speakers(edit(session, "confirm", index=0)) == speakers(record)


def test_merging_keeps_every_name_and_speech(session):
    edit(session, "rename", id="doerr", name="Suselchen")
    record = edit(session, "merge", id="botho", into="lene")
    assert [(c.id, c.name) for c in record.cast] == [("lene", "Lene"), ("doerr", "Suselchen")]
    assert record.cast[0].names == ["Lene", "Botho", "Baron"]
    assert {(*s.characters, *s.addressees) for s in record.stretches} == {("lene",)}


def test_a_split_holds_against_the_model(session):
    record = edit(session, "split", id="lene", start=TEXT.index("Zwei"), name="Käthe")
    assert [s.addressees for s in record.stretches] == [["lene"]] * 3 + [["kaethe"]] * 3
    assert [s.manual for s in record.stretches] == [()] * 3 + [("addressees",)] * 3
    assert record.cast[-1].gender == "female"
    edit(session, "split", id="botho", start=TEXT.index("»Nein"), name="Frau Dörr")
    assert speakers(edit(session, "confirm", index=0)) == "botho" + " doerr" * 5


def test_the_speeches_of_a_deleted_entry_are_the_least_certain(session):
    for index in (0, 5):
        edit(session, "people", index=index, layer="characters", ids=["doerr"])
    edit(session, "check", **over("»Bleib doch!«"))
    record = edit(session, "delete_character", id="doerr")
    assert [c.id for c in record.cast] == ["botho", "lene"]
    assert [(s.characters, s.is_given("characters")) for s in record.stretches[::5]] == [
        ([], True),
        ([], False),
    ]
    assert find_uncertain(*session.drafts[0].version[:2])["characters"][0] == 5


def test_a_deleted_entry_counts_as_a_persons_work(session):
    record = edit(session, "delete_character", id="doerr")
    assert has_corrections(record)
    assert list(find_losses(record, dialogue())) == ["the deletion of the character 'Frau Dörr'"]
    assert not has_corrections(edit(session, "undo"))


@pytest.mark.parametrize(
    ("layer", "ids", "people"),
    [
        ("characters", ["lene"], (["lene"], ["botho"])),
        ("characters", ["botho", "lene"], (["botho", "lene"], [])),
        ("addressees", ["botho"], (["lene"], ["botho"])),
        ("addressees", ["doerr"], (["botho"], ["doerr"])),
    ],
)
def test_someone_who_changes_sides_swaps_places(session, layer, ids, people):
    stretch = edit(session, "people", index=0, layer=layer, ids=ids).stretches[0]
    assert (stretch.characters, stretch.addressees) == people


def test_a_name_moves_to_another_character_or_to_a_new_one(session):
    edit(session, "name", id="lene", name="Mädchen", to="doerr")
    botho, lene, doerr, baron = edit(session, "name", id="botho", name="Baron").cast
    assert (lene.descriptions, doerr.descriptions) == ([], ["Mädchen"])
    assert (botho.names, baron.names) == (["Botho"], ["Baron"])


def test_checking_confirms_and_passages_join_and_part(session):
    assert session.records[0].checked == []
    first, second = ({"start": s.start_char, "end": s.end_char} for s in dialogue().sections)
    record = edit(session, "check", **first)
    assert [len(stretch.manual) for stretch in record.stretches] == [4, 4, 4, 0, 0, 0]
    assert edit(session, "check", **second).checked == [(0, len(TEXT))]
    start, end = over("»Nein.«").values()
    record = edit(session, "check", start=start, end=end, checked=False)
    assert record.checked == [(0, start), (end, len(TEXT))]


def test_the_least_sure_come_first_until_someone_has_looked(session):
    (draft,) = session.drafts
    assert find_uncertain(*draft.version[:2]) == {
        "characters": [1, 3, 2, 5, 0, 4],
        "span": [0, 5, 2, 3, 1, 4],
    }
    edit(session, "confirm", index=1)
    edit(session, "people", index=3, layer="characters", ids=[])
    assert find_uncertain(*draft.version[:2]) == {
        "characters": [2, 5, 0, 4],
        "span": [0, 5, 2, 3, 4],
    }
