from dataclasses import replace

import spacy
from markup import from_markup

from spacy_stwr.evaluation.scores import Tally
from spacy_stwr.evaluation.segments import SegmentScorer
from spacy_stwr.records import to_doc

GOLD = from_markup("Er sagte, [indirect sie sei fort, weil es regne]. [reported Sie schalt] ihn.")
FOUND = from_markup("[indirect Er sagte, sie] sei fort, weil es regne. Sie [reported schalt ihn].")


def score(gold, *, segmented=True):
    doc, scorer = to_doc(FOUND, spacy.blank("de")), SegmentScorer()
    if segmented:
        doc.spans["stwr_segments"] = [doc[0:3], doc[3:7], doc[7:11], doc[11:]]
    scorer.add(gold, doc)
    return scorer.tallies


def test_a_segment_counts_if_a_stretch_touches_it():
    tallies = score(GOLD)
    assert tallies["segment_indirect"] == Tally(right=1, predicted=2, gold=2)
    assert tallies["segment_reported"] == Tally(right=1, predicted=1, gold=1)
    assert tallies["segment_direct"] == Tally()


def test_a_stretch_of_two_types_counts_for_both():
    both = replace(GOLD.stretches[0], other_types=("free_indirect",))
    tallies = score(replace(GOLD, stretches=[both]))
    assert tallies["segment_indirect"].gold == tallies["segment_free_indirect"].gold == 2


def test_it_needs_segments_and_all_four_types():
    assert not score(GOLD, segmented=False)
    assert not score(replace(GOLD, annotated=("free_indirect",)))
