"""What is left of segments that are all positive for one type."""

import numpy
import pytest
from markup import from_markup, to_markup

from spacy_stwr.decoding.settings import Decoding
from spacy_stwr.decoding.stretches import find_stretches
from spacy_stwr.engines.protocol import Prediction
from spacy_stwr.engines.segments.trimming import CHANNELS, score_words
from spacy_stwr.features.view import View
from spacy_stwr.german.lists import shipped_lists
from spacy_stwr.schema import TYPES, Record


@pytest.mark.parametrize(
    "marked",
    [
        "[direct »Ja«], sagte er, [direct »ich komme, wenn ich kann.«]",
        "[direct »Kommst du?«] [direct »Nein.«] – [direct »Schade.«]",
        "[direct Nein], sagte der Vater, [direct das glaube ich nicht. Geh!]",
        "Darauf die Antwort: [direct Ich komme nicht.]",
        "[indirect Er sei krank], sagte er, [indirect er könne nicht kommen].",
        "Die Frage, [indirect ob er komme].",
        "[indirect Daß er käme, wenn er könne, und bliebe].",
        "Er versprach [indirect zu kommen].",
        "[reported Sie lobte den »Faust«]. [reported Er schalt und drohte].",
        "[free_indirect Wo war sie? Richtig, sie war in Kessin.]",
    ],
)
def test_trimming(shipped, marked):
    record = from_markup(marked)
    doc = shipped("features")(record.text)
    view = View(doc, list(doc.spans["stwr_segments"]), shipped_lists())
    probabilities = numpy.zeros((len(view.starts), len(TYPES)), dtype=numpy.float32)
    probabilities[:, TYPES.index(record.stretches[0].type)] = 0.9
    prediction = Prediction(CHANNELS, score_words(view, probabilities))
    stretches = find_stretches(view.tokens.words, prediction, Decoding())
    assert to_markup(Record("", record.text, stretches)) == marked
