import pytest

from spacy_stwr.formats.tables.concordance import unwrap, words_after, words_before


@pytest.mark.parametrize(
    ("wrapped", "line"),
    [
        ("Er kam\r\n  spät.\n\nSie ging.", "Er kam spät. Sie ging."),
        ("Der Fähr-\nmann der Hof-\nApotheke", "Der Fährmann der Hof-Apotheke"),
        ("Haus-\nund Hofmeister -\nnein", "Haus- und Hofmeister - nein"),
        ("10\u00a0Mark,  bar", "10\u00a0Mark,  bar"),
    ],
)
def test_line_breaks_go_and_nothing_else(wrapped, line):
    assert unwrap(wrapped) == line


@pytest.mark.parametrize(
    ("count", "before", "after"),
    [
        (0, "", ""),
        (2, "Fährmann rief: –", ", und stieß"),
        (9, "Der Fährmann rief: –", ", und stieß ab."),
    ],
)
def test_context_counts_words_and_not_marks(count, before, after):
    text = "Der Fähr-\nmann rief: – »Los«, und\nstieß ab."
    assert words_before(text, text.index("»"), count) == before
    assert words_after(text, text.index(","), count) == after
