import numpy
import pytest

from spacy_stwr.characters.descriptions.resolution import Resolution
from spacy_stwr.characters.mentions.encounters import find_encounters
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.turns import make_turns
from spacy_stwr.german.words import split_words
from spacy_stwr.records import get_stretches

SCENE = (
    "Anna trat zu Konrad an den Zaun.\n\n»Kommst du, Konrad?« fragte Anna.\n\n"
    "»Gleich«, sagte der Förster.\n\n»Wann?« fragte Anna.\n\n»Um acht«, sagte Konrad.\n\n"
)


def resolve(nlp, content):
    text, weights = Text(split_words(content)), nlp.get_pipe("stwr_characters").engine.weights
    turns = make_turns(text, get_stretches(nlp(content)))
    resolution = Resolution(text, turns, weights.vocabulary, [])
    return resolution, {
        resolution.survey.wording(n): n for n in range(len(resolution.survey.starts))
    }


@pytest.mark.parametrize(
    ("one", "other", "ways"),
    [
        ("Förster", "Konrad", {"answer", "alternate"}),
        ("Förster", "Anna", {"converse", "act_in_turn", "near"}),
    ],
)
def test_the_ways_in_which_two_meet(nlp, one, other, ways):
    resolution, mentions = resolve(nlp, SCENE)
    people = resolution.people.of_mention
    one, other = (numpy.array(people[mentions[name]]) for name in [one, other])
    found = find_encounters(resolution.survey, people)
    assert {name for name, pairs in found.items() if pairs.total(one, other)} == ways
    assert all(pairs.total(one, other) == pairs.total(other, one) for pairs in found.values())


def test_a_noun_that_answers_to_a_name_is_its_alias_and_a_partner_is_not(nlp):
    resolution, mentions = resolve(nlp, SCENE * 12)
    resolution.join_aliases(nlp.get_pipe("stwr_characters").engine.weights.aliases)
    anna, konrad, forester = (
        resolution.of_mention[mentions[n]] for n in ("Anna", "Konrad", "Förster")
    )
    assert anna != konrad == forester
