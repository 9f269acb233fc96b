import numpy
import pytest

from spacy_stwr.characters.attribution import Attributor
from spacy_stwr.characters.dialogue.exchange import Exchange
from spacy_stwr.characters.dialogue.habits import weigh_habits
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.turns import make_turns
from spacy_stwr.german.words import split_words
from spacy_stwr.records import get_stretches


def read(nlp, content):
    weights, stretches = nlp.get_pipe("stwr_characters").weights, get_stretches(nlp(content))
    text = Text(split_words(content))
    attributor = Attributor(text, make_turns(text, stretches), [], weights)
    survey, own = attributor.resolution.survey, attributor.resolution.of_mention
    return attributor, {survey.wording(n): own[n] for n in range(len(survey.starts))}


@pytest.mark.parametrize(
    ("narration", "expected"),
    [
        ("Karl trat zu Otto. Er lachte.", "Karl"),
        ("Karl trat ein. Otto stand auf. Er lachte.", "Otto"),
        ("Karl trat ein, während Otto schlief. Er lachte.", "Karl"),
        ("Karl trat ein. Anna stand auf. Er lachte.", "Karl"),
        ("Karl trat ein. Anna stand auf. Sie lachte.", "Anna"),
        ("Anna trat zu Berta. Diese erschrak. Sie lachte.", "Berta"),
        ("Anna winkte Berta, und diese nickte. Sie lachte.", "Berta"),
        ("Anna rief: »Hole Berta!«\n\nDiese kam sogleich. Sie lachte.", "Berta"),
        ("Anna trat zu Berta. Diese kleine Störung war zu viel. Sie lachte.", "Anna"),
        ("Anna trat zu Berta. Diese Störung war zu viel. Sie lachte.", "Anna"),
    ],
)
def test_a_pronoun_takes_up_the_one_who_acts(nlp, narration, expected):
    attributor, people = read(nlp, f"{narration} Es war spät.\n\n»Gute Nacht.«")
    pronouns, everyone = attributor.presence.focus.pronouns, numpy.array([*people.values()])
    counts = pronouns.count(everyone, 0, len(attributor.resolution.survey.text))
    assert dict(zip(people, counts, strict=True)) == {n: n == expected for n in people}


@pytest.mark.parametrize(("pause", "is_evidence"), [(30, True), (0, False)])
def test_words_from_other_scenes_tell_who_speaks_to_whom(nlp, pause, is_evidence):
    scene = "»Det is nischt, Meester«, sagte Karl.\n\n»Das will ich hoffen«, sagte Otto.\n\n"
    rain = "Der Regen fiel auf das Dach. " * pause
    content = f"{scene * 40}{rain}\n\n»Det is nischt, Meester.«"
    attributor, people = read(nlp, content)
    survey = attributor.resolution.survey
    exchange = Exchange(survey, make_turns(survey.text, get_stretches(nlp(content))))
    candidates = numpy.tile([people["Karl"], people["Otto"]], (len(exchange), 1))
    pairs = numpy.zeros((len(exchange), 2, 2))
    pairs[0::2, 0, 1] = pairs[1::2, 1, 0] = 1
    pairs[-1] = [[0, 0.5], [0.5, 0]]
    (_, karl_to_otto), (otto_to_karl, _) = weigh_habits(exchange, candidates, pairs)[-1]
    assert (karl_to_otto > 1 > otto_to_karl) == is_evidence
    assert is_evidence or karl_to_otto == otto_to_karl == 1
