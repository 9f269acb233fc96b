import shutil
import subprocess
import sys

import pytest
from files import FAULTS, read_one, tei

from spacy_stwr.errors import InputError
from spacy_stwr.formats import find_files, read_data, read_records, reading


@pytest.mark.parametrize(
    "content",
    ["Er kam", '{"text": "Er kam"}', tei("<p>Er kam</p>"), "tok\nEr\nkam\n", "<html>Er kam"],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_without_a_suffix_the_first_bytes_give_the_format(content, encoding):
    assert read_one(content.encode(encoding), "stdin").text == "Er kam"


def test_a_named_format_goes_before_the_suffix():
    assert read_one('{"text": "Ja"}', "a.jsonl", format="text").text == '{"text": "Ja"}'
    with pytest.raises(InputError, match="'direct' is not an input format"):
        read_one("Ja", "a.txt", format="direct")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b"", "the file is empty"),
        ("a.txt", bytes(range(256)) * 8, "not (a )?text"),
        ("a.txt", b"%PDF-1.4 stream", "not a PDF file, or it is damaged"),
        ("a.doc", b"{\\rtf1 Text}", "an RTF file"),
        ("a.html", b"<!DOCTYPE html><img src=a.png>", "has no text"),
        ("a.mhtml", b"From: x\nMIME-Version: 1.0\nContent-Type: multipart/related;", "web archive"),
        ("a.jsonl", b"\n\n", "contains no documents"),
        ("a.spacy", b"Text", "not a DocBin"),
        ("a.epub", b"Text", "not a ZIP archive"),
        ("a.docx", b"Text", "not a ZIP archive"),
    ],
)
def test_bad_files_get_one_line_with_name_and_cause(name, data, cause):
    with pytest.raises(InputError, match=rf"\A{name}: .*{cause}.*\Z"):
        read_one(data, name)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(
        InputError, match=r"fort\.txt: cannot be read: (No such file|File not found)"
    ):
        list(read_records(tmp_path / "fort.txt"))


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_CHARACTERS"])
def test_files_past_a_limit_are_refused(limit, monkeypatch, tmp_path):
    monkeypatch.setattr(reading, limit, 5)
    (tmp_path / "a.txt").write_text("Er kam nicht.")
    with pytest.raises(InputError, match="the limit of"):
        list(read_records(tmp_path / "a.txt"))


def test_a_folder_gives_its_known_visible_files_in_order(tmp_path):
    for name in ["b.txt", "a/c.XML", "a/~$c.docx", ".git/d.txt", "._b.txt", "e.png", "f.txt/g.csv"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    found = [path.relative_to(tmp_path).as_posix() for path in find_files(tmp_path)]
    assert found == ["a/c.XML", "b.txt", "f.txt/g.csv"]


def test_importing_the_package_loads_no_library_of_a_format():
    libraries = {"ftfy", "lxml", "matplotlib", "pypdfium2", "selectolax", "trafilatura"}
    code = f"import spacy_stwr, sys; print({libraries} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_web_pages_and_pdf_in_a_folder_count_only_by_name(tmp_path):
    for name in ["a.txt", "b.html", "c.HTM", "d.pdf"]:
        (tmp_path / name).touch()
    found = {f: [p.name for p in find_files(tmp_path, f)] for f in (None, "csv", "html", "pdf")}
    assert found == {
        None: ["a.txt"],
        "csv": ["a.txt"],
        "html": ["b.html", "c.HTM"],
        "pdf": ["d.pdf"],
    }


@pytest.mark.parametrize("name", ["buch.epub", "buch"])
def test_an_unpacked_epub_is_one_book(name, tmp_path):
    book = shutil.copytree(FAULTS / "apple-books.epub", tmp_path / name)
    assert find_files(tmp_path) == find_files(book) == [book]
    assert [(r.id, r.text) for r in read_records(book)] == [
        ("buch", "»Bleib doch!« rief der Alte.")
    ]
    assert read_data(book) == read_data(FAULTS / "apple-books.epub")
