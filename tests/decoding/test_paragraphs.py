"""Headings, quotations in markup, and speeches over several paragraphs."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markup import from_markup, to_markup
from project import ROOT

import spacy_stwr
from spacy_stwr.decoding.settings import Rules
from spacy_stwr.decoding.tidying import tidy
from spacy_stwr.engines.protocol import Candidate
from spacy_stwr.german.words import split_words
from spacy_stwr.records import to_doc
from spacy_stwr.schema import Record, Stretch


def tidied(marked):
    record = from_markup(marked)
    words = split_words(record.text)
    found = [Candidate(*words.find(s.start_char, s.end_char), s.type) for s in record.stretches]
    stretches = [Stretch(*words.characters(*c[:2]), c.type) for c in tidy(found, words, Rules())]
    return to_markup(replace(record, stretches=stretches))


@pytest.mark.parametrize(
    ("raw", "expected"),
    [
        ("[reported Kapitel 2\n\nSie sprachen].", "Kapitel 2\n\n[reported Sie sprachen]."),
        (
            "[direct »Ich ging.\n\nKapitel 2\n\nEs tagte.«]",
            "[direct »Ich ging.]\n\nKapitel 2\n\n[direct Es tagte.«]",
        ),
        ("[indirect Erstes Kapitel]\n\nEs tagte.", "Erstes Kapitel\n\nEs tagte."),
        ("## [direct XII.]\n\nEs tagte.", "## XII.\n\nEs tagte."),
        (
            "Kapitel 2: [reported Rat lobt Plan]\n\nEs tagte.",
            "Kapitel 2: [reported Rat lobt Plan]\n\nEs tagte.",
        ),
        ("## [reported Rat lobt Plan]\n\nEs tagte.", "## [reported Rat lobt Plan]\n\nEs tagte."),
        (
            "[direct „Wir gingen.]\n\n[direct „Es schneite.]\n\n[direct „Aus.“] Er schwieg.",
            "[direct „Wir gingen.\n\n„Es schneite.\n\n„Aus.“] Er schwieg.",
        ),
    ],
)
def test_stretches_follow_the_layout(raw, expected):
    assert tidied(raw) == expected


@pytest.mark.parametrize(
    "marked",
    [
        "[direct »Ich gehe.«]\n\n[direct »Gut.«]",
        "[direct »Gehst du?]\n\n[direct »Nein.«]",
        "[direct »Ich gehe.]\n\n[direct »Gut«], sagte sie.",
        "[direct »Bleib.«]\n\n[direct »Ich gehe.]\n\n[direct »Gut.«]",
    ],
)
def test_a_forgotten_closing_mark_joins_no_turns(marked):
    assert tidied(marked) == marked


@pytest.mark.parametrize("engine", ["compact", "features"])
@pytest.mark.parametrize(
    ("name", "speeches"),
    [
        (
            "q-element.xml",
            ["Der Kahn ist leck.", "Das Holz war schon im Winter morsch.", "Wir rudern trotzdem"],
        ),
        ("lost-mark-after-head.xml", ["Der Kahn ist leck!»", "«Wir rudern trotzdem»"]),
    ],
)
def test_the_markup_of_a_file_counts(shipped, engine, name, speeches):
    nlp = shipped(engine)
    (doc,) = nlp.pipe(spacy_stwr.read(ROOT / "tests/faults" / name, nlp))
    assert [span.text for span in doc.spans["stwr"] if span.label_ == "direct"] == speeches


BITS = [
    "»",
    "«",
    ". ",
    ", ",
    " ",
    "\n\n",
    "\f",
    "7",
    "Kapitel 2",
    "Er sagte",
    "es sei spät",
    "a b c",
]
RANGES = st.lists(st.lists(st.integers(0, 60), min_size=2, max_size=2).map(sorted), max_size=3)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.sampled_from(BITS), max_size=20).map("".join), RANGES, RANGES)
def test_no_stretch_crosses_a_heading_whatever_the_markup(nlp, text, quotations, headings):
    markup = {"quotations": quotations, "headings": headings}
    words = split_words(text, **markup)
    edges = [edge for pair in zip(words.starts, words.ends, strict=True) for edge in pair]
    assert edges == sorted(edges)
    (found,) = nlp.get_pipe("stwr_classifier").predict(
        [to_doc(Record("a", text, source=markup), nlp)]
    )
    for stretch in found:
        start, end = words.find(stretch.start_char, stretch.end_char)
        assert all(end <= a or b <= start or a <= start < end <= b for a, b in words.headings)
