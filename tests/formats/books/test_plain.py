import pytest
from files import marked, outline, read_one, seeded
from hypothesis import given
from hypothesis import strategies as st

from spacy_stwr.errors import InputError, StwrWarning

TEXT = "»Grüß Gott«, sagte der Förster – und schloß die Thür.\r\nSie hör-\r\nte es nicht.\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_keeps_its_characters_in_every_usual_encoding(encoding):
    record = read_one(TEXT.encode(encoding), "briefe/foerster.txt")
    assert (record.id, record.text, record.stretches) == ("foerster", TEXT, None)


@seeded
@given(
    st.lists(st.sampled_from(["»›", "‹«", "Süß", "ja", " ", "\n\n", "…", "–", "½", "€"])),
    st.sampled_from(["utf-8", "utf-16", "cp1252"]),
)
def test_thick_punctuation_hides_no_encoding(parts, encoding):
    text = "Er rief für sie: " + "".join(parts * 3)
    assert read_one(text.encode(encoding), "a.txt").text == text


@seeded
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"), min_size=1))
def test_valid_utf_8_is_never_taken_for_another_encoding(text):
    assert read_one(text.encode(), "a.txt", format="text").text == text


@pytest.mark.parametrize("text", [TEXT, "id,text\n" + "1,Ja\n" * 2000 + "2,für sie\n", "„Ja”\n"])
@pytest.mark.parametrize("stray", [b"\x92", b"\xe4", b"\xc3"])
def test_utf_8_with_a_stray_byte_is_refused_however_few_its_umlauts(text, stray):
    line = text.count("\n") + 1
    with pytest.raises(InputError, match=f"line {line} has the byte 0x{stray.hex().upper()}"):
        read_one(text.encode() + stray, "a.txt")


@pytest.mark.parametrize(
    "text", ["»Über den Fluß«, sagte er.", "Er rief, daß»Ja« genüge.", "»Ins Café…«"]
)
def test_windows_1252_that_resembles_garbled_utf_8_is_read(text):
    assert read_one(text.encode("cp1252"), "a.txt").text == text


def test_another_encoding_can_be_named():
    assert read_one(TEXT.encode("mac_roman"), "a.txt", encoding="mac_roman").text == TEXT


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("utf-8", "the file is not text in the encoding"), ("klar", "unknown encoding")],
)
def test_a_wrong_encoding_is_named(encoding, cause):
    with pytest.raises(InputError, match=f"a.txt: {cause} '{encoding}'"):
        read_one(TEXT.encode("cp1252"), "a.txt", encoding=encoding)


@seeded
@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"), min_size=1))
def test_any_text_comes_back_unchanged(text):
    record = read_one(text, "a.txt", encoding="utf-8", format="text")
    assert record.text == text
    assert all(0 <= s.start_char < s.end_char <= len(text) for s in record.sections)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_gutenberg_header_credit_and_footer_are_left_out(line_end):
    lines = [
        *("Title: Der Zug", "Author: Ida Berg", ""),
        *("*** START OF THIS PROJECT GUTENBERG EBOOK DER", "ZUG ***", "", ""),
        *("Produced by some", "volunteers", "", "Der Zug kam.", ""),
        *("End of the Project Gutenberg EBook of Der Zug", ""),
        *("*** END OF THIS PROJECT GUTENBERG EBOOK DER ZUG ***", "Licence"),
    ]
    record = read_one(line_end.join(lines), "zug.txt")
    assert record.text == "Der Zug kam."
    assert record.meta == {"title": "Der Zug", "author": "Ida Berg"}


@pytest.mark.parametrize("gap", ["\n\n", "\r\n\r\n", "\n", "\r"])
def test_headings_become_nested_sections(gap):
    parts = ["Erster Teil", "Erstes Kapitel", "Es regnete.", "2. Capitel: Abends", "Es schneite."]
    record = read_one(gap.join([*parts, "ZWEITER THEIL", "Kapitel III", "Es taute."]), "a.txt")
    assert outline(record) == [
        ("part", 1, "Erster Teil"),
        ("chapter", 2, "Erstes Kapitel"),
        ("chapter", 2, "2. Capitel: Abends"),
        ("part", 1, "ZWEITER THEIL"),
        ("chapter", 2, "Kapitel III"),
    ]
    first = record.sections[1]
    assert record.text[first.start_char : first.end_char] == f"Erstes Kapitel{gap}Es regnete."


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        ("I.\n\nEs regnete.\n\nII.\n\nEs schneite.", ["I.", "II."]),
        ("## Regen\n\nEs regnete.\n\n## Schnee\n\nEs schneite.", ["Regen", "Schnee"]),
        ("Er las ihr sein\nErstes Kapitel\nvor.", []),
        ("Erstes Kapitel und kein Ende, dachte er.", []),
        ("Es\n\n1\n\nregnete den\n\n2\n\nganzen\n\n3\n\nTag.", []),
        (
            "Erstes Kapitel\nZweites Kapitel\n\nErstes Kapitel\n\nJa.\n\nZweites Kapitel\n\nNein.",
            ["Erstes Kapitel", "Zweites Kapitel"],
        ),
    ],
)
def test_sentences_page_numbers_and_contents_are_no_headings(text, titles):
    assert [section.title for section in read_one(text, "a.txt").sections] == titles


def ebook(title, text, *, footer="Licence."):
    marker = f"OF THE PROJECT GUTENBERG EBOOK {title} ***"
    header = f"The Project Gutenberg eBook of {title}\n\nTitle: {title}\nAuthor: Ida Berg\n\n"
    return f"{header}*** START {marker}\n\n{text}\n\n" + (
        footer and f"*** END {marker}\n{footer}\n"
    )


@pytest.mark.parametrize("footer", ["Licence.", ""])
def test_each_of_several_gutenberg_books_is_a_section(footer):
    first = ebook("Regen", "Erstes Kapitel\n\nEs regnete.", footer=footer)
    record = read_one(first + ebook("Schnee", "Es schneite."), "a.txt")
    assert record.text == "Erstes Kapitel\n\nEs regnete.\n\nEs schneite."
    assert record.meta == {"title": "Regen; Schnee", "author": "Ida Berg"}
    chapter = ("chapter", 2, "Erstes Kapitel")
    assert outline(record) == [("book", 1, "Regen"), chapter, ("book", 1, "Schnee")]
    assert marked(record, "headings") == ["Erstes Kapitel"]


def test_a_book_before_gutenbergs_header_is_kept():
    own = "Es taute. " * 4000 + "Ende."
    assert read_one(f"{own}\n{ebook('Regen', 'Ja.')}", "a.txt").text == f"{own}\n\nJa."


def test_text_that_goes_with_the_licence_gets_a_warning():
    with pytest.warns(StwrWarning, match=r"a\.txt: 4,0\d\d characters are left out.*Es taute"):
        read_one(ebook("Regen", "Ja.") + "Es taute. " * 400, "a.txt")
