import pytest
from files import read_one, written
from markup import from_markup
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_stwr.errors import InputError
from spacy_stwr.formats import docbin
from spacy_stwr.schema import Section


def test_round_trip_keeps_everything():
    record = from_markup("Er sagte:[direct »Nein«].")
    record.stretches[0].cues, record.stretches[0].score = [(3, 8)], 0.75
    record.meta, record.sections = {"title": "Nein"}, [Section(0, 16, "chapter", 1, "Eins")]
    again = read_one(written([record], "spacy"), "a.spacy")
    again.source = {}
    assert again == record


def test_the_tokens_of_a_foreign_docbin_are_kept():
    data = DocBin(docs=[Doc(Vocab(), ["Na", "ja!"], [False, False])]).to_bytes()
    record = read_one(data, "a.spacy")
    assert (record.id, record.text, record.stretches) == ("a-1", "Naja!", None)
    tokens = [line.split("\t")[0] for line in written([record], "tsv").decode().splitlines()]
    assert tokens == ["tok", "Na", "ja!"]


def test_damaged_and_huge_files_are_refused(monkeypatch):
    data = written([from_markup("Er kam.")], "spacy")
    with pytest.raises(InputError, match=r"a\.spacy: this is not a DocBin file, or it is damaged"):
        read_one(data[:-20], "a.spacy")
    monkeypatch.setattr(docbin, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read_one(data, "a.spacy")
