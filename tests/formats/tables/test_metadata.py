import pytest

from spacy_stwr.errors import InputError
from spacy_stwr.formats.tables.metadata import Metadata


@pytest.fixture
def metadata(tmp_path):
    def read(text):
        (path := tmp_path / "m.csv").write_bytes(text.encode("cp1252"))
        return Metadata(path)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "id,year\nMühle,1852",
        "Romane;\r\n;\r\nSigle;Year\r\nmühle ;1852\r\n;\r\n",
        "corpus-id\tfilename\tyear\nELTeC\tlevel1/Mühle.xml\t1852\n",
        "id,Datei,year\n1,C:\\Texte\\Mühle.txt,1852",
    ],
)
def test_the_column_of_ids_may_have_any_name_and_give_files(metadata, text):
    table, meta = metadata(text), {"year": "1963"}
    assert table.join("Mu\u0308hle", meta)
    assert (meta["year"], table.list_unused()) == ("1852", [])


def test_an_empty_cell_leaves_what_the_document_knows(metadata):
    metadata("id,year,genre\na,,NA").join("a", meta := {"year": "1850"})
    assert (meta["year"], meta["genre"]) == ("1850", "")


def test_all_documents_are_found_by_one_column(metadata):
    table = metadata("id,sequel\na,b\nc,d")
    assert [table.join(id, {}) for id in "ab"] == [True, False]
    assert table.list_unused() == ["c"]


def test_two_rows_for_one_document_must_agree(metadata):
    assert metadata("id,year\na,1850\na,1850").join("a", {})
    with pytest.raises(InputError, match="line 3: 'a' already has a row, on line 2"):
        metadata("id,year\na,1850\na,1851").join("a", {})
