import numpy
import pytest

from spacy_stwr.analysis.groups import Grouping, estimate, in_order
from spacy_stwr.analysis.shares import Count


def counts(*pairs):
    return [Count("a", None, 0, 1, words, {"direct": direct}) for direct, words in pairs]


@pytest.mark.parametrize(
    ("name", "meta", "value"),
    [
        ("decade", {"Year": 1899.0}, "1890"),
        ("decade", {"year": "[1889/90]"}, "1880"),
        ("decade", {"year": "o. J."}, ""),
        ("decade", {"decade": "1890s", "year": "1850"}, "1890s"),
        ("datum:year", {"Datum": "14.03.2023"}, "2023"),
        ("year", {"year": 1899.0}, "1899"),
        ("meta_gender", {"gender": "F"}, "F"),
        ("year", {"year": "1899.0"}, "1899"),
        ("author_name", {"Author Name": " Marlitt,\u00a0E. "}, "Marlitt, E."),
        ("Author-Gender", {"author_gender": "female", "author-gender": "F"}, "F"),
        ("edition", {"edition": 0}, "0"),
    ],
)
def test_a_documents_group(name, meta, value):
    assert Grouping(name).value(meta) == value


def test_groups_are_sorted_by_their_numbers_and_the_unknown_last():
    keys = [("",), ("T10",), ("t2",), ("a",)]
    assert sorted(keys, key=in_order) == [("a",), ("t2",), ("T10",), ("",)]


def test_a_share_is_that_of_all_words_and_one_document_has_no_interval():
    assert estimate(counts((10, 100), (270, 300)), "direct") == (280, 0.7, 0.1, 0.9)
    assert estimate(counts((1, 4), (0, 0)), "direct") == (1, 0.25, None, None)
    assert estimate(counts((1, 4)), "speech") == (None, None, None, None)


def test_the_interval_is_that_of_theory_in_any_order_of_the_documents():
    direct = numpy.random.default_rng(1).integers(200, 600, 300)
    documents = counts(*((words, 1000) for words in direct))
    _, share, low, high = found = estimate(documents, "direct")
    margin = 1.96 * direct.std() / 1000 / len(direct) ** 0.5
    assert (share - low, high - share) == pytest.approx((margin, margin), rel=0.1)
    assert estimate(documents[::-1], "direct") == found
