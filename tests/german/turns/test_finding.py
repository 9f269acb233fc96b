import textwrap
import unicodedata

import pytest

from spacy_stwr.german.turns.finding import find_turns
from spacy_stwr.german.turns.speakers import join_names

SCENE = [
    ("Der Wirt", "Wer klopft da noch so spät in der Nacht?"),
    ("Anna", "Ich bin es. (Sie tritt ein.) Habt Ihr ein Zimmer für mich?"),
    ("Der Wirt", "Nein."),
    ("Die junge Magd", "Doch, Herr! Das kleine unter dem Dach."),
    ("Anna", "Dann nehme ich das."),
]


def spoken(text, headings=()):
    return [
        ("+".join(turn.names), *(" ".join(text[start:end].split()) for start, end in turn.spoken))
        for turn in find_turns(text, headings)
    ]


@pytest.mark.parametrize(
    "style", ["{}. {}", "{}: {}", "{}\n{}", "{}.\n\n{}", "{} (leise). {}", "**{}:** {}"]
)
@pytest.mark.parametrize("case", [str, str.upper])
@pytest.mark.parametrize("gap", ["\n\n", "\n", "\r\n\r\n"])
def test_a_play_has_the_same_turns_in_every_style(style, case, gap):
    turns = [style.format(case(name), textwrap.fill(speech, 30)) for name, speech in SCENE]
    assert spoken(gap.join(["Erster Auftritt", "(Eine Stube.)", *turns])) == [
        (case(name), *speech.split(" (Sie tritt ein.) ")) for name, speech in SCENE
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("taz: Wie geht es?\nReuter: Gut.\ntaz: Und sonst?", "taz Reuter taz"),
        ("ZEIT: Wie geht es?\nReuter: Gut.\nZEIT: Und sonst?", "ZEIT Reuter ZEIT"),
        ("[00:01] I: Wie war das?\n[00:05] B1: Schön.\n[00:09] I: Und?", "I B1 I"),
        ("Anna: Kommst du?\nKarl: Nein.", "Anna Karl"),
        ("Anna: Kommst du? Karl: Nein. Anna: Schade.", "Anna Karl Anna"),
        ("ANNA Kommst du?\nKARL Nein.\nANNA UND KARL Ach!\nANNA Geh!", "ANNA KARL ANNA+KARL ANNA"),
        ("Richter: Wo?\nZeuge: Dort. – Richter: Wann?\nZeuge: Um acht.", "Richter Zeuge " * 2),
        ("Holt: Wo?\n\nKern: Dort.\n\nUnd wann?\n\nKern: Um acht.", "Holt Kern Holt Kern"),
    ],
)
def test_labels_as_people_type_them(text, names):
    assert [name for name, *_ in spoken(text)] == names.split()


def test_decomposed_umlauts_are_letters():
    text = unicodedata.normalize("NFD", "MÜLLER. Wer da?\n\nJÄGER. Ich.\n\nMÜLLER. Geh!")
    assert [speech for _, speech in spoken(text)] == ["Wer da?", "Ich.", "Geh!"]


@pytest.mark.parametrize(
    "text",
    [
        "Zutaten: Mehl\nZubereitung: Rühren Sie!\nZutaten: Ei\nZubereitung: Kochen Sie!",
        "Tore: 1:0 Holt\nZuschauer: 500\n\nTore: 2:0 Kern\nZuschauer: 300",
        "Montag.\n\nIch bin müde.\n\nDienstag.\n\nIch auch.\n\nMontag.\n\nWieder ich.",
        "Anna sagte: Kommst du?\n\nKarl rief: Nein!\n\nAnna sagte: Schade!",
        "Holt: Wir bleiben!\n\nDer Rat tagte lange.\n\nKritik: Wir zahlen zu viel!",
        "»Ja.«\n\n»Nein.«\n\n" * 3 + "Anna: Wo?\n\nKarl: Hier!\n\nAnna: Wo?\n\nDann ging sie.",
    ],
)
def test_other_colons_and_short_lines_are_no_labels(text):
    assert spoken(text) == []


def test_what_stands_between_and_after_the_turns_of_an_interview_is_not_spoken():
    paragraphs = [
        *("Holt: Was messen Sie?", "Reuter: Das Wasser in allen Brunnen.", "Die Folge: Ich reise."),
        *("Blick nach vorn", "Holt: Und morgen?", "Reuter: Da auch.", "Das Gespräch führte Holt."),
    ]
    assert spoken("\n\n".join(paragraphs)) == [
        ("Holt", "Was messen Sie?"),
        ("Reuter", "Das Wasser in allen Brunnen. Die Folge: Ich reise."),
        ("Holt", "Und morgen?"),
        ("Reuter", "Da auch."),
    ]


def test_a_scene_ends_at_a_heading_and_may_begin_with_its_people():
    paragraphs = [
        *("Anna. Kommst du?", "Karl. Nein!", "Anna leise zu ihm. Bitte!", "Zweiter Auftritt"),
        *("Anna. Karl.", "Karl. Da bin ich.", "Anna. Endlich!"),
    ]
    assert spoken("\n\n".join(paragraphs)) == [
        *[("Anna", "Kommst du?"), ("Karl", "Nein!"), ("Anna", "Bitte!"), ("Anna",)],
        *[("Karl", "Da bin ich."), ("Anna", "Endlich!")],
    ]


def test_a_turn_in_quotation_marks_ends_with_them():
    text = "Anna: »Kommst du?«\n\nSie stand auf.\n\nKarl: »Nein.«\n\nAnna: »Schade!«"
    assert spoken(text)[0] == ("Anna", "»Kommst du?«")


@pytest.mark.parametrize("marks", ["»«", "„“", '""'])
@pytest.mark.parametrize(
    ("turn", "expected"),
    [
        ("»Nein.« – Der Wirt tritt vor und schweigt.", ["»Nein.«"]),
        ("»Nein.«\nDer Wirt tritt vor und schweigt.", ["»Nein.«"]),
        ("»Nein.« – Zuruf eines Gastes: »Lüge!«", ["»Nein.«"]),
        ("»Nein.« –", ["»Nein.«"]),
        ("»Nein.« (Unruhe) »Niemals.« Er setzt sich.", ["»Nein.«", "»Niemals.«"]),
        ("»Er rief ›Halt‹ und ging.« Man lacht.", ["»Er rief ›Halt‹ und ging.«"]),
        ("»Nein. Ich war fort.", ["»Nein. Ich war fort."]),
    ],
)
def test_narration_after_a_quoted_turn_is_not_spoken(turn, expected, marks):
    table = str.maketrans("»«", marks)
    text = f"Anna: »Kommst du?«\n\nKarl: {turn}\n\nAnna: »Schade!«\n\nKarl: »Ja.«"
    assert spoken(text.translate(table))[1] == ("Karl", *(s.translate(table) for s in expected))


def test_a_turn_of_a_play_may_begin_with_a_quotation():
    text = "Anna: Was steht da?\n\nKarl: »Zu spät«, mehr nicht.\n\nAnna: Schade!\n\nKarl: Ja."
    assert spoken(text)[1] == ("Karl", "»Zu spät«, mehr nicht.")


def test_a_record_has_offices_parties_and_several_events_in_one_bracket():
    text = (
        "Präsidentin Ute Lorenz:\nIch gebe Ihnen das Wort.\n\n"
        "Dr. Jan Roth, Bundesminister für Bau und\nVerkehr:\nIch nenne drei Punkte.\n\n"
        "(Beifall bei der SPD – Dr. Eva\nKern [FDP]: Ach – wo denn? – Lachen bei der FDP – "
        "Zuruf von der CDU/CSU: Oh! – Zuruf: Nein!)\n\nErstens: Wir bauen.\n\n"
        "Präsidentin Ute Lorenz:\nIch danke Ihnen.\n\n(Schluss: 18.00 Uhr)\n\nAnlage 1"
    )
    assert spoken(text) == [
        ("Präsidentin Ute Lorenz", "Ich gebe Ihnen das Wort."),
        ("Dr. Jan Roth", "Ich nenne drei Punkte.", "Erstens: Wir bauen."),
        *[("Dr. Eva Kern", "Ach – wo denn?"), ("CDU/CSU", "Oh!"), ("", "Nein!")],
        ("Präsidentin Ute Lorenz", "Ich danke Ihnen."),
    ]


@pytest.mark.parametrize(
    ("names", "speakers"),
    [
        ("Hanna Reuter|Holt|Reuter|Holt|HR", 2),
        ("DER DICHTER|Graf|Dichter", 2),
        ("Frau Miller|Wurm|Miller", 3),
        ("Anna Reber|Wurm|Otto Reber|Wurm|Reber", 4),
        ("Anna Reber|Reber", 2),
    ],
)
def test_a_short_name_joins_the_one_full_name_that_it_can_stand_for(names, speakers):
    assert len(set(join_names(names.split("|")).values())) == speakers


def list_speakers(*paragraphs, gap="\n\n"):
    return [name for name, *_ in spoken(gap.join(paragraphs))]


ANSWERS = [
    *("Eva Kern: Gut. Ich bin zufrieden.", "Das klingt aber nicht so.", "Kern: Doch. Wir bauen."),
    *("Treten Sie wieder an?", "Kern: Das weiß ich nicht."),
]


@pytest.mark.parametrize("gap", ["\n\n", "\n"])
@pytest.mark.parametrize(("label", "name"), [("SZ: ", "SZ"), ("Holt: ", "Holt"), ("", "")])
def test_an_interviewer_has_one_label_or_none(label, name, gap):
    assert spoken(gap.join(["Ein Gespräch.", f"{label}Wie geht es Ihnen?", *ANSWERS])) == [
        *[(name, "Wie geht es Ihnen?"), ("Eva Kern", "Gut. Ich bin zufrieden.")],
        *[(name, "Das klingt aber nicht so."), ("Kern", "Doch. Wir bauen.")],
        *[(name, "Treten Sie wieder an?"), ("Kern", "Das weiß ich nicht.")],
    ]


def test_an_unlabelled_question_goes_to_neither_of_two_guests():
    assert list_speakers(
        *("Wer fängt an?", "Eva Kern: Ich.", "Und Sie?", "Jan Roth: Ich warte.", "Worauf?"),
        *("Roth: Auf uns.", "Stimmt das?", "Kern: Ja."),
    ) == ["", "Eva Kern", "", "Jan Roth", "", "Roth", "", "Kern"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("SZ: Und?|Kern: Wir bauen.|Wer sonst?|SZ: Sie also.", ["SZ", "Kern", "SZ"]),
        ("ANNA: Kommst du?|KARL: Nein.|Er steht auf.|KARL: Nie!", ["ANNA", "KARL", "", "KARL"]),
        ("Anna: »Wo?«|Karl: »Hier!«|Wo war sie?|Karl: »Komm!«", ["Anna", "Karl", "Karl"]),
    ],
)
def test_not_every_unlabelled_paragraph_is_the_first_speakers(text, names):
    assert list_speakers(*text.split("|")) == names


@pytest.mark.parametrize(
    "text",
    [
        "TOP 1: Geld|Diskussion: Wer zahlt? Wir nicht.|Beschluss: Wir sparen.|" * 3,
        "LAGE: Wir haben wenig.|MASSNAHME: Wir sparen.|" * 3,
        "Name: Anna Weber|" + "Position: Redakteurin|Aufgaben: Ich schrieb viel.|" * 2,
        "Was ist ein Reim?|Erklärung: Wir hören den gleichen Klang.|" * 3,
        "Wetter: Sonne.|Ich ging spazieren.|" * 3,
    ],
)
def test_the_fields_of_a_form_are_no_people_and_do_not_converse(text):
    assert list_speakers(*text.split("|")) == []


def test_people_need_not_ask_each_other_anything():
    assert list_speakers(*["Anna: Ich gehe.", "Herr Holt: Ich bleibe."] * 2) == [
        *["Anna", "Herr Holt"] * 2
    ]


@pytest.mark.parametrize("style", ["{}. {}.:", "{}.{}.:", "**{}. {}.**:", "{}. {}. (lacht):"])
def test_initials_with_stops_stand_for_the_full_name(style):
    asks, answers = style.format("P", "K"), style.format("Ö", "B")
    exchange = [f"{asks} Und dann?", f"{answers} Dann ging ich."]
    turns = spoken("\n\n".join(["Peter Klein: Wo?", "Dr. Özlem Bal: Hier.", *exchange * 2]))
    assert [speech for _, speech in turns] == ["Wo?", "Hier.", *["Und dann?", "Dann ging ich."] * 2]
    keys = join_names([name for name, _ in turns])
    assert [keys[name][-1] for name, _ in turns] == ["klein", "bal"] * 3


@pytest.mark.parametrize("gap", ["\n\n", "\n"])
@pytest.mark.parametrize(
    ("label", "name", "style"),
    [
        ("FRAU MÜLLER, leise:", "FRAU MÜLLER", "ANNA: {}|KARL: {}"),
        ("DR. KERN, zu Anna:", "DR. KERN", "ANNA: {}|KARL: {}"),
        ("MARIE leise:", "MARIE", "ANNA: {}|KARL: {}"),
        ("MARIE, leise.", "MARIE", "ANNA. {}|KARL. {}"),
        ("Anna, leise:", "Anna", "Anna: {}|Karl: {}"),
    ],
)
def test_a_stage_direction_without_brackets_is_part_of_the_label(label, name, style, gap):
    exchange = style.format("Kommst du?", "Nein!").split("|")
    turns = spoken(gap.join([*exchange, f"{label} Sei still.", *exchange]))
    assert [speech for _, speech in turns[1:3]] == ["Nein!", "Sei still."]
    assert turns[2][0] == name


@pytest.mark.parametrize(
    ("heading", "sequel"),
    [("Der Streit", ["Auch ich zahle."]), ("## Streit", ["Auch ich zahle."]), ("Zweiter Akt", [])],
)
def test_an_answer_goes_on_after_a_subheading(heading, sequel):
    text = (
        f"Holt: Wer zahlt?\n\nKern: Das Land.\n\n{heading}\n\nAuch ich zahle.\n\n"
        "Das Bad im Winter. © dpa\n\nDas Bad wurde 1970 gebaut.\n\nHolt: Wann?\n\nKern: Bald."
    )
    start = text.index(heading)
    assert spoken(text, [(start, start + len(heading))])[1] == ("Kern", "Das Land.", *sequel)


def test_a_label_may_follow_a_title_but_not_a_wrapped_line():
    lines = [
        *("Deutscher Bundestag – 20. Wahlperiode – 45.", "Sitzung", "Beginn: 9.00 Uhr"),
        *("Präsidentin Ute Lorenz:", "Die Sitzung ist eröffnet. Ich bitte Sie alle um", "Ruhe."),
        *("Jan Roth (SPD):", "Frau Präsidentin! Ich zitiere hier den Kollegen", "Otto Kern:"),
        *("Wir müssen sparen. Das sagte er uns noch im Mai.", "Eva Holt (FDP):", "Ich nicht!"),
    ]
    assert list_speakers(*lines, gap="\n") == ["Präsidentin Ute Lorenz", "Jan Roth", "Eva Holt"]
    lines = ["Ein Gespräch", "Holt: Wer zahlt das neue Bad?", "Kern: Wir.", "Holt: Wann denn das?"]
    assert list_speakers(*lines, gap="\n") == ["Holt", "Kern", "Holt"]
