from dataclasses import replace

from markup import from_markup

from spacy_stwr import Character
from spacy_stwr.evaluation.characters import CharacterComparison, CharacterScores
from spacy_stwr.evaluation.comparison import Comparison
from spacy_stwr.evaluation.scores import tally

TEXT = "[direct »Eins zwei«] [direct »Drei«] [direct »Vier fünf sechs«] [direct »Sieben«]"
DOERRS = [Character("f", "Frau Dörr", gender="female"), Character("m", "Dörr", gender="male")]


def record(cast, speakers, addressees="    "):
    result = replace(from_markup(TEXT), cast=cast)
    for stretch, speaker, addressee in zip(result.stretches, speakers, addressees, strict=True):
        stretch.characters, stretch.addressees = speaker.split(), addressee.split()
    return result


def score(gold, predicted):
    scores = CharacterScores()
    scores.add(CharacterComparison(gold, predicted))
    return {name: found["accuracy"] for name, found in scores.describe()["scores"].items()}


def test_a_person_split_in_two_loses_the_smaller_part():
    cast = [Character("a", "die Dörr"), Character("b", "Frau Dörr"), Character("c", "Dörr")]
    found = score(record(DOERRS, "fffm", "mmmf"), record(cast, "aabc", "cc a"))
    assert (found["character"], found["addressee"], found["shares"]) == (0.75, 0.75, 0.5714)


def test_a_match_needs_a_name_and_no_clash_of_gender():
    cast = [Character("a", "Frau Lene"), Character("b", "Dörr", gender="female")]
    assert score(record(DOERRS, "ffmm"), record(cast, "aabb"))["character"] == 0


def test_only_checked_ranges_count():
    gold = replace(record(DOERRS, "fmfm"), checked=[(0, 18)])
    predicted = record(DOERRS, "fmmf")
    assert score(gold, predicted)["character"] == 1
    assert tally([(Comparison(gold), predicted.stretches[:3])])["direct"].f1 == 1


def test_a_source_needs_its_last_word_or_its_whole_name():
    gold = record([Character("w", "Karin Wessel")], "wwww")
    for stretch in gold.stretches:
        stretch.further = {"source_kind": "person"}
    cast = [Character("a", "Karin Wessel"), Character("b", "Wessel"), Character("c", "Karin")]
    assert score(gold, record(cast, "aabc")) == {"source": 0.75, "source_whole_name": 0.5}


def test_a_stretch_inside_another_is_counted_apart():
    gold = record(DOERRS, "fmfm")
    gold.stretches[3].further = {"gold_level": 2}
    found = score(gold, record(DOERRS, "fmff"))
    assert (found["character"], found["character_inside"]) == (1, 0)


def test_each_book_counts_once_in_the_mean():
    scores, gold = CharacterScores(), record(DOERRS, "fmfm")
    for speakers in ("fmfm", "fmfm", "fmff"):
        scores.add(CharacterComparison(gold, record(DOERRS, speakers)))
    scores.add(CharacterComparison(replace(gold, checked=[(0, 18)]), record(DOERRS, "ffff")))
    found = {name: own["accuracy"] for name, own in scores.describe()["scores"].items()}
    assert (found["character_mean"], found["character_worst_quarter"]) == (0.8125, 0.5)
    assert found["character"] == round(12 / 14, 4)
