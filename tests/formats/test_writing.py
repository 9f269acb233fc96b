import errno
from pathlib import Path

import pytest
from files import written
from markup import from_markup

from spacy_stwr.errors import InputError, OutputError
from spacy_stwr.formats import OUTPUT_FORMATS, atomic_file, output_format, write_records

RECORD = from_markup("[direct »Bleib doch!«] rief der Alte.")


def test_the_suffix_gives_the_format_unless_one_is_named():
    assert [output_format(Path(name)) for name in ("a.txt", "a.XML")] == ["text", "tei"]
    assert output_format(Path("a.txt"), "direct") == "direct"
    with pytest.raises(OutputError, match=r"a\.docx: cannot tell the output format"):
        output_format(Path("a.docx"))


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
def test_every_writer_gives_the_same_bytes_twice(format):
    assert written([RECORD], format) == written(iter([RECORD]), format) != b""


def test_a_failure_halfway_leaves_the_old_file(tmp_path):
    def records():
        yield RECORD
        raise InputError("b.txt: the file is empty.")

    (tmp_path / "out.jsonl").write_text("alt")
    with pytest.raises(InputError):
        write_records(records(), tmp_path / "out.jsonl")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out.jsonl": "alt"}


def test_a_full_disk_is_named_and_leaves_nothing(tmp_path):
    message = r"out\.csv: cannot be written: No space left"
    with pytest.raises(OutputError, match=message), atomic_file(tmp_path / "out.csv") as stream:
        stream.write(b"halb")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert list(tmp_path.iterdir()) == []


def test_missing_folders_are_made_but_a_folder_is_no_file(tmp_path):
    write_records([RECORD], tmp_path / "neu.csv" / "a.txt", format="direct")
    assert (tmp_path / "neu.csv" / "a.txt").read_text("utf-8") == "»Bleib doch!«\n"
    with pytest.raises(OutputError, match=r"neu\.csv: cannot be written"):
        write_records([RECORD], tmp_path / "neu.csv")


def test_a_write_protected_file_stays(tmp_path):
    (path := tmp_path / "out.csv").write_text("alt")
    path.chmod(0o444)
    with pytest.raises(OutputError, match=r"out\.csv: cannot be written: it is write-protected"):
        write_records([RECORD], path)
    assert path.read_text() == "alt"
