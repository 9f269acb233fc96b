import pytest

from spacy_stwr.analysis.surnames import Surnames
from spacy_stwr.cast import Character


def person(name, gender=None, *names):
    return Character(name=name, names=[name, *names], gender=gender)


def complete(character, *others, beside=(), silent=()):
    cast = [character, *beside]
    return Surnames([*cast, *others], silent).complete(character, cast)


@pytest.mark.parametrize(
    ("surname", "others", "expected"),
    [
        ("Wendt", ["Johanna Wendt", "Johanna Wendt", "Paul Berg"], "Johanna Wendt"),
        ("Fischer", ["Joschka Fischer"], "Joschka Fischer"),
        ("von der Leyen", ["Ursula von der Leyen"], "Ursula von der Leyen"),
        ("Maizière", ["Thomas de Maizière"], "Thomas de Maizière"),
        ("Wendt", ["Ministerin Johanna Wendt", "Johanna Wendt", "Frau Wendt"], "Johanna Wendt"),
        ("Wendt", ["Johanna Wendt", "Paul Wendt"], "Wendt"),
        ("Wendt", ["Frau Wendt"], "Wendt"),
        ("Wendt", ["Johanna Berg-Wendt"], "Wendt"),
        ("Johanna", ["Johanna Wendt"], "Johanna"),
        ("Paul Wendt", ["Karl Paul Wendt"], "Paul Wendt"),
        ("Zeitung", ["Osnabrücker Zeitung"], "Zeitung"),
        ("ADAC", ["Paul Wendt vom ADAC"], "ADAC"),
        ("Wendt", ["Kanzlerkandidatin Johanna Wendt", "Johanna Wendt"], "Johanna Wendt"),
        ("Wendt", ["Karl Paul Wendt", "Paul Wendt"], "Wendt"),
        ("Bank", ["Deutsche Bank"], "Bank"),
        ("Mutter", ["Johannas Mutter"], "Mutter"),
    ],
)
def test_a_surname_joins_the_one_full_name(surname, others, expected):
    assert complete(person(surname), *map(person, others)) == expected


def test_it_does_not_join_someone_else():
    paul = person("Paul Wendt", "male")
    assert complete(person("Wendt", "male"), paul) == "Paul Wendt"
    assert complete(person("Wendt", "female"), paul) == "Wendt"
    assert complete(person("Wendt"), paul, silent=[person("Karl Wendt")]) == "Wendt"
    assert complete(person("Wendt"), beside=[paul]) == "Wendt"
    assert complete(person("Wendt", None, "Karl Wendt"), paul) == "Wendt"
    assert complete(Character(name="Wirt", descriptions=["Wirt"]), person("Paul Wirt")) == "Wirt"


def test_its_own_document_settles_which_of_two_it_is():
    others = person("Paul Wendt"), person("Karl Wendt")
    assert complete(person("Wendt", None, "Karl Wendt"), *others) == "Karl Wendt"


@pytest.mark.parametrize(
    ("name", "others", "expected"),
    [
        ("Dr. Paul Wendt", ["Paul Wendt", "Karl Wendt"], "Paul Wendt"),
        ("Vizepräsidentin Johanna Wendt", ["Prof. Dr. Johanna Wendt"], "Prof. Dr. Johanna Wendt"),
        ("Abgeordnete Johanna von Wendt", ["Johanna von Wendt"], "Johanna von Wendt"),
        ("Frau Wendt", ["Johanna Wendt"], "Johanna Wendt"),
        ("Dr. Wendt", ["Paul Wendt"], "Paul Wendt"),
        ("Dr. Wendt", ["Paul Wendt", "Karl Wendt"], "Dr. Wendt"),
        ("Dr. Paul Wendt", ["Karl Wendt"], "Dr. Paul Wendt"),
        ("Tjark Paul Wendt", ["Paul Wendt"], "Tjark Paul Wendt"),
        ("Friedemann Wendt", ["Paul Wendt"], "Friedemann Wendt"),
        ("Frau Wendt", ["Paul Wendt"], "Frau Wendt"),
        ("Frau Wendt", ["Tjark Wendt"], "Frau Wendt"),
        ("Frau Wendt", ["Wendt", "Herr Wendt"], "Frau Wendt"),
        ("Frau Paul Wendt", ["Paul Wendt"], "Frau Paul Wendt"),
    ],
)
def test_titles_do_not_keep_one_persons_names_apart(name, others, expected):
    assert complete(person(name), *map(person, others)) == expected


def test_two_women_of_one_document_do_not_become_one():
    wife, johanna = person("Frau Wendt"), person("Johanna Wendt")
    assert complete(wife, johanna, beside=[person("Herr Wendt")]) == "Johanna Wendt"
    assert complete(wife, johanna, beside=[person("Fräulein Wendt")]) == "Frau Wendt"
    assert complete(wife, beside=[johanna]) == "Frau Wendt"
