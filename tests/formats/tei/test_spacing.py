from pathlib import Path

import pytest
from files import read_one, seeded, stretches_in, tei, written
from hypothesis import given
from hypothesis import strategies as st


def tokens(text):
    names = ((token, "w" if any(map(str.isalnum, token)) else "pc") for token in text.split())
    return "".join(f"<{name} pos='X'>{token}</{name}>" for token, name in names)


def test_words_without_spaces():
    data = (Path(__file__).parents[2] / "faults/words-without-spaces.xml").read_bytes()
    assert read_one(data, "a.xml").text == "Sie fragte, ob der Zug schon fort sei. Er nickte."


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (tokens("Er rief : » Ja , › so ‹ ! « Sie ging ."), "Er rief: »Ja, ›so‹!« Sie ging."),
        (tokens("„ Nun “ , rief er ( leise ) – und ging ."), "„Nun“, rief er (leise) – und ging."),
        (tokens('" Ja " , rief er , " so . "'), '"Ja", rief er, "so."'),
        (tokens("So geht 's , das hab ' ich"), "So geht's, das hab' ich"),
        (f"<s>{tokens('» Ja !')}</s><s>{tokens('« rief er')}</s>", "»Ja!« rief er"),
        (
            f"{tokens('Er kam')}<pb/>{tokens('an')}<note>{tokens('Im Mai')}</note>",
            "Er kam an\n\nIm Mai",
        ),
        ("<w>Er</w><choice><sic><w>kan</w></sic><corr><w>kam</w></corr></choice>", "Er kam"),
        ("<w>Er</w><w><w>Haus</w><w>tür</w></w><w>zu</w>", "Er Haustür zu"),
        ("<w>Alt</w><pc join='both'>-</pc><w>neu</w><pc join='no'>!</pc>", "Alt-neu !"),
        ("<w join='right'>Ha</w>\n<w>us</w>\n<w>zu</w>\n<pc join='left'>.</pc>", "Haus zu."),
        ("<w>So</w> <w>geht</w><w>s</w> <w>zu</w><pc>.</pc>", "So gehts zu."),
        ("<w>So</w><c> </c><w>geht</w><w>s</w><c> </c><w>zu</w>", "So gehts zu"),
        ("<s>Er kam.</s><s>Sie ging.</s>", "Er kam. Sie ging."),
        ("»<forename>Ida</forename><surname>Berg</surname>!«", "»Ida Berg!«"),
    ],
)
def test_spaces_are_those_of_print(body, text):
    assert read_one(tei(f"<p>{body}</p>"), "a.xml").text == text


@seeded
@given(st.data())
def test_our_markup_changes_no_space(data):
    first, second = tokens("» Ja , so ! «"), tokens("rief er .")
    body = f"<p><s>{first}</s><s>{second}</s></p><p><s>Er kam.</s><s>Sie ging.</s></p>"
    record = read_one(tei(body), "a.xml")
    record.stretches = data.draw(stretches_in(record.text))
    assert read_one(written([record], "tei"), "a.xml").text == record.text
