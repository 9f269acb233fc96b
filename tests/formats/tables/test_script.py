import re

import pytest
from files import records, seeded, sheet_rows, written
from hypothesis import given
from markup import from_markup
from talks import cells, talk

from spacy_stwr.formats import write_records
from spacy_stwr.formats.tables.script import script_rows


def parts(marked):
    rows = script_rows(from_markup(marked))
    return " | ".join((row["character"] or "") + row["text"] for row in rows)


def test_each_passage_has_its_reader():
    assert cells(
        written([talk()], "script").decode(), "section", "character", "gender", "text"
    ) == [
        ("Eins", "Anna Berg", "female", "»Guten Tag«,"),
        ("Eins", "", "", "sagte Anna Berg zum Wirt,"),
        ("Eins", "Anna Berg", "female", "»ist noch ein Zimmer frei?«"),
        ("Eins", "Wirt", "male", "»Paul rief: ›Nein!‹«"),
        ("Eins", "", "", "erwiderte der Wirt."),
        ("chapter 2", "", "", "Anna fragte, ob das wahr sei."),
        ("chapter 2", "Anna Berg", "female", "»Schade«,"),
        ("chapter 2", "", "", "rief Anna aus."),
    ]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[direct »Nein«] , sagte er.", "?»Nein« , | sagte er."),
        ("[direct »Nein«] –, sagte er.", "?»Nein« –, | sagte er."),
        ("[direct »Nein«],sagte er.", "?»Nein«, | sagte er."),
        ("Er sagte: [direct »Nein«]. Dann ging er.", "Er sagte: | ?»Nein«. | Dann ging er."),
        ("[direct »Ja.«] – [direct »Nein.«]", "?»Ja.« – | ?»Nein.«"),
        ("[direct »Ja«], [direct »Nein«].", "?»Ja«, | ?»Nein«."),
        ("Es klang.\n\n– [direct Nein], sagte er.", "Es klang. | ?– Nein, | sagte er."),
        ("Er rief: »[direct Nein!]« und ging.", "Er rief: | ?»Nein!« | und ging."),
        ("Er schwieg ([direct »Nein«]), und ging.", "Er schwieg | ?(»Nein«), | und ging."),
        ("[direct »Ja.«] ... und dann ging er.", "?»Ja.« | ... und dann ging er."),
        ("Er rief[direct , nein].", "Er rief, | ?nein."),
        ("[direct »Ja.«]\n\n* * *\n\nEs tagte.", "?»Ja.« | * * * | Es tagte."),
        ("[direct »Eins.\n\n»Zwei.«]", "?»Eins. »Zwei.«"),
        ("Er sagte, [indirect es sei [direct »gut«]].", "Er sagte, es sei »gut«."),
    ],
)
def test_marks_stay_with_their_words(marked, expected):
    assert parts(marked) == expected


@seeded
@given(records())
def test_the_rows_hold_the_whole_text_in_order(record):
    passages = [record.text[row["start_char"] : row["end_char"]] for row in script_rows(record)]
    assert "".join("".join(passages).split()) == "".join(record.text.split())
    assert all(passage and passage == passage.strip() for passage in passages)
    assert not any(passage.startswith(",") for passage in passages[1:])


def test_a_speech_too_long_for_a_cell_goes_on_after_a_sentence(tmp_path):
    record = from_markup("[direct " + "Das ist lang, und es geht weiter. " * 2000 + "Ende.]")
    write_records([record], path := tmp_path / "script.xlsx", format="script")
    rows = sheet_rows(path.read_bytes())
    assert " ".join(row["text"] for row in rows) == record.text
    assert all(row["character"] == "?" and re.fullmatch(r"Das.*\.", row["text"]) for row in rows)
