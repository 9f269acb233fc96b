import pytest

TOWN = "Gestern bin ich in der Stadt angekommen. »Haben Sie ein Zimmer?« fragte ich den Wirt."
FIELD = "Heute war ich auf dem Feld, und die Sonne brannte. »Es wird regnen«, sagte ich zum Knecht."


def list_speakers(nlp, *paragraphs):
    doc = nlp("\n\n".join(paragraphs))
    return [s._.stwr_characters[0].name for s in doc.spans["stwr"] if s.text.startswith("»")]


@pytest.mark.parametrize(
    "paragraphs",
    [
        ["Anna an Karl", TOWN, "Karl an Anna.", FIELD],
        ["Erster Brief. Anna an ihren Bruder", TOWN, "Karl an Anna", "Liebe Anna!", FIELD],
        ["Lieber Karl!", TOWN, "Deine Anna", f"Liebe Anna,\n{FIELD}", "Dein\nKarl"],
        ["An Karl", TOWN, "Anna.", "An Anna", FIELD, "Viele Grüße\nKarl"],
        ["Berlin, den 3. Mai", TOWN, "Deine Anna", "Bonn, den 9. Mai", FIELD, "Dein Karl"],
    ],
)
def test_the_ich_of_each_letter_is_its_writer(nlp, paragraphs):
    assert list_speakers(nlp, *paragraphs) == ["Anna", "Karl"]


def test_a_correspondent_need_not_be_named_anywhere_else(nlp):
    letters = ["Werther an Wilhelm", TOWN, "Wilhelm an Werther", FIELD]
    letters += ["Derselbe an denselben", FIELD]
    assert list_speakers(nlp, *letters) == ["Werther", "Wilhelm", "Wilhelm"]


def test_an_unsigned_letter_is_by_whoever_writes_the_others_to_that_person(nlp):
    letters = ["An Karl", TOWN, "Deine Anna", "An Anna", FIELD, "Dein Karl", "An Karl", TOWN]
    assert list_speakers(nlp, *letters) == ["Anna", "Karl", "Anna"]


def test_the_narrator_around_a_letter_stays_the_narrator(nlp):
    paragraphs = [FIELD, "Lieber Karl!", TOWN, "Deine Anna", FIELD]
    assert list_speakers(nlp, *paragraphs) == ["Erzähler", "Anna", "Erzähler"]


def test_what_the_engine_takes_for_direct_in_a_letter_is_the_writers(nlp):
    worry = "Wie geht es Dir? Ich habe so lange nichts von Dir gehört. Schreib mir bald!"
    doc = nlp(f"Lieber Karl!\n\n{worry}\n\nDeine Anna\n\nLiebe Anna!\n\n{worry}\n\nDein Karl")
    second = doc.text.index("Liebe Anna!")
    found = {(s.start_char >= second, s._.stwr_characters[0].name) for s in doc.spans["stwr"]}
    assert found == {(False, "Anna"), (True, "Karl")}
