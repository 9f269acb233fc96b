import errno
import io
import os

import pytest
from reviewing import dialogue, edit, start_session

from spacy_stwr.errors import OutputError
from spacy_stwr.formats import write_stream
from spacy_stwr.review.storage import open_review_file


def test_the_file_is_what_the_writer_of_json_lines_makes(tmp_path):
    session = start_session(tmp_path / "gold.jsonl", dialogue("a"), dialogue("b"))
    edit(session, "people", index=0, layer="characters", name="Käthe 😀")
    edit(session, "delete", document=1, index=3)  # The stretch inside it changes its level.
    write_stream(session.records, stream := io.BytesIO(), "jsonl")
    assert session.file.path.read_bytes() == stream.getvalue()
    assert session.last_document() == 1


def test_a_full_disk_leaves_all_as_it_was(tmp_path, monkeypatch):
    session = start_session(path := tmp_path / "gold.jsonl")
    before = path.read_bytes()

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OutputError, match=r"gold.jsonl.*No space"):
        patch.setattr(os, "fsync", full)
        edit(session, "delete", index=0)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])
    assert len(edit(session, "delete", index=0).stretches) == 5


def test_another_programs_change_is_not_overwritten(tmp_path):
    session = start_session(path := tmp_path / "gold.jsonl")
    path.write_bytes(changed := path.read_bytes().replace(b"Frau", b"Herrn"))
    with pytest.raises(OutputError, match="another program has changed"):
        edit(session, "delete", index=0)
    assert path.read_bytes() == changed


def test_one_review_at_a_time_has_a_file(tmp_path):
    path = tmp_path / "gold.jsonl"
    with open_review_file(path), pytest.raises(OutputError, match="has this file open"):
        open_review_file(path).__enter__()
    with open_review_file(path) as file:
        assert file.read() == []
