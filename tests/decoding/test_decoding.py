"""The decoder, on probabilities that the tests write themselves."""

from dataclasses import replace

import numpy
import pytest
from markup import from_markup, to_markup

from spacy_stwr.decoding.conventions import apply_conventions
from spacy_stwr.decoding.extents import find_best_extents
from spacy_stwr.decoding.settings import Decoding, Rules
from spacy_stwr.decoding.stretches import find_stretches
from spacy_stwr.decoding.tidying import tidy
from spacy_stwr.decoding.utterances import number_utterances
from spacy_stwr.engines.examples import make_example
from spacy_stwr.engines.protocol import CHANNELS, COLUMN, Candidate, Prediction
from spacy_stwr.german.words import split_words
from spacy_stwr.records import to_doc
from spacy_stwr.schema import TYPES


def example_of(record, nlp):
    doc = to_doc(record, nlp)
    return make_example(doc, doc)


def candidates_of(marked):
    record = from_markup(marked)
    words = split_words(record.text)
    return words, [
        Candidate(*words.find(s.start_char, s.end_char), s.type) for s in record.stretches
    ]


@pytest.mark.parametrize(
    "marked",
    [
        "Sie fragte, [indirect ob der Zug schon fort sei].",
        "[direct »Kommst du?«] [direct »Nein.«]",
        "[direct »Er rief: [direct ›Halt!‹] und [reported bat um Hilfe].«]",
        "[direct »Sie schrie: [direct ›Feuer!‹]«] Dann war es still.",
    ],
)
def test_targets_decode_to_the_stretches_that_made_them(nlp, marked):
    record = from_markup(marked)
    example = example_of(record, nlp)
    found = find_stretches(example.words, Prediction(CHANNELS, example.targets), Decoding())
    assert to_markup(replace(record, stretches=found)) == marked


def test_idle_rules_leave_a_prediction_as_it_is():
    words = split_words("Er sagte: Nein.\n\n»" + "Ja, ja. " * 20 + "Sie rief: ›Halt!‹« Gut.")
    scores = numpy.random.default_rng(0).random((len(words), len(CHANNELS)), dtype="f")
    prediction = Prediction(CHANNELS, scores)
    idle = Rules(doubt=0, trust=0, inner_speech=0, edge_at_paragraph=0)
    assert (apply_conventions(prediction, words, idle).scores == scores).all()
    assert (apply_conventions(prediction, words, Rules()).scores != scores).any()


def test_the_four_type_channels_are_enough():
    words = split_words("Er glaubte, es sei spät.")
    scores = numpy.zeros((len(words), 4), dtype="f")
    scores[3:6, TYPES.index("indirect")] = 0.8
    (stretch,) = find_stretches(words, Prediction(TYPES, scores), Decoding())
    assert (stretch.start_char, stretch.end_char, stretch.score) == (12, 23, 0.8)
    assert (stretch.medium, stretch.nonfactual, stretch.speakers) == (None, None, [])


def test_a_short_dip_does_not_part_a_stretch():
    scores = numpy.array([0.1, 0.9, 0.9, 0.3, 0.9, 0.9, 0.1], dtype="f")
    starts, ends = numpy.eye(7, dtype="f")[[1, 5]] * 0.9 + 0.01
    assert find_best_extents(scores, starts, ends, threshold=0.5, rules=Rules()) == [(1, 6)]


def decode(nlp, marked, change, **rules):
    """Decode the targets of a marked-up text, after `change` has made them less sure."""
    record = from_markup(marked)
    example = example_of(record, nlp)
    decoding = Decoding(rules=Rules(**rules))
    scores = example.targets * 0.98 + 0.01
    change(example.words, lambda name: scores[:, COLUMN[name]])
    found = find_stretches(example.words, Prediction(CHANNELS, scores), decoding)
    return to_markup(replace(record, stretches=found))


@pytest.mark.parametrize("framed", [True, False])
def test_unmarked_speech_is_believed_where_frames_show_the_habit(nlp, framed):
    marked = "[direct Ich gehe], sagte er. [direct Ich auch.]"

    def change(words, channel):
        channel("frames")[3:6] = framed

    found = decode(nlp, marked, change, doubt=6.0)
    assert found == (marked if framed else "Ich gehe, sagte er. Ich auch.")


@pytest.mark.parametrize("dash", ["–", "—", "-"])
def test_a_dash_that_opens_a_paragraph_counts_as_a_mark(nlp, dash):
    def change(words, channel):
        channel("direct")[:] *= 0.8

    dialogue = f"[direct {dash} Wohin so spät?]\n\nEs schneite.\n\n[direct {dash} Zur Mühle.]"
    assert decode(nlp, dialogue, change) == dialogue
    aside = f"Es schneite. [direct {dash} Zur Mühle.]"
    assert decode(nlp, aside, change) == from_markup(aside).text


def test_an_excerpt_may_begin_inside_a_speech(nlp):
    marked = "[direct Der Weg war weit, und es wurde Nacht.«] Er schwieg."

    def change(words, channel):
        channel("direct")[:9] = 0.2
        channel("direct_start")[0] = 0.2

    assert decode(nlp, marked, change) == marked


def test_inner_marks_after_a_colon_are_speech(nlp):
    marked = "[direct »Er rief: [direct ›Halt!‹] und lief.«]"

    def change(words, channel):
        for suffix in ("", "_start", "_end"):
            channel(f"nested_direct{suffix}")[:] = 0.01

    assert decode(nlp, marked, change) == marked


def test_without_a_judge_the_likelier_of_two_types_on_the_same_words_is_kept():
    words = split_words("Er glaubte, es sei spät.")
    scores = numpy.zeros((len(words), 4), dtype="f")
    scores[3:6, [TYPES.index("indirect"), TYPES.index("reported")]] = 0.7, 0.9
    (stretch,) = find_stretches(words, Prediction(TYPES, scores), Decoding())
    assert stretch.type == "reported"


def test_unknown_layers_and_double_types_are_masked(nlp):
    record = from_markup("Er dachte, [indirect es sei spät].")
    record.annotated = ("indirect", "reported")
    record.stretches[0].other_types = ("reported",)
    known = example_of(record, nlp).known
    assert known[:, COLUMN["indirect"]].tolist() == [1, 1, 1, 0, 0, 0, 1]
    assert not known[:, [COLUMN["direct"], COLUMN["speakers"], COLUMN["thought"]]].any()


@pytest.mark.parametrize(
    ("raw", "tidied"),
    [
        ("»[direct Komm],« bat sie.", ["»Komm,«"]),
        ("Er sagte[indirect , es sei spät].", ["es sei spät"]),
        ("Er schwieg[reported .] Dann ging er.", []),
        ("[direct »Er sagt: [direct ›Nein‹]«]", ["»Er sagt: ›Nein‹«", "›Nein‹"]),
    ],
)
def test_edges_are_tidied(raw, tidied):
    words, candidates = candidates_of(raw)
    assert [
        words.text[slice(*words.characters(*c[:2]))] for c in tidy(candidates, words, Rules())
    ] == tidied


def test_a_stretch_that_crosses_a_speech_is_clipped():
    words = split_words("»Er bat sie um Geld« und ging")
    crossing = [Candidate(0, 7, "direct"), Candidate(1, 9, "reported")]
    assert tidy(crossing, words, Rules()) == [
        Candidate(0, 7, "direct"),
        Candidate(1, 7, "reported"),
    ]


@pytest.mark.parametrize(
    ("marked", "numbers"),
    [
        ("[direct »Komm«], bat sie, [direct »es eilt.«]", [1, 1]),
        ("[direct »Komm«], bat sie. [direct »Es eilt.«]", [1, 2]),
        ("[direct »Ja.«] [direct »Nein.«]", [1, 2]),
        ("[direct »Ja«], sagte er, und sie rief: [direct »Nein.«]", [1, 2]),
        ("[direct »Sag, [indirect wer kam]«], bat sie, [direct »schnell.«]", [1, 2, 1]),
    ],
)
def test_utterances_are_numbered(marked, numbers):
    assert number_utterances(*candidates_of(marked), None, Rules()) == numbers
