import pytest
from project import ROOT

from spacy_stwr import Character
from spacy_stwr.characters.linking.nicknames import are_variants
from spacy_stwr.characters.text import Text
from spacy_stwr.characters.vocabulary import PERSONS, make_key
from spacy_stwr.german.words import split_words


def annotate(nlp, text, cast=None):
    doc = nlp.make_doc(text.replace(" / ", "\n\n"))
    if cast is not None:
        doc._.stwr_cast = cast
    return nlp(doc)


def speakers(doc):
    direct = (s for s in doc.spans["stwr"] if s.label_ == "direct" and s._.stwr_level == 1)
    return [" & ".join(c.name for c in span._.stwr_characters) for span in direct]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Baron Geert von Tessin trat ein. / »Guten Abend«, sagte Tessin. / "
            "»Du kommst spät«, sagte Anna. / »Der Weg war weit«, sagte Geert.",
            ["Geert von Tessin", "Anna", "Geert von Tessin"],
        ),
        (
            "»Komm«, sagte Frau Lohse. / »Gleich«, sagte Lohse. / »Jetzt«, rief die Lohse.",
            ["Frau Lohse", "Lohse", "Frau Lohse"],
        ),
        ("»Steigen Sie ein«, sagte der Kutscher. / »Danke«, sagte Anna.", ["Kutscher", "Anna"]),
        (
            "»Komm«, sagte die Mutter. / »Gleich«, sagte Karl. / »Jetzt«, rief die Mama.",
            ["Mutter", "Karl", "Mutter"],
        ),
        (
            "»Hü«, rief Boten-Simon. / »Halt«, sagte Anna. / »Brr«, rief Simon. / "
            "»Danke«, sagte Anna. / »Gern«, sagte Boten-Simon.",
            ["Boten-Simon", "Anna", "Boten-Simon", "Anna", "Boten-Simon"],
        ),
        (
            "»Wer da?« rief das Fränzchen. / »Ich«, sagte Karl. / »Komm«, sagte das Fränzchen. / "
            "»Gern«, sagte Karl. / »Geh nun«, sagte Franziska.",
            ["Fränzchen", "Karl", "Fränzchen", "Karl", "Fränzchen"],
        ),
        (
            "Karl Sturm trat ein. / »Da bist du«, sagte Vater Sturm. / »Ja«, sagte Karl.",
            ["Vater Sturm", "Karl Sturm"],
        ),
        (
            "»Reisen Sie nach Tessow«, sagte Wendeke. / »Tessow ist weit«, sagte Anna. / "
            "»Es lohnt«, sagte Wendeke. / »Tessow also«, sagte Anna. / "
            "Sie freute sich, daß Wendeke Tessow empfahl.",
            ["Wendeke", "Anna"] * 2,
        ),
        ("»Nein«, sagte K. / »Doch«, sagte Ida. / " * 3, ["K.", "Ida"] * 3),
        ("Karl stand am Tor. / »Wer ist da?« rief Annas Stimme.", ["Anna"]),
        ("»Wir kommen«, riefen Max und Ida.", ["Max & Ida"]),
        ("»Nein«, sagte Carl. / »Doch«, sagte Ida. / »Nie«, sagte Karl.", ["Carl", "Ida", "Carl"]),
        (
            "„Das ist falsch“, sagte der Sprecher des Verbandes, Michael Rehwald, am Montag.",
            ["Michael Rehwald"],
        ),
        (
            "Bundeskanzlerin Angela Merkel besuchte Erfurt. „Wir bleiben“, sagte die Kanzlerin. "
            "„Das gilt“, sagte sie. „Ich komme wieder“, sagte Merkel.",
            ["Angela Merkel"] * 3,
        ),
    ],
)
def test_who_is_who(nlp, text, expected):
    assert speakers(annotate(nlp, text)) == expected


def test_two_given_characters_keep_their_words_for_a_mother(nlp):
    cast = [Character(name=n, descriptions=[d]) for n, d in [("Ida", "Mutter"), ("Eva", "Mama")]]
    text = "»Komm«, sagte die Mutter. / »Gleich«, sagte die Mama."
    assert speakers(annotate(nlp, text, cast)) == ["Ida", "Eva"]


def test_a_noun_that_always_means_one_woman_does_so_where_she_is_not_named(nlp):
    scene = "Mutter Lohse saß am Ofen. / »Komm«, sagte die Mutter. / »Gleich«, sagte Karl. / "
    walk = "Karl ging über das Feld. " * 80
    text = f"{scene * 5}{walk} / »Da bist du«, sagte die Mama. / {walk}"
    assert set(speakers(annotate(nlp, text))) == {"Mutter Lohse", "Karl"}


MEETING = "Anna fuhr nach Berlin. In Berlin traf sie Karl. / »Endlich«, sagte sie."


def test_pronouns_and_places_are_no_characters(nlp):
    cast = [(c.name, c.gender) for c in annotate(nlp, MEETING)._.stwr_cast]
    assert cast in ([("Anna", "female")], [("Anna", "female"), ("Karl", "male")])


@pytest.mark.xfail(raises=AssertionError, strict=True, reason="Karl is not quite likely enough")
def test_someone_who_has_just_been_met_is_addressed(nlp):
    doc = annotate(nlp, MEETING)
    assert [(c.name, c.gender) for c in doc._.stwr_cast] == [("Anna", "female"), ("Karl", "male")]


def test_the_narrator_is_a_character(nlp):
    (narrator, *_) = annotate(nlp, "Ich trat ein. / »Guten Tag«, sagte ich.")._.stwr_cast
    assert (narrator.narrator, narrator.names) == (True, ["ich"])


def test_a_given_cast_is_kept_and_added_to(nlp):
    text = "»Komm«, sagte Mieze. / »Gleich«, sagte Karl. / »Jetzt«, rief die Gräfin."
    given = Character("p7", "Marie Holt", ["Mieze"], ["Gräfin"], "female")
    doc = annotate(nlp, text, [given, Character(name="Otto")])
    assert speakers(doc) == ["Marie Holt", "Karl", "Marie Holt"]
    assert doc._.stwr_cast[0] == given
    assert [character.id for character in doc._.stwr_cast] == ["p7", "karl", "otto"]


@pytest.mark.parametrize("name", ["Anna Holt", "anna holt", "ANNA HOLT", "Frau Anna Holt"])
def test_a_name_alone_is_enough_for_a_given_character(nlp, name):
    assert speakers(annotate(nlp, "»Komm«, sagte Anna.", [Character(name=name)])) == [name]


def test_a_name_that_two_claim_is_resolved_by_context(nlp):
    cast = [Character(name=f"{n} Holt", names=[n, "Holt"], gender="male") for n in ("Otto", "Paul")]
    rain = "Es regnete den ganzen Tag, und die Wege waren schlecht. " * 30
    text = (
        "Otto saß am Ofen. Otto las. / »Es ist kalt«, sagte Holt. / "
        f"{rain} / Paul ritt durch den Wald. Paul fror. / »Es ist weit«, sagte Holt."
    )
    assert speakers(annotate(nlp, text, cast)) == ["Otto Holt", "Paul Holt"]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Lene", "Magdalene", True),
        ("Röschen", "Rosa", True),
        ("Fritz", "Friedrich", True),
        ("Berta", "Dagobert", False),
        ("Anna", "Emma", False),
    ],
)
def test_nicknames(one, other, expected):
    assert are_variants(make_key(one), make_key(other)) == expected


def test_a_name_is_one_unit():
    text = Text(split_words("Dr. Pink-Heinrich nahm Effi's Hut. Er ging."))
    assert text.forms == ["Dr", "Pink-Heinrich", "nahm", "Effis", "Hut", ".", "Er", "ging", "."]
    assert text.characters(0, 2) == (0, 17)


@pytest.mark.parametrize("word", ["Einige", "Manche", "Viele"])
def test_an_indefinite_pronoun_is_no_character(nlp, word):
    doc = annotate(nlp, f"Anna trat in den Saal. {word} riefen: »Da ist sie ja!«")
    assert word not in [character.name for character in doc._.stwr_cast]


def test_a_wife_is_not_the_fraeulein_of_her_surname(nlp):
    text = (
        "Hulda Ahrens trat ein. / »Guten Tag«, sagte Fräulein Hulda. / Es wurde Abend. / "
        "»Wo bleibt das Kind?« fragte Frau Ahrens."
    )
    assert speakers(annotate(nlp, text)) == ["Hulda Ahrens", "Frau Ahrens"]


def test_a_surname_with_an_article_is_the_fraeulein_where_there_is_no_wife(nlp):
    text = (
        "Hulda Ahrens trat ein. / »Guten Tag«, sagte Fräulein Ahrens. / "
        "»Willkommen«, sagte Karl. / »Wo bleibt das Kind?« fragte die Ahrens."
    )
    assert speakers(annotate(nlp, text)) == ["Hulda Ahrens", "Karl", "Hulda Ahrens"]


def test_a_surname_in_s_is_no_genitive_where_it_speaks(nlp):
    text = "»Steigt ab«, sagte Peters. / »Gern«, sagte Anna. / »Dann kommt«, sagte Peters."
    assert speakers(annotate(nlp, text)) == ["Peters", "Anna", "Peters"]


def test_the_narrator_is_who_answers_to_a_name_in_spite_of_a_slip(nlp):
    talk = "»Wohin gehst du, Georg?« fragte Anna. / »An den Hafen«, sagte ich. / "
    text = talk * 8 + "»Georg, Georg!« sagte ich. / »Du redest mit dir selbst«, sagte Anna."
    (narrator,) = (c for c in annotate(nlp, text)._.stwr_cast if c.narrator)
    assert (narrator.name, narrator.gender) == ("Georg", "male")


@pytest.mark.parametrize(("call", "gender"), [("lieber", "male"), ("liebe", "female")])
def test_an_endearment_tells_the_gender_of_an_unknown_name(nlp, call, gender):
    text = f"»Komm, {call} Tjorve«, sagte Anna. / »Gleich«, sagte Tjorve. / " * 3
    assert {c.name: c.gender for c in annotate(nlp, text)._.stwr_cast}["Tjorve"] == gender


def test_a_name_in_quotation_marks_is_a_title(nlp):
    text = "Anna saß an Deck. Neben ihnen lag die »Luise« im Hafen. / »Morgen«, sagte sie."
    assert [character.name for character in annotate(nlp, text)._.stwr_cast] == ["Anna"]


@pytest.mark.parametrize("noun", ["Schwiegersohn", "Geheimrätin", "Dienerin", "Waschfrau"])
def test_a_noun_for_people_is_no_thing(nlp, noun):
    assert (
        nlp.get_pipe("stwr_characters").engine.weights.vocabulary.look_up(noun).category in PERSONS
    )


def test_a_womans_surname_with_its_article_is_a_name(nlp):
    scene = (
        "Geheimrätin Zwicker saß am Tisch. / »Nun?« fragte die Zwicker. / Die Zwicker lachte. / "
    )
    [character] = annotate(nlp, scene * 3)._.stwr_cast
    assert "Zwicker" in character.names


def test_whom_a_cast_leaves_out_keeps_their_speeches(nlp):
    text = (ROOT / "examples/erzaehlung.txt").read_text("utf-8")
    plain, doc = nlp(text), nlp.make_doc(text)
    doc._.stwr_cast = [Character(name="Johanna")]
    for old, new in zip(plain.spans["stwr"], nlp(doc).spans["stwr"], strict=True):
        if [c.name for c in old._.stwr_characters] not in ([], ["Johanna Wendt"]):
            assert new._.stwr_characters == old._.stwr_characters
            assert new._.stwr_character_score == old._.stwr_character_score


@pytest.mark.parametrize("row", ["Anna Reber", "Conrad Reber"])
def test_a_row_does_not_claim_a_relative_by_the_surname(nlp, row):
    text = (
        "Anna trat zu Conrad.\n\n»Komm«, sagte Anna.\n\n»Gleich«, sagte Conrad.\n\n"
        "Der alte Reber sah Anna und Conrad nach.\n\n»Bleibt«, rief Reber."
    )
    doc = nlp.make_doc(text)
    doc._.stwr_cast = [Character(name=row)]
    assert speakers(nlp(doc)) == [
        row if n in row.split()[:1] else n for n in ("Anna", "Conrad", "Reber")
    ]


def test_a_row_may_be_an_initial(nlp):
    doc = nlp.make_doc("Fritz sah K. an.\n\n»Wohin?« fragte K.\n\n»Heim«, sagte Fritz.\n\n" * 4)
    doc._.stwr_cast = [Character(name="Landvermesser", names=["K."]), Character(name="Fritz")]
    assert speakers(nlp(doc)) == ["Landvermesser", "Fritz"] * 4
