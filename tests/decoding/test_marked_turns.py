from files import read_one
from markup import from_markup, to_markup
from project import ROOT

import spacy_stwr
from spacy_stwr.decoding.marked_turns import add_turns

PLAY = (
    "<TEI><text><body><stage>Anna. Karl.</stage><sp><speaker>ANNA.</speaker><p>Geh! "
    "<stage>Sie weint.</stage> Er sagt, es regne.</p><p>So.</p></sp></body></text></TEI>"
)


def test_a_turn_is_one_utterance_without_its_label_and_stage_directions():
    record = read_one(PLAY, "a.xml")
    marked = record.text.replace("Anna. Karl.", "[direct Anna. Karl.]").replace(
        "Geh!", "[direct Geh!]"
    )
    found = from_markup(marked.replace("es regne", "[indirect es regne]")).stretches
    record.stretches = add_turns(found, record.source["turns"], record.text)
    assert " ".join(to_markup(record).split()) == (
        "Anna. Karl. ANNA. [direct Geh!] Sie weint. [direct Er sagt, [indirect es regne]. So.]"
    )
    assert [stretch.utterance for stretch in record.stretches] == [1, 1, None]


def test_each_sp_is_its_speakers_and_a_quotation_in_it_is_not(nlp):
    (doc,) = nlp.pipe(spacy_stwr.read(ROOT / "tests/faults/play.xml", nlp))
    direct = [span for span in doc.spans["stwr"] if span.label_ == "direct"]
    assert [(span._.stwr_level, span._.stwr_characters[0].name) for span in direct] == [
        *[(1, "Anna"), (1, "Karl"), (2, "Wirt")],
        *[(1, "Anna"), (1, "Karl"), (1, "Anna")],
    ]


def test_a_title_beside_the_turns_is_no_speech_but_a_framed_quotation_is():
    record = from_markup(
        "[direct Der Graf.] [direct »Ja«], rief er. ANNA. " + "Geh doch fort! " * 4
    )
    title, quoted = record.stretches
    quoted.frames, start = [(16, 24)], record.text.index("Geh")
    turn = [[start - 6, len(record.text)], [start, len(record.text) - 1]]
    found = add_turns([title, quoted], [turn], record.text)
    assert [stretch.start_char for stretch in found] == [quoted.start_char, start]


def test_a_quotation_on_the_line_of_a_turn_is_no_title():
    record = from_markup("Anna: »Geh doch endlich fort von hier!« Sie weint. [direct »Geh!«]")
    end = record.text.index(" Sie")
    found = add_turns(record.stretches, [[[0, end], [6, end]]], record.text)
    assert [stretch.extent for stretch in found] == [(6, end), record.stretches[0].extent]


def test_an_sp_with_only_a_stage_direction_is_no_utterance():
    silent = "<sp><speaker>KARL</speaker><stage>geht ab.</stage></sp></body>"
    record = read_one(PLAY.replace("</body>", silent), "a.xml")
    assert {s.utterance for s in add_turns([], record.source["turns"], record.text)} == {1}
