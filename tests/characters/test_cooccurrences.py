import numpy
import pytest

from spacy_stwr.characters.attribution import TextAnalysis
from spacy_stwr.characters.linking.cooccurrences import CooccurrenceCounts
from spacy_stwr.characters.text import Text
from spacy_stwr.german.words import split_words
from spacy_stwr.records import get_stretches

SCENE = (
    "Anna trat zu Konrad an den Zaun.\n\n»Kommst du, Konrad?« fragte Anna.\n\n"
    "»Gleich«, sagte der Förster.\n\n»Wann?« fragte Anna.\n\n»Um acht«, sagte Konrad.\n\n"
)


def read(nlp, content):
    text, weights = Text(split_words(content)), nlp.get_pipe("stwr_characters").engine.weights
    return TextAnalysis(text, get_stretches(nlp(content)), [], weights)


@pytest.mark.parametrize(
    ("one", "other", "ways"),
    [
        ("Förster", "Konrad", {"answer", "alternate"}),
        ("Förster", "Anna", {"converse", "act_in_turn", "near"}),
    ],
)
def test_the_ways_in_which_two_meet(nlp, one, other, ways):
    analysis = read(nlp, SCENE)
    words = analysis.mentions.text.ids[analysis.mentions.starts]
    one, other = (numpy.array(analysis.mentions.text.numbers[name]) for name in (one, other))
    found = CooccurrenceCounts(analysis.cooccurrences, words, words)
    assert {name for name in analysis.cooccurrences if found.count(name, one, other)} == ways
    assert {name for name in analysis.cooccurrences if found.count(name, other, one)} == ways


def test_a_noun_that_answers_to_a_name_is_its_alias_and_a_partner_is_not(nlp):
    analysis = read(nlp, SCENE * 12)
    people = {analysis.mentions.spell(n): p for n, p in enumerate(analysis.people.of_mention[:-1])}
    assert people["Anna"] != people["Konrad"] == people["Förster"]
