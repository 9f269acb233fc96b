import pytest
from markup import from_markup

from spacy_stwr.evaluation.calibration import measure_calibration
from spacy_stwr.evaluation.comparison import Comparison
from spacy_stwr.evaluation.mistakes import find_mistakes
from spacy_stwr.evaluation.report import format_report, make_report
from spacy_stwr.evaluation.scores import Tally, tally
from spacy_stwr.pairing import pair_extents
from spacy_stwr.schema import Stretch


def compare(gold, predicted):
    return Comparison(from_markup(gold)), from_markup(predicted).stretches


def test_tokens_count_punctuation_and_spans_do_not():
    scores = tally([compare("Er rief: [direct »Komm her!«]", "Er rief: »[direct Komm her]!«")])
    assert scores["direct"] == Tally(right=2, predicted=2, gold=5)
    assert scores["quotation_rule"] == Tally(5, 5, 5)
    assert scores["span"] == scores["exact_span"] == Tally(1, 1, 1)


def test_a_share_of_nothing_is_printed_as_a_dash():
    pair = compare("Er sagte, [indirect es sei spät].", "[reported Er sagte], es sei spät.")
    rows = [line.split() for line in format_report(make_report([pair])).splitlines()]
    assert ["indirect", "-", "0.000", "0.000", "3"] in rows
    assert ["reported", "0.000", "-", "-", "0"] in rows
    assert ["free_indirect", "-", "-", "-", "0"] in rows


def test_stretches_pair_once_and_from_half_of_their_words():
    assert pair_extents([(0, 2), (0, 3), (10, 11)], [(10, 13), (0, 4)]) == {1: 1}
    assert pair_extents([(2, 4)], [(0, 4)]) == {0: 0}


def test_a_gold_stretch_of_two_types_counts_neither_way():
    marked = "Er sagte, [indirect es sei spät]."
    record = from_markup(marked)
    record.stretches[0].other_types = ("reported",)
    scores = tally([(Comparison(record), from_markup(marked).stretches)])
    assert scores["indirect"] == scores["span"] == Tally(0, 0, 0)


def test_links_and_medium_are_scored_on_paired_stretches():
    record = from_markup("Die alte Magd rief: [direct »Halt!«]")
    (gold,) = record.stretches
    gold.medium, gold.other_media = "thought", ("speech",)
    gold.speakers, gold.cues = [(9, 13)], [(14, 18)]
    ours = Stretch(20, 27, "direct", "speech", speakers=[(4, 13)], cues=[(0, 3), (14, 18)])
    scores = tally([(Comparison(record), [ours, Stretch(0, 3, "reported", speakers=[(0, 3)])])])
    assert scores["medium"] == Tally(1, 1, 1)
    assert scores["speakers"] == Tally(right=1, predicted=2, gold=1)
    assert scores["cues"] == Tally(right=0, predicted=1, gold=1)


def test_free_indirect_is_scored_on_its_own_part_and_nothing_else_is():
    special = from_markup("[free_indirect Was nun?] Er ging.")
    special.annotated = ("free_indirect",)
    ours = from_markup("[free_indirect Was nun?] [reported Er ging.]").stretches
    scores = tally([(Comparison(special), ours), compare("[free_indirect Wohin?]", "Wohin?")])
    assert scores["free_indirect"] == Tally(3, 3, 3)
    assert scores["free_indirect_elsewhere"] == Tally(0, 0, 2)
    assert (scores["reported"], scores["span"]) == (Tally(0, 0, 0), Tally(0, 0, 1))


def test_partial_matches_are_listed_apart_from_whole_errors():
    gold = "[reported Er dankte ihr] sehr. [direct Ja.] [reported Sie log.] Aus."
    ours = "[reported Er dankte ihr sehr.] [direct Ja]. Sie log. [indirect Aus.]"
    mistakes = {(m.kind, m.type): m.passage for m in find_mistakes(*compare(gold, ours))}
    assert set(mistakes) == {
        ("partial", "reported"),
        ("missed", "reported"),
        ("spurious", "indirect"),
    }
    assert mistakes["partial", "reported"].startswith("⟦⟨Er dankte ihr⟧ sehr.⟩")


def test_calibration_compares_scores_with_the_share_that_is_right():
    judged = [(0.9, True), (1.0, False), (0.9, True), (1.0, True), (0.1, False)]
    found = measure_calibration((Stretch(0, 1, "direct", score=s), right) for s, right in judged)
    assert found["error"] == pytest.approx((4 * 0.2 + 0.1) / 5)
    assert found["error_by_tenth"] == pytest.approx(0.15)
