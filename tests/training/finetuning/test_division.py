from dataclasses import replace

from markup import from_markup

from spacy_stwr.training.finetuning.division import divide

STORY = from_markup("Er kam. [direct »Ich war fort. Es war kalt. Nun bleibe ich.«]\n\n" * 400)


def test_a_quarter_is_held_out_and_each_checked_stretch_is_in_one_part():
    record = replace(STORY, checked=[(0, 5400), (10800, 21600)])
    (division,) = divide([record])
    parts = [(division.learnt.is_checked(s), division.kept.is_checked(s)) for s in record.stretches]
    assert list(map(sum, parts)) == list(map(record.is_checked, record.stretches))
    assert 60 < sum(kept for _, kept in parts) < 90


def test_nothing_is_held_out_of_a_corpus_that_is_mixed_in():
    annotated, unchecked = replace(STORY, provenance={"weights": "x"}), replace(STORY, checked=[])
    corpus, own = divide([STORY, unchecked, annotated])
    assert (corpus.learnt.checked, corpus.kept.checked) == (None, [])
    assert own.kept.checked
