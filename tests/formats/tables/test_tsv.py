import pytest
from files import described, read_all, read_fault, read_one, records, seeded, written
from hypothesis import given
from markup import from_markup, to_markup

from spacy_stwr.errors import InputError
from spacy_stwr.schema import DEFAULT_LAYERS, Stretch

OURS = "direct_pred indirect_pred freeIndirect_pred reported_pred stwr_pred"


def tsv(*lines):
    return "".join(line.replace(" ", "\t") + "\n" for line in lines)


@pytest.mark.parametrize(
    ("provenance", "column", "cell"),
    [
        ({"weights": "compact"}, "", ""),
        ({}, "stwr_annotated ", "direct|indirect|free_indirect|reported|medium|nonfactual "),
    ],
    ids=["predicted", "gold"],
)
def test_output_has_the_recognizers_columns(provenance, column, cell):
    record = from_markup("[direct »Ja!«] rief er. Sie\nging.")
    record.stretches[0].medium = "speech"
    spoken, silent = "direct x x x direct.speech.1", "x x x x -"
    record.provenance = provenance
    assert written([record], "tsv").decode() == tsv(
        f"tok sentstart {column}{OURS}",
        *(f"{token} {cell}{spoken}" for token in ("» yes", "Ja no", "! no", "« no")),
        *(
            f"{t} {cell}{silent}"
            for t in ("rief no", "er no", ". no", "Sie yes", "ging no", ". no")
        ),
    )


def test_the_users_tokens_columns_and_blank_lines_are_kept():
    record = read_one(tsv("pos tok direct_pred", '$( " x', "ADV z.B. x", "", "NA NA x"), "a.tsv")
    assert record.text == '" z.B. NA'
    record.stretches, record.annotated = [Stretch(2, 4, "reported")], DEFAULT_LAYERS
    assert written([record], "tsv").decode() == tsv(
        *(f"pos tok {OURS}", '$( " x x x x -', "ADV z.B. x x x reported reported.-.1"),
        *("", "NA NA x x x x -"),
    )


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("Stwr Pred", "freeIndirect.thought.1"),
        ("stwr-pred", "freeIndirect.thought.1"),
        ("Free Indirect Pred", "freeIndirect"),
        ("free_indirect_pred", "freeIndirect"),
    ],
)
def test_a_predicted_column_may_be_named_in_words(name, label):
    record = read_one(f"tok\t{name}\nWohin\t{label}\nFort\t-\n", "a.tsv")
    assert to_markup(record) == "[free_indirect Wohin] Fort"
    record.stretches = [Stretch(6, 10, "direct")]
    assert to_markup(read_one(written([record], "tsv").decode(), "a.tsv")) == "Wohin [direct Fort]"


def test_test_mode_gives_gold_for_its_columns_alone():
    header = "tok freeIndirect direct direct_pred"
    content = tsv(header, "Wohin freeIndirect x direct", "? freeIndirect x x", "Fort x x x")
    record = read_one(content, "a.tsv")
    assert to_markup(record) == "[free_indirect Wohin ?] Fort"
    assert record.annotated == ("direct", "free_indirect")


@pytest.mark.parametrize(("label", "marked"), [("indirect", "Er [indirect sei]"), ("x", "Er sei")])
def test_the_corpus_part_with_only_indirect(label, marked):
    record = read_one(tsv("tok cat", "Er x", f"sei {label}"), "a.tsv")
    assert (to_markup(record), record.annotated) == (marked, ("indirect",))


def test_the_corpus_column_format_gives_all_layers():
    inner = "reported.speech_writing.7.nonfact.border=state"
    content = tsv(
        "tok stwr frame speaker intexpr",
        "Nun direct.speech.4 - - -",
        "rief - frame.4 - intexpr.4",
        "er - frame.4 speaker.4_7 -",
        f"danke direct.speech.4|{inner} - - -",
    )
    record = read_one(content, "a.tsv")
    links = [(4, 11)], [(4, 8)], [(9, 11)]
    assert record.stretches == [
        Stretch(0, 3, "direct", "speech", None, 1, False, *links),
        Stretch(12, 17, "direct", "speech", None, 1, False, *links),
        Stretch(12, 17, "reported", "speech", None, 2, True, [], [], [(9, 11)], (), ("writing",)),
    ]
    assert record.annotated == DEFAULT_LAYERS


@pytest.mark.parametrize("delimiter", "\t;,")
def test_a_table_that_a_spreadsheet_has_saved(delimiter):
    content = 'tok|n\r\n""""|1\r\nJa|2\r\n","|3\r\n'.replace("|", delimiter)
    assert read_one(content, "a.csv").text == '" Ja ,'


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["tok direct", "Ja x", "gut ja"], "line 3: column 'direct' contains 'ja'"),
        (["tok stwr", "Ja direkt.speech.1"], "line 2: 'direkt.speech.1' in column 'stwr'"),
        (["tok", "Ja x"], "line 2: the row has 2 cells"),
        (["tok sentstart"], "no tokens"),
        (["wort n", "Ja 1"], "'tok'"),
    ],
)
def test_bad_tables_are_named(lines, message):
    with pytest.raises(InputError, match=message):
        read_all(tsv(*lines), "a.tsv")


def test_several_documents_and_adjacent_turns_come_back():
    marked = {"a": "[direct Ja] [direct Nein]", "b": "[direct Sag [direct Ja] dazu]"}
    data = written([from_markup(text, id) for id, text in marked.items()], "tsv")
    assert {record.id: to_markup(record) for record in read_all(data, "c.tsv")} == marked


@seeded
@given(records())
def test_round_trip_keeps_the_spans_and_the_tokens(record):
    data = written([record], "tsv")
    again = read_one(data, "a.tsv", encoding="utf-8")
    assert described(again, roles=()) == described(record, roles=())
    assert "".join(again.text.split()) == "".join(record.text.split())
    assert len(written([again], "tsv").splitlines()) == len(data.splitlines())


def round_trip(*records):
    return read_all(written(records, "tsv"), "a.tsv", encoding="utf-8")


@pytest.mark.parametrize("layers", [("direct",), ("direct", "reported", "medium")])
def test_gold_comes_back_with_just_its_layers(layers):
    partial, whole = (from_markup("[direct Ja] rief er", id) for id in "ab")
    partial.annotated = layers
    for again in (round_trip(partial, whole), round_trip(*round_trip(partial, whole))):
        assert [record.annotated for record in again] == [layers, DEFAULT_LAYERS[:6]]
        assert [to_markup(record) for record in again] == ["[direct Ja] rief er"] * 2


def test_what_nobody_has_labelled_does_not_come_back_as_gold():
    checked, raw = from_markup("[direct Ja] rief er laut", "a"), from_markup("Er kam", "b")
    checked.checked, raw.stretches = [(0, 7), (11, 15)], None
    first, second = round_trip(checked, raw)
    assert (first.checked, second.stretches) == ([(0, 7), (11, 15)], None)


def test_an_unknown_layer_is_named():
    with pytest.raises(InputError, match="line 2: 'direkt' in column 'stwr_annotated'"):
        read_all(tsv("tok stwr_annotated stwr_pred", "Ja direkt -"), "a.tsv")


@pytest.mark.parametrize(
    ("ids", "names"),
    [(["1", "1", "1-2", "1"], ["1", "1-3", "1-2", "1-4"]), (["a b", "a\tb"], ["a b", "a b-2"])],
)
def test_documents_with_one_id_stay_apart(ids, names):
    again = round_trip(*(from_markup("Er kam", id) for id in ids))
    assert [record.id for record in again] == names
    assert len(round_trip(again[0], again[0])) == 2


def test_rows_that_end_a_document_are_written_back_and_the_word_stays_a_word():
    records = read_fault("eof-rows.tsv")
    assert written(records, "tsv").count(b"\nEOF\t") == 2
    assert [record.text for record in round_trip(*records)] == ["Er ging .", "Sie kam ."]
    assert [record.text for record in round_trip(from_markup("Ein EOF kam"))] == ["Ein EOF kam"]


@pytest.mark.parametrize("times", range(5))
def test_quoting_is_undone_as_often_as_it_was_done(times):
    tokens = ['"', "Ja", '!"', '""']
    cells = tokens
    for _ in range(times):
        cells = ['"' + cell.replace('"', '""') + '"' if '"' in cell else cell for cell in cells]
    assert read_one(tsv("tok", *cells), "a.tsv").text.split() == tokens
