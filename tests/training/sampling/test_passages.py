from random import Random

import numpy
import pytest
from markup import from_markup, to_markup

from spacy_stwr.engines.examples import SOFT_LABELS, make_example
from spacy_stwr.engines.protocol import CHANNELS, COLUMN
from spacy_stwr.german.words import split_words
from spacy_stwr.records import to_doc
from spacy_stwr.schema import Record
from spacy_stwr.training.sampling.augmentation import VARIATIONS, dash_marks
from spacy_stwr.training.sampling.first_person import in_first_person
from spacy_stwr.training.sampling.passages import Cutter

STORY = from_markup(
    "Er kam spät. [direct »Ich war fort. Nun bleibe ich«], sagte er. Es schneite. " * 9
)


def test_passages_tile_the_text_at_sentence_ends():
    passages = [STORY.text[start:end] for start, end in Cutter(STORY).cut(25, Random(0))]
    assert "".join(passages) == STORY.text
    assert all(p.endswith(". ") and len(split_words(p)) <= 25 for p in passages)


def test_an_excerpt_keeps_its_part_of_a_stretch():
    assert to_markup(Cutter(STORY).excerpt((28, 54))) == "[direct Nun bleibe ich«], sagte er."


def test_the_first_person_leaves_speech_alone():
    told = in_first_person(from_markup("Er hob seine Hand. [direct »Er lügt«], sagte er ihm."))
    assert to_markup(told) == "Ich hob meine Hand. [direct »Er lügt«], sagte ich mir."


@pytest.mark.parametrize("name", VARIATIONS)
def test_a_variation_changes_the_text_and_keeps_its_offsets(name):
    varied = {VARIATIONS[name](STORY.text, Random(seed)) for seed in range(10)}
    assert varied - {STORY.text}
    assert {len(text) for text in varied} == {len(STORY.text)}


def test_dashes_begin_the_turns_but_not_the_rest_of_an_interrupted_one():
    text = "»Wer da?«\n\n»Ich«, sagte er, »mach auf.« Sie rief:\n\n»Gleich!«"
    dashed = "–Wer da? \n\n–Ich , sagte er,  mach auf.  Sie rief:\n\n–Gleich! "
    assert dash_marks(text, Random(0)) == dashed


def test_a_dropped_mark_leaves_the_teachers_edge_to_the_word_beside_it(nlp):
    labels = numpy.zeros((5, len(CHANNELS) + 2), dtype="f")
    labels[0, COLUMN["direct_start"]] = labels[3, COLUMN["direct_end"]] = 0.75
    labels[:, -1] = range(5)
    reference = to_doc(Record("", " Geh fort  bald", []), nlp)
    reference.user_data[SOFT_LABELS] = split_words("»Geh fort« bald").starts, labels
    example = make_example(reference, reference)
    edges = example.targets[:, [COLUMN["direct_start"], COLUMN["direct_end"]]]
    assert edges.tolist() == [[0.75, 0], [0, 0.75], [0, 0]]
    assert example.vectors[:, -1].tolist() == [1, 2, 4]
