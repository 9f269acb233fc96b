from dataclasses import replace

import pytest
from markup import from_markup, to_markup

from spacy_stwr.corrections.alignment import move_record, pair_versions
from spacy_stwr.schema import Record

OLD = "Anna kam. [direct »Bleib doch hier!«] rief er.\n\nSie fragte, [indirect ob er bald gehe]."


def corrected():
    record = from_markup(OLD)
    record.stretches = [replace(s, manual=("span",)) for s in record.stretches]
    return replace(record, checked=[(0, len(record.text))], deleted=[(0, 8, "reported")])


@pytest.mark.parametrize(
    "changes",
    [
        {"Bleib": "Bleibe", "gehe": "ginge"},
        {"»": "„", "«": "“"},
        {" hier": "\r\nhier", "\n\n": "\r\n\r\n"},
        {"doch hier": "hier", "kam.": "kam an."},
    ],
    ids=str,
)
def test_a_small_change_moves_everything(changes):
    marked = OLD
    for old, new in changes.items():
        marked = marked.replace(old, new)
    record, unplaced, added = move_record(corrected(), text := from_markup(marked).text)
    assert (to_markup(record), unplaced, added) == (marked, [], [])
    assert (record.checked, record.deleted) == ([(0, len(text))], [(0, 8, "reported")])


def test_a_new_passage_is_not_checked():
    passage = "»Nein, das will ich nicht.«"
    text = corrected().text.replace("Sie fragte", f"{passage} Sie fragte")
    record, _, ((start, end),) = move_record(corrected(), text)
    assert text[start:end].strip("»«.") in passage
    assert record.checked == [(0, start), (end, len(text))]


@pytest.mark.parametrize("speech", ["»Komm!«", "» Komm ! «", '"Komm."', "»Komm«", "»Komm ...«"])
@pytest.mark.parametrize("place", ["{}\n\nSie ging.\n\n{new}", "{new}\n\nSie ging.\n\n{}"])
def test_a_stretch_does_not_swallow_a_new_passage_with_the_same_marks(speech, place):
    old, new = f"[direct {speech}]", speech.replace("Komm", "Nein, das will ich nicht")
    marked = place.format(old, new=new)
    assert to_markup(move_record(from_markup(old), from_markup(marked).text).record) == marked


def test_a_mark_of_another_kind_stays_with_its_stretch_beside_a_new_passage():
    marked = OLD.replace("kam.", "kam. Es war schon sehr spät.").replace("»", "„").replace("«", "“")
    assert to_markup(move_record(corrected(), from_markup(marked).text).record) == marked


def test_a_correction_whose_text_is_gone_is_listed():
    record, (lost,), _ = move_record(corrected(), corrected().text.partition("\n")[0])
    assert (len(record.stretches), "“ob er bald gehe”" in lost) == (1, True)


def test_rows_are_paired_by_their_text_although_their_numbers_change():
    texts = ["»Ja«, sagte er.", "Der Rat tagte bis in die Nacht.", "Es regnete den ganzen Tag."]
    old = [Record(str(number), text) for number, text in enumerate(texts)]
    changed = ["Ganz neu ist diese Zeile.", texts[0], texts[1].replace("Rat", "Rath")]
    assert pair_versions(old, [Record(str(n), t) for n, t in enumerate(changed)]) == {0: 1, 1: 2}
