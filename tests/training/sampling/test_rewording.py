import re

from markup import from_markup

from spacy_stwr.training.sampling.rewording import with_reworded_frames


def reword(marked, cue, speaker):
    """The new text, and the last stretch's medium, frame, cue and speaker."""
    record = from_markup(marked)
    start = record.text.index(cue)
    end = record.text.index(speaker, start + len(cue)) + len(speaker)
    for stretch in record.stretches:
        stretch.medium, stretch.frames = "speech", [(start, end)]
        stretch.cues, stretch.speakers = [(start, start + len(cue))], [(end - len(speaker), end)]
    record = with_reworded_frames(record)
    last = record.stretches[-1]
    links = (record.text[slice(*extent)] for extent in last.frames + last.cues + last.speakers)
    return record.text, last.medium, *links


def test_what_is_said_to_oneself_is_thought():
    assert reword("[direct »Nun«], sagte ich, [direct »wohin?«]", "sagte", "ich") == (
        "»Nun«, fragte ich mich, »wohin?«",
        *("thought", "fragte ich mich", "fragte", "ich"),
    )


def test_words_to_another_stay_speech():
    found = reword("[direct »Kommst du?«] fragte er.", "fragte", "er")
    assert found[:2] == ("»Kommst du?« fragte er.", "speech")


def test_an_addressee_comes_before_the_speaker():
    _, medium, frame, *links = reword("[direct »Fort!«] schrie der Alte.", "schrie", "Alte")
    assert re.fullmatch(r"schrie de[mnr] \w+ der Alte zu", frame)
    assert (medium, *links) == ("speech", "schrie", "Alte")


def test_a_name_gets_a_particle_and_is_the_speaker_as_a_whole():
    text, *_, speaker = reword("[direct »Ja«], meinte Berta. Es schneite.", "meinte", "Berta")
    assert re.fullmatch(r"Berta (von|van|de)( der)? \w+", speaker)
    assert text == f"»Ja«, meinte {speaker}. Es schneite."
