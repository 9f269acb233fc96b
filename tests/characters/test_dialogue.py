import numpy
import pytest

from spacy_stwr import Character
from spacy_stwr.characters.attribution import Attributor
from spacy_stwr.characters.dialogue.evidence import Evidence
from spacy_stwr.characters.dialogue.exchange import Exchange
from spacy_stwr.characters.dialogue.habits import weigh_habits
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.turns import make_turns
from spacy_stwr.german.words import split_words
from spacy_stwr.records import get_stretches


def read(nlp, content, cast=()):
    weights, stretches = nlp.get_pipe("stwr_characters").engine.weights, get_stretches(nlp(content))
    text = Text(split_words(content))
    attributor = Attributor(text, make_turns(text, stretches), cast, weights)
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


@pytest.mark.parametrize("cast", [[], [Character(id="otto", name="Otto", names=["Otto"])]])
def test_a_long_speech_surprises_from_one_who_hardly_speaks_and_is_not_in_the_users_cast(nlp, cast):
    remarks = "»Es regnet«, sagte Karl.\n\n»Ja«, sagte Anna.\n\n" * 30
    content = f"{remarks}Otto trat ein.\n\n»Nun?«\n\n»{'Ich war lange auf dem Felde. ' * 20}Ja.«"
    attributor, people = read(nlp, content, cast)
    survey = attributor.resolution.survey
    exchange = Exchange(survey, make_turns(survey.text, get_stretches(nlp(content))))
    evidence = Evidence(attributor.presence, exchange, numpy.full((len(exchange), 2), -1))
    last_two, both = numpy.arange(len(exchange))[-2:], [[people["Karl"], people["Otto"]]] * 2
    surprises = evidence.find_surprise(last_two, numpy.array(both)) > 0
    assert surprises.tolist() == [[False, False], [False, not cast]]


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
    attributor, _ = read(nlp, "»Komm«, sagte Anna zu Karl.\n\n" * 12 + sentence)
    survey = attributor.resolution.survey
    assert {survey.wording(n) for n in range(24, len(survey.starts))} == expected
