from dataclasses import replace

import pytest
from talks import ANNA, talk

from spacy_stwr.analysis.casting import find_matched_rows, recast, without_results
from spacy_stwr.formats.tables.cast_file import read_cast_file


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
    new = recast(record, file("id,name\nx,Gastwirt\nwirt,Gastwirt\nberg,Anna Berg"))
    assert [s.characters for s in new.stretches] == [[], ["berg"], ["x"], ["paul"], [], []]
    assert not any(s.addressees for s in new.stretches)
    assert [c.name for c in new.cast] == ["Gastwirt", "Anna Berg", "Paul"]


def test_a_file_without_rows_for_a_document_leaves_it_alone(file):
    assert recast(talk(), file("document,name\nanderes,Lene")) == talk()


def test_annotating_anew_keeps_only_a_cast_that_is_the_users():
    record = talk()
    assert without_results(record).cast is None
    assert without_results(replace(record, stretches=None)).cast == record.cast
    assert without_results(replace(record, source={"persons": ["anna"]})).cast == [ANNA]
    record.stretches[0].manual = ("characters",)
    assert without_results(record).cast == record.cast


def test_a_row_matches_by_a_stretch_or_by_whole_words_in_any_spelling(file):
    record = replace(talk(), text="Der Wirth und Paula sahen die Thür.", cast=[ANNA])
    rows = file("name,descriptions\nAnna Berg,\nGastgeber,Wirt\nPaul,\nGastgeber,Krüger")
    assert find_matched_rows(record, rows) == {2, 3}
