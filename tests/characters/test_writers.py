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
    direct = [span for span in doc.spans["stwr"] if span.label_ == "direct"]
    found = {(span.start_char >= second, span._.stwr_characters[0].name) for span in direct}
    assert found == {(False, "Anna"), (True, "Karl")}


@pytest.mark.parametrize(
    "close",
    [
        "\n\nViele Grüße, {}",
        "\n\nLiebe Grüße,\n{}",
        "\n\nMit herzlichem Gruß aus Bonn, {}",
        "\nAlles Liebe, {}",
        "\n\nLG {}",
    ],
)
def test_a_greeting_may_stand_before_the_signature(nlp, close):
    letters = ["Liebe Maria,", TOWN + close.format("Thomas")]
    letters += ["Lieber Thomas,", FIELD + close.format("Maria")]
    assert list_speakers(nlp, *letters) == ["Thomas", "Maria"]


@pytest.mark.parametrize("last", ["Ich danke Dir für die Grüße, Karl.", "Alles Gute, Karl."])
def test_the_reader_who_is_called_at_the_end_does_not_sign(nlp, last):
    assert list_speakers(nlp, "Lieber Karl!", TOWN, last, "Deine Anna") == ["Anna"]


@pytest.mark.parametrize("mark", ["\n\nPS: ", "\nP. S. ", "\n\nNachschrift.\n\n"])
def test_a_postscript_belongs_to_its_letter(nlp, mark):
    paragraphs = ["Lieber Karl!", TOWN, f"Deine Anna{mark}{FIELD}", f"PPS: {TOWN}", FIELD]
    assert list_speakers(nlp, FIELD, *paragraphs) == ["Erzähler", *["Anna"] * 3, "Erzähler"]


def test_in_a_letters_frames_ich_is_the_writer_and_er_or_sie_is_not(nlp):
    aunt = "Ich war bei der Tante. »Du siehst blaß aus«, sagte sie. »Nein«, antwortete ich."
    doctor = "Der Doktor kam heute. »Sie müssen reisen«, sagte er. »Ich habe kein Geld«, sagte ich."
    letters = ["Anna an Karl", "Lieber Karl!", aunt, "Deine Anna"]
    letters += ["Karl an Anna", "Liebe Anna!", doctor, "Dein Karl"]
    assert list_speakers(nlp, *letters) == ["Tante", "Anna", "Doktor", "Karl"]


def test_a_narrator_who_takes_over_may_call_the_writer_sie(nlp):
    after = "Anna legte die Feder hin. »Das muß genügen«, sagte sie."
    paragraphs = ["Anna an Karl", TOWN, after, "Karl an Anna", FIELD]
    assert list_speakers(nlp, *paragraphs) == ["Anna", "Anna", "Karl"]
