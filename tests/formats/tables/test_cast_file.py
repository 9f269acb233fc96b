import pytest

from spacy_stwr.cast import Character
from spacy_stwr.errors import InputError, StwrWarning
from spacy_stwr.formats.tables.cast_file import read_cast_file
from spacy_stwr.schema import Record


@pytest.fixture
def cast_of(tmp_path):
    def read(text, encoding="utf-8", document="buch"):
        (path := tmp_path / "cast.csv").write_bytes(text.encode(encoding))
        return [c for c, _ in read_cast_file(path).characters(Record(document, ""))]

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "name,names,gender\nFrau Dörr,Dörr | Susel,female\n",
        'sep=;\r\nFiguren;;\r\n;;\r\n NAME ;Names;Gender;\r\n\r\nFrau  Dörr ;"Dörr, Susel";W;\r\n',
        "gender\twords\tname\tnames\nweiblich\t12\tFrau Dörr\tDörr|Susel|\n\t12\t\t\n",
    ],
)
def test_a_cast_is_read_as_people_save_it(cast_of, text, encoding):
    assert cast_of(text, encoding) == [
        Character("frau-doerr", "Frau Dörr", ["Dörr", "Susel"], gender="female")
    ]


def test_only_the_name_is_needed(cast_of):
    names = [character.name for character in cast_of("Name\nBriest, Luise\n'=Effi\n")]
    assert names == ["Briest, Luise", "=Effi"]


def test_a_column_that_may_be_misnamed_gets_a_warning(cast_of):
    with pytest.warns(StwrWarning, match="the column 'Geschlecht' is ignored"):
        assert cast_of("Name;Geschlecht\nEffi;w") == [Character("effi", "Effi")]


def test_rows_with_one_name_are_one_character(cast_of):
    rows = "id,name,names,gender\ngeert,Innstetten,Geert,\nbaron,innstetten,Baron | ich,male"
    assert cast_of(rows) == [Character("geert", "Innstetten", ["Geert", "Baron"], [], "male", True)]
    with pytest.warns(StwrWarning, match="line 2: the rows for 'Dörr' differ in gender"):
        assert cast_of("name,gender\nDörr,m\nDörr,f")[0].gender == "male"


def test_an_id_that_is_missing_taken_or_unfit_is_made(cast_of):
    cast = cast_of("id,name\n,Effi\neffi,Luise\neffi,Hulda\n1 x,Bertha")
    assert [character.id for character in cast] == ["effi-2", "effi", "hulda", "bertha"]


def test_rows_are_for_their_document_or_for_all(cast_of):
    rows = "document,name\nBuch,Effi\nanderes,Lene\n,Kutscher"
    assert [character.name for character in cast_of(rows)] == ["Effi", "Kutscher"]
    assert [character.name for character in cast_of(rows, document="x")] == ["Kutscher"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "Figur;Geschlecht\nEffi;w",
            "needs a column 'name'. The columns are 'Figur', 'Geschlecht'",
        ),
        ("name,gender\nEffi,femal", "line 2: the gender is 'femal'"),
        ("name,names\n,Effi", "line 2: this character has no name"),
        ("name,Name\na,b", "line 1: two columns are named 'name'"),
        ("PK\x03\x04\0\0", "Save it as CSV"),
        ("\n", "the table is empty"),
    ],
)
def test_an_unclear_cast_is_refused(cast_of, text, message):
    with pytest.raises(InputError, match=f"cast.csv.*{message}"):
        cast_of(text)
