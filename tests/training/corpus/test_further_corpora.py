from itertools import islice

import pytest
from novels import THOUGHT, write_books, write_news, write_novels

from spacy_stwr.cli import main
from spacy_stwr.engines.examples import NARRATION
from spacy_stwr.formats import read_records
from spacy_stwr.german.narration import NARRATION_NAMES
from spacy_stwr.loading import load_parser
from spacy_stwr.schema import Record
from spacy_stwr.training.corpus.news_speakers import narrow_speaker
from spacy_stwr.training.corpus.quotations import label_excerpts
from spacy_stwr.training.sampling.readers import build_mixture_reader

DIALOGUE = "»Komm«, sagte er. " * 20


def convert(folder, kind, *flags):
    call = ["convert", str(folder / "split.tsv"), str(folder), str(folder / kind), "--kind", kind]
    assert main([*call, *flags]) == 0
    return folder / kind


def wordings(record, *, known=True):
    stretches = (s for s in record.stretches if bool(s.other_types) != known)
    return [record.text[s.start_char : s.end_char] for s in stretches]


def test_marks_label_only_what_is_plainly_speech():
    text = "Das Schiff hieß »Möwe«. Wie kalt ist mir! Es regnete. »Geh, rief sie, geh!« "
    (record,) = label_excerpts(Record("novel", text + DIALOGUE))
    assert wordings(record) == ["»Komm«"] * 20
    assert wordings(record, known=False) == ["»Möwe«", "Wie kalt ist mir!", "»Geh, rief sie, geh!«"]


def test_a_teacher_gets_the_train_books_alone_sorted_by_their_part(tmp_path):
    write_novels(tmp_path / "novels")
    write_books(tmp_path / "books")
    novels, books = (convert(tmp_path / name, "texts") for name in ("novels", "books"))
    assert sorted(path.stem for path in novels.glob("fiction/*")) == ["Anna", "Berta", "Klara"]
    assert list(books.rglob("*.jsonl")) == [books / "nonfiction/reise.jsonl"]
    (book,) = read_records(books / "nonfiction/reise.jsonl")
    assert book.text.startswith("Wir kamen nach Verona.\nDer Wirt")


def test_a_novel_without_marks_gives_no_labels():
    assert label_excerpts(Record("novel", DIALOGUE.replace("»", "").replace("«", ""))) == []


def test_quotations_are_learned_from_but_not_scored(tmp_path):
    write_novels(tmp_path)
    folder = convert(tmp_path, "voices")
    (dev,) = read_records(folder / "dev.jsonl")
    assert wordings(dev) == [THOUGHT]
    assert not any("»" in dev.text[start:end] for start, end in dev.checked)
    train = next(read_records(folder / "train.jsonl"))
    assert (wordings(train)[0], wordings(train)[-1]) == ("»Kommst du mit?«", THOUGHT)


@pytest.mark.parametrize("dropped", [0, 1])
def test_a_passage_knows_whether_its_book_has_marks(tmp_path, nlp, dropped):
    write_novels(tmp_path)
    part = {"path": convert(tmp_path, "voices") / "marked.jsonl", "share": 1, "late_share": 1}
    part["variations"] = {"drop_marks": dropped}
    read = build_mixture_reader({"marked": part}, 30, 1.0, 0.0, 0.0, {}, 1, 1, 0, 0)
    for example in islice(read(nlp), 5):
        narration = dict(zip(NARRATION_NAMES, example.reference.user_data[NARRATION], strict=True))
        assert (narration["marked_frames"] > 0.8) == ("»" in example.text) == (not dropped)


def test_the_news_keep_their_links_if_asked(tmp_path):
    write_news(tmp_path)
    assert (
        main(["download", str(tmp_path / "split.tsv"), str(tmp_path), "--source", str(tmp_path)])
        == 0
    )
    (record,) = read_records(convert(tmp_path, "news", "--links") / "dev.jsonl")
    (stretch,) = record.stretches
    assert [record.text[a:b] for a, b in stretch.cues + stretch.speakers] == ["sagte", "Ministerin"]


def test_a_speaker_is_the_whole_name_or_the_source():
    parser = load_parser()
    for sentence, phrase, speaker in [
        ("Das sagte {}.", "der deutsche Außenminister Guido Westerwelle", "Guido Westerwelle"),
        ("Nach {} brannte das Haus.", "Angaben der Polizei", "Polizei"),
        ("Das sagte {}.", "er", "er"),
    ]:
        text = sentence.format(phrase)
        start = sentence.index("{")
        ((first, last),) = narrow_speaker(parser(text), (start, start + len(phrase)))
        assert text[first:last] == speaker
