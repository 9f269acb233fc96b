import pytest

SCENE = "Otto saß am Fenster, und Berta nähte. Am Morgen war Karl abgereist, und mit ihm Anna.\n\n"
NEWS = (
    "Wir sind gestern bei gutem Wetter angekommen und haben im Gasthof am Markt zwei helle Zimmer "
    "gefunden. Morgen soll es weiter in die Berge gehen, wenn der Wagen bis dahin geflickt ist."
)


def writers(nlp, content):
    doc = nlp(SCENE + content)
    return [s._.stwr_characters[0].name for s in doc.spans["stwr"] if s.label_ == "direct"]


@pytest.mark.parametrize(
    ("lead", "close", "writer"),
    [
        ("Otto öffnete den Brief und las:", " Dein Karl.", "Karl"),
        ("Otto öffnete den Brief und las:", "\n\nDeine treue Anna", "Anna"),
        ("Otto öffnete den Brief und las:", "\n\nAnna.", "Anna"),
        ("Otto öffnete den Brief und las:", " Karl.", "Karl"),
        ("Da kam ein Brief von Anna. Otto öffnete ihn und las:", "", "Anna"),
        ("Otto erkannte Karls Handschrift. Er las:", "", "Karl"),
        ("Otto erhielt ein Billett von Karl:", "", "Karl"),
        ("Da kam ein Brief von Karl. Otto öffnete ihn und las:", " Deine Anna.", "Anna"),
    ],
)
def test_a_letter_is_its_writers_and_not_its_readers(nlp, lead, close, writer):
    assert writers(nlp, f"{lead}\n\n»{NEWS}{close}«") == [writer]


@pytest.mark.parametrize(
    ("lead", "close"),
    [
        ("Otto las Karls Brief und sagte:", ""),
        ("Otto sagte:", " Ihr bester Freund ist Karl."),
        ("Otto sagte:", " Und wer war dabei? Karl."),
    ],
)
def test_a_speech_beside_a_letter_or_a_name_stays_its_speakers(nlp, lead, close):
    assert writers(nlp, f"{lead}\n\n»{NEWS}{close}«") == ["Otto"]


def test_the_signature_counts_for_all_parts_of_a_letter(nlp):
    first = f"Otto öffnete den Brief und las:\n\n»{NEWS}«\n\n"
    assert writers(nlp, f"{first}Er lachte und las weiter:\n\n»{NEWS} Deine Anna.«") == ["Anna"] * 2
