from project import ROOT

from spacy_stwr.cli import main
from spacy_stwr.evaluation.speed import cut


def test_engines_are_timed_beside_their_peers(tiny_bert, monkeypatch, capsys):
    monkeypatch.setenv("SPACY_STWR_BASE_MODEL", str(tiny_bert))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    names = ["--only", "tokenizer", "--only", "baseline", "--only", "compact"]
    assert main(["benchmark", str(ROOT / "corpus/sample/muehle.xml"), *names]) == 0
    header, *rows = capsys.readouterr().out.splitlines()
    assert header.endswith("× baseline")
    assert [row.split()[0] for row in rows] == [
        "tokenizer",
        "baseline",
        "compact",
        *["compact,"] * 2,
    ]
    assert len({row.split()[-3] for row in rows}) == 1
    assert rows[1].endswith("1.00")


def test_pieces_end_in_full_stops():
    assert list(cut("Er kam. Sie ging fort. Aus", 3)) == ["Er kam.", " Sie ging fort.", " Aus"]
