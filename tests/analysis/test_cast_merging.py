from dataclasses import replace

import pytest
from talks import ANNA, talk

from spacy_stwr.analysis.cast_merging import apply_cast_file, find_matched_rows
from spacy_stwr.corrections.manual import without_results
from spacy_stwr.formats.tables.cast_file import read_cast_file
from spacy_stwr.schema import Record


@pytest.fixture
def file(tmp_path):
    def read(text):
        (path := tmp_path / "cast.csv").write_text(text, "utf-8")
        return read_cast_file(path)

    return read


def test_a_new_cast_keeps_what_a_person_attributed_and_drops_the_models(file):
    record = talk()
    for stretch in record.stretches[1:4]:
        stretch.manual = ("characters",)
    new = apply_cast_file(record, file("id,name\nx,Gastwirt\nwirt,Gastwirt\nberg,Anna Berg"))
    assert [s.characters for s in new.stretches] == [[], ["berg"], ["x"], ["paul"], [], []]
    assert not any(s.addressees for s in new.stretches)
    assert [c.name for c in new.cast] == ["Gastwirt", "Anna Berg", "Paul"]


def test_a_file_without_rows_for_a_document_leaves_it_alone(file):
    assert apply_cast_file(talk(), file("document,name\nanderes,Lene")) == talk()


def test_annotating_anew_keeps_only_a_cast_that_is_the_users():
    record = talk()
    assert without_results(record).cast is None
    assert without_results(replace(record, stretches=None)).cast == record.cast
    edited = [replace(ANNA, manual=True), *record.cast[1:]]
    assert without_results(replace(record, cast=edited)).cast == [ANNA]
    record.stretches[0].manual = ("characters",)
    assert without_results(record).cast == record.cast


@pytest.mark.parametrize("table", ["name,names\nAnna Holm,Anna Berg", "id,name\nanna,Anna Holm"])
def test_a_row_renames_whom_it_names_and_leaves_the_rest_of_a_review(file, table):
    record = replace(talk(), checked=[])
    record.stretches[0].manual = ("characters",)
    new = apply_cast_file(record, file(table))
    assert new.cast[1:] == record.cast[1:]
    assert (new.cast[0].name, {*new.cast[0].names}) == ("Anna Holm", {*ANNA.names})
    assert new.stretches[0].characters == [new.cast[0].id] == ["anna"]


def test_a_short_text_gets_only_its_own_rows_of_a_long_list(file):
    rows = file("\n".join(["name", *(f"Anna Nr{letter}x" for letter in "abcdefghijkl"), "Paul"]))
    short = Record("a", "»Ja«, sagte Anna Nrcx zu Pauls Freund.")
    assert [c.name for c in apply_cast_file(short, rows).cast] == ["Anna Nrcx", "Paul"]
    assert len(apply_cast_file(Record("a", short.text * 100), rows).cast) == 13


def test_a_row_matches_by_a_stretch_or_by_whole_words_in_any_spelling(file):
    record = replace(talk(), text="Der Wirth und Paula sahen die Thür.", cast=[ANNA])
    rows = file("name,descriptions\nAnna Berg,\nGastgeber,Wirt\nPaul,\nGastgeber,Krüger")
    assert find_matched_rows(record, rows) == {2, 3}
