import pytest

from spacy_stwr import Character


def roles(doc):
    spans = [span for span in doc.spans["stwr"] if span._.stwr_level == 1]
    return [
        tuple(" ".join(c.name for c in own) for own in (s._.stwr_characters, s._.stwr_addressees))
        for s in spans
    ]


@pytest.mark.parametrize(
    ("sentence", "speaker", "addressee"),
    [
        ("»Komm herein«, sagte Anna.", "Anna", ""),
        ("»Komm herein, Karl«, sagte Anna.", "Anna", "Karl"),
        ("»Komm herein«, sagte Anna zu Karl.", "Anna", "Karl"),
        ("»Komm herein«, sagte der Kutscher.", "Kutscher", ""),
        ("»Komm herein«, sagte ich.", "Erzähler", ""),
        ("Anna sah Berta an, und dann sagte sie: »Komm herein.«", "Anna", ""),
        ("Karl stand an der Tür, und dann sagte sie: »Komm herein.«", "", ""),
        ("Als Helene das Fenster schloß, fragte er: »Friert dich?«", "", ""),
        ("Als Helene wieder zu sich kam, fragte sie: »Wo bin ich?«", "Helene", ""),
        ("»Anna kommt gleich«, sagte sie.", "", ""),
        ("»Komm herein, Karl!«", "", ""),
        ("Der Sprecher des Amtes, Karl Wessel, sagte: »Wir prüfen das.«", "Karl Wessel", ""),
        ("»Wir prüfen das«, sagte Karl Roth.", "Karl Roth", ""),
    ],
)
def test_a_lone_sentence_has_only_the_speaker_that_it_shows(nlp, sentence, speaker, addressee):
    doc = nlp(sentence)
    assert roles(doc) == [(speaker, addressee)]
    assert {character.name for character in doc._.stwr_cast} == {speaker, addressee} - {""}


def test_a_users_choice_stays(nlp):
    doc = nlp("»Komm herein, Karl!«")
    doc.spans["stwr"][0]._.stwr_characters = [Character(name="Anna")]
    assert roles(nlp.get_pipe("stwr_characters")(doc)) == [("Anna", "Karl")]
