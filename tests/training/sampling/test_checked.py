"""Where a record has `checked`, the rest of it teaches nothing."""

from dataclasses import replace
from itertools import islice

import numpy
import pytest
from markup import from_markup, to_markup

from spacy_stwr.arrays import lie_within
from spacy_stwr.engines.examples import SURROUNDINGS, make_example
from spacy_stwr.engines.protocol import COLUMN, Candidate, Prediction
from spacy_stwr.errors import InputError
from spacy_stwr.evaluation.comparison import Comparison
from spacy_stwr.formats import write_records
from spacy_stwr.german.words import split_words
from spacy_stwr.records import to_doc, to_record
from spacy_stwr.training.brunner2020.chunk_reader import build_chunk_reader
from spacy_stwr.training.sampling.portions import plan_portions
from spacy_stwr.training.sampling.readers import build_passage_reader
from spacy_stwr.training.schricker2019.word_lists import derive_lexicon
from spacy_stwr.training.unit_tuning import choose_thresholds

CHECKED = "Er rief: [direct »Bleib!«]"
STORY = from_markup(f"Er gab ihm [reported sein Wort]. {CHECKED} Es [direct schneite].")
STORY.checked = [(22, 39)]


def read_passages(path, first_person=0.0):
    return build_passage_reader(path, 50, {}, {}, 1.0, 0.0, first_person, {}, 1, 1, 0, 0)


def read_chunks(path):
    return build_chunk_reader(path, 50, 5, {}, 1.0, 0)


def test_ranges_may_come_in_any_order_and_overlap():
    starts, ends = numpy.array([(0, 2), (3, 9), (9, 12), (20, 21)]).T
    assert lie_within(starts, ends, [(20, 21), (2, 10), (3, 4)]).tolist() == [0, 1, 0, 1]
    assert not lie_within(starts, ends, []).any()


@pytest.mark.parametrize("build", [read_passages, read_chunks])
def test_a_reader_gives_the_checked_words_and_the_rest_as_context(build, nlp, tmp_path):
    write_records([STORY], tmp_path / "gold.jsonl")
    for example in islice(build(tmp_path / "gold.jsonl")(nlp), 5):
        assert to_markup(to_record(example.reference)).strip() == CHECKED
        assert example.reference.user_data[SURROUNDINGS][0] == "Er gab ihm sein Wort. "
    write_records([replace(STORY, checked=[])], tmp_path / "gold.jsonl")
    with pytest.raises(InputError, match="no text to train on"):
        next(build(tmp_path / "gold.jsonl")(nlp))


def test_the_ranges_move_with_a_retold_text(nlp, tmp_path):
    write_records([STORY], tmp_path / "gold.jsonl")
    example = next(read_passages(tmp_path / "gold.jsonl", first_person=1.0)(nlp))
    assert example.reference.text == "Ich rief: »Bleib!« "


def test_a_whole_document_teaches_only_its_checked_words(nlp):
    doc = to_doc(STORY, nlp)
    example = make_example(doc, doc)
    assert example.known[:, COLUMN["direct"]].tolist() == [0] * 6 + [1] * 7 + [0] * 3
    assert [gold.candidate for gold in example.gold] == [Candidate(9, 13, "direct")]
    assert example.can_judge(Candidate(6, 8, "reported"))
    assert not example.can_judge(Candidate(3, 8, "reported"))


def test_a_teacher_still_labels_all_of_a_text(tmp_path):
    write_records([STORY], tmp_path / "gold.jsonl")
    assert [p.text for p in plan_portions([tmp_path / "gold.jsonl"], words=None)] == [STORY.text]


def test_unchecked_units_do_not_move_a_threshold():
    words = split_words(STORY.text)
    scores = numpy.repeat([0.0, 0.5, 0.8, 0.2], [6, 3, 4, 3])[:, None]
    prediction = Prediction(["direct"], scores, units=[(0, 6), (6, 9), (9, 13), (13, 16)])
    checked, whole = (
        choose_thresholds([(Comparison(record), words, prediction)])["direct"]
        for record in (STORY, replace(STORY, checked=None))
    )
    assert whole <= 0.2 and 0.5 < checked <= 0.8


def test_word_lists_count_only_checked_uses(nlp):
    def derive(checked):
        texts = []
        for work in "ab":
            record = from_markup(
                "[direct Ja], rief er. [direct Nein], sagte er. " + "Es rief. " * 9
            )
            record.stretches[0].cues, record.stretches[1].cues = [(4, 8)], [(19, 24)]
            record.id, record.checked = work, checked
            doc = nlp.make_doc(record.text)
            for token in doc:
                if token.text in ("rief", "sagte"):
                    token.pos_, token.lemma_ = "VERB", token.text
            texts.append((record, doc))
        return {entry.word: entry.penalty for entry in derive_lexicon(texts)}

    assert derive(None) == {"sagte": 1, "rief": 5}
    assert derive([(0, 12)]) == {"rief": 1}
