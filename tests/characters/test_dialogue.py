import numpy
import pytest

from spacy_stwr.characters.attribution import TextAnalysis
from spacy_stwr.characters.dialogue.context import Context
from spacy_stwr.characters.dialogue.turn_features import Dialogue
from spacy_stwr.characters.text import Text
from spacy_stwr.german.words import split_words
from spacy_stwr.records import get_stretches


def read(nlp, content):
    weights, stretches = nlp.get_pipe("stwr_characters").engine.weights, get_stretches(nlp(content))
    analysis = TextAnalysis(Text(split_words(content)), stretches, [], weights)
    own = analysis.people.of_mention
    return analysis, {analysis.mentions.spell(n): own[n] for n in range(len(analysis.mentions))}


@pytest.mark.parametrize(("pause", "is_evidence"), [(30, True), (0, False)])
def test_words_from_other_scenes_tell_who_speaks_to_whom(nlp, pause, is_evidence):
    scene = "»Det is nischt, Meester«, sagte Karl.\n\n»Das will ich hoffen«, sagte Otto.\n\n"
    rain = "Der Regen fiel auf das Dach. " * pause
    content = f"{scene * 40}{rain}\n\n»Det is nischt, Meester.«"
    analysis, people = read(nlp, content)
    dialogue = Dialogue(analysis.mentions, analysis.turns)
    candidates = numpy.tile([people["Karl"], people["Otto"]], (len(dialogue), 1))
    pairs = numpy.zeros((len(dialogue), 2, 2))
    pairs[:, 0, 1] = 1
    pairs[dialogue.chain[1::2]] = [[0, 0], [1, 0]]
    pairs[-1] = [[0, 0.5], [0.5, 0]]
    features = Context(dialogue, candidates, pairs, {}).describe(numpy.array([-1]), pairs).own
    (karl, otto), (to_karl, to_otto) = features["sounds_like"][0], features["hears_the_like"][0]
    assert (karl > otto and to_otto > to_karl) == is_evidence
    assert is_evidence or karl == otto == to_karl == to_otto == 0


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Da fragte der Bauer Anna nach dem Weg.", {"Bauer", "Anna"}),
        ("Da rief die Gräfin Karl zu sich.", {"Gräfin", "Karl"}),
        ("Da kam die Gräfin Anna herein.", {"Gräfin Anna"}),
        ("Da kam Frau Karl herein.", {"Frau Karl"}),
    ],
)
def test_a_first_name_after_a_noun_of_the_other_gender_is_another_person(nlp, sentence, expected):
    analysis, _ = read(nlp, "»Komm«, sagte Anna zu Karl.\n\n" * 12 + sentence)
    mentions = analysis.mentions
    assert {mentions.spell(n) for n in range(24, len(mentions))} == expected
