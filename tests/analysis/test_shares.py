from dataclasses import replace

import pytest
from markup import from_markup

from spacy_stwr.analysis.plots.shares import MAX_BARS, MAX_PROFILES, draw
from spacy_stwr.analysis.shares import Count, Coverage
from spacy_stwr.schema import TYPES, Record


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", 0),
        ("»… – !«", 0),
        ("Wie geht's in der Hof-Apotheke?", 5),
        ("Haus- und Hofmeister - seit 1871", 5),
        ("Der Fähr-\nmann sagte:»Nein«", 4),
    ],
)
def test_punctuation_is_no_word(text, words):
    assert Coverage(Record("a", text, [])).whole().words == words


def test_nested_words_count_once_for_each_category():
    record = from_markup(
        "[direct »Er dachte: [direct ›Nie‹], und [indirect es sei aus]«], sagte sie."
    )
    for stretch, medium in zip(record.stretches, ["speech", "thought", "thought"], strict=True):
        stretch.medium = medium
    count = Coverage(record).whole()
    assert count.words == 9
    assert count.covered == {
        **{"direct": 7, "indirect": 3, "free_indirect": 0, "reported": 0},
        **{"speech": 7, "thought": 4, "writing": 0, "any": 7},
    }


def test_what_is_unknown_is_not_zero():
    record = from_markup("[free_indirect Wie schön!] Er ging.")
    assert Coverage(record).whole().to_row()["speech_words"] is None
    row = Coverage(replace(record, annotated=("free_indirect",))).whole().to_row()
    assert (row["free_indirect_share"], row["direct_share"], row["any_words"]) == (0.5, None, None)
    assert Coverage(Record("a", "", [])).whole().share("direct") is None


def test_slices_have_equal_words_and_add_up():
    coverage = Coverage(from_markup(f"[direct {'Ja, ' * 75}]" + "nein " * 125))
    assert [(c.words, c.covered["direct"]) for c in coverage.by_slice()] == [
        (50, 50),
        (50, 25),
        (50, 0),
        (50, 0),
    ]


def count(name, direct):
    return Count(name, None, 0, 1, 10, dict.fromkeys(TYPES, 0) | {"direct": direct})


def test_a_book_is_drawn_along_its_chapters_or_words():
    book = [count("a", 2), count("a", 7)]
    panels = draw([book], "chapter").axes
    assert [bar.get_height() for bar in panels[0].patches] == [0.2, 0.7]
    assert panels[-1].get_xlabel() == "chapter"
    values, edges, _ = draw([book], None).axes[0].patches[0].get_data()
    assert (list(values), list(edges)) == ([0.2, 0.7], [0, 10, 20])


def test_books_are_drawn_side_by_side():
    books = [[count("a", 2)], [replace(count("2", 7), title="b")]]
    panel = draw(books, None).axes[0]
    assert [bar.get_width() for bar in panel.patches] == [0.2, 0.7]
    assert [label.get_text() for label in panel.get_yticklabels()] == ["a", "b"]
    panel = draw(books, "chapter").axes[len(TYPES)]
    assert (panel.get_ylabel(), list(panel.patches[0].get_data()[0])) == ("b", [0.7])


@pytest.mark.parametrize(("kind", "number"), [(None, MAX_BARS + 1), ("part", MAX_PROFILES + 1)])
def test_many_books_are_drawn_as_a_distribution(kind, number):
    panel = draw([[count("a", index % 11)] for index in range(number)], kind).axes[0]
    assert sum(bar.get_height() for bar in panel.patches) == number
