import csv
import io
import textwrap
from dataclasses import replace

import pytest
from books import docx, page, paragraph, pdf, typed
from files import tei
from project import ROOT

import spacy_stwr
from spacy_stwr import Character
from spacy_stwr.cli import main
from spacy_stwr.corrections.manual import has_corrections, set_manually
from spacy_stwr.records import to_record

FAULTS = ROOT / "tests/faults/turns"
INTERVIEW = (FAULTS / "interview.txt").read_text("utf-8")
PARAGRAPHS = INTERVIEW.strip().split("\n\n")
EXCHANGE = [("TAGBLATT", "Hanna Reuter"), ("Hanna Reuter", "TAGBLATT")] * 4


def list_turns(doc):
    return [s for s in doc.spans["stwr"] if s.label_ == "direct" and s._.stwr_level == 1]


def list_roles(doc):
    return [
        tuple(c.name for c in (*span._.stwr_characters, *span._.stwr_addressees))
        for span in list_turns(doc)
    ]


def as_cell(text):
    csv.writer(table := io.StringIO()).writerows([["text"], [text]])
    return table.getvalue().encode()


def test_an_interview_has_its_turns_and_what_is_reported_in_them(nlp):
    doc = nlp(INTERVIEW)
    assert list_roles(doc) == EXCHANGE
    assert list_turns(doc)[-1].text == "Sonst würde ich morgens nicht aufstehen."
    (inner,) = (span for span in doc.spans["stwr"] if span.text.startswith("das sei zu teuer"))
    assert (inner._.stwr_level, inner._.stwr_characters[0].name) == (2, "Minister")


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("txt", INTERVIEW.replace("\n", "\r\n").encode("cp1252")),
        ("docx", docx(*map(paragraph, PARAGRAPHS))),
        ("html", page("".join(f"<p>{own}</p>" for own in PARAGRAPHS)).encode()),
        ("pdf", pdf(typed([ln for own in PARAGRAPHS for ln in [*textwrap.wrap(own, 70), ""]]))),
        ("csv", as_cell(INTERVIEW)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_format_has_the_same_turns(nlp, tmp_path, suffix, content):
    (path := tmp_path / f"interview.{suffix}").write_bytes(content)
    (doc,) = nlp.pipe(spacy_stwr.read(path, nlp))
    assert list_roles(doc) == EXCHANGE


def test_a_heckle_is_the_hecklers_and_the_speech_goes_on(nlp):
    doc = nlp((FAULTS / "debate.txt").read_text("utf-8"))
    turns = list_turns(doc)
    assert [(s._.stwr_characters[0].name.split()[-1], s.text[:13]) for s in turns] == [
        *[("Lorenz", "Die Sitzung i"), ("Albers", "Frau Präsiden"), ("Kern", "Rechnen Sie d")],
        *[("Albers", "Wir haben nac"), ("Lorenz", "Nächster Redn"), ("Kern", "Frau Präsiden")],
        ("Albers", "Unsinn!"),
    ]
    assert turns[1]._.stwr_utterance == turns[3]._.stwr_utterance != turns[2]._.stwr_utterance
    assert turns[2]._.stwr_addressees[0].name == "Maria Albers"
    assert not any("Beifall" in span.text for span in doc.spans["stwr"])


def test_colons_that_are_no_labels_give_no_speech(nlp):
    assert list_turns(nlp((FAULTS / "no-turns.txt").read_text("utf-8"))) == []


def test_a_heckler_without_a_name_is_nobody_of_the_cast(nlp):
    doc = nlp("Holt: Wir zahlen! (Zuruf: Nie!)\n\nKern: Wann?\n\nHolt: Morgen.")
    assert list_roles(doc)[:2] == [("Holt", "Kern"), ()]


def test_the_speaker_of_an_sp_without_who_is_its_label(nlp, tmp_path):
    turns = [("Anna.", "Kommst du?"), ("Karl.", "Nein!"), ("Anna.", "Ich warte.")]
    body = "".join(f"<sp><speaker>{name}</speaker><p>{words}</p></sp>" for name, words in turns)
    (path := tmp_path / "play.xml").write_text(tei(body), "utf-8")
    (doc,) = nlp.pipe(spacy_stwr.read(path, nlp))
    assert list_roles(doc) == [("Anna", "Karl"), ("Karl", "Anna"), ("Anna", "Karl")]


def test_labelled_turns_are_nobodys_manual_work(nlp, tmp_path):
    doc = nlp(INTERVIEW)
    first = to_record(doc)
    assert not has_corrections(first)
    assert to_record(nlp(doc)) == first
    for suffix in ("jsonl", "xml"):
        spacy_stwr.write([doc], path := tmp_path / f"out.{suffix}")
        assert not has_corrections(to_record(next(iter(spacy_stwr.read(path, nlp)))))
        assert main(["annotate", str(FAULTS / "debate.txt"), "-o", str(path)]) == 0


def test_a_persons_choice_goes_before_the_label(nlp):
    doc = nlp(INTERVIEW)
    list_turns(doc)[2]._.stwr_characters = [Character(name="Otto")]
    speakers = [speaker for speaker, *_ in list_roles(nlp(doc))]
    assert speakers[:5] == ["TAGBLATT", "Hanna Reuter", "Otto", "Hanna Reuter", "TAGBLATT"]


def test_a_users_cast_renames_the_labels_that_it_lists(nlp):
    doc = nlp.make_doc(INTERVIEW)
    doc._.stwr_cast = [Character(name="Max Holt", names=["Tagblatt"])]
    assert list_roles(nlp(doc))[:2] == [("Max Holt", "Hanna Reuter"), ("Hanna Reuter", "Max Holt")]


def test_a_correction_in_a_review_moves_no_other_labelled_turn(nlp):
    record = to_record(nlp(INTERVIEW))
    before = [replace(stretch) for stretch in record.stretches]
    assistant = nlp.get_pipe("stwr_characters").engine.make_assistant(record)
    first = set_manually(before[0], "characters", characters=["hanna-reuter"], addressees=[])
    edited = replace(record, stretches=[first, *record.stretches[1:]])
    updated = assistant.update(record, edited, lambda stretch: False)
    assert [s for s in updated[1:] if s.type == "direct"] == [
        s for s in before[1:] if s.type == "direct"
    ]


def test_a_label_shows_its_speakers_gender(nlp):
    labels = {"DER DICHTER": "male", "DIE JUNGE FRAU": "female", "SCHAUSPIELERIN": "female"}
    doc = nlp("".join(f"{label}. Wer da?\n\n" for label in [*labels, *labels]))
    assert {character.name: character.gender for character in doc._.stwr_cast} == labels


@pytest.mark.parametrize(("label", "interviewer"), [("SZ: ", ["SZ"]), ("", [])])
def test_an_interviewee_is_one_character_though_questions_have_no_label(nlp, label, interviewer):
    doc = nlp(
        f"{label}Wie geht es Ihnen?\n\nEva Kern: Gut.\n\nDas klingt nicht so.\n\n"
        "Kern: Doch. Wir bauen.\n\nTreten Sie wieder an?\n\nKern: Das weiß ich nicht."
    )
    speakers = [[c.name for c in span._.stwr_characters] for span in list_turns(doc)]
    assert speakers == [interviewer, ["Eva Kern"]] * 3


def test_an_answer_around_a_subheading_is_one_utterance(nlp, tmp_path):
    body = "<p>Holt: Wer zahlt?</p><p>Kern: Das Land.</p><h2>Streit</h2><p>Auch ich zahle.</p>"
    (path := tmp_path / "web.html").write_text(
        page(f"{body}<p>Holt: Wann?</p><p>Kern: Bald.</p>"), "utf-8"
    )
    (doc,) = nlp.pipe(spacy_stwr.read(path, nlp))
    _, before, after, *_ = list_turns(doc)
    assert (after.text, after._.stwr_characters[0].name) == ("Auch ich zahle.", "Kern")
    assert before._.stwr_utterance == after._.stwr_utterance
