import errno
import os
import subprocess
import sys

import pytest
from commands import PROGRAM, TIMEOUT, contents, write
from filelock import FileLock

from spacy_stwr.environment import count_threads
from spacy_stwr.errors import OutputError
from spacy_stwr.review.storage import open_review_file

OURS = ("ORT_", "HF_", "XDG_", "SPACY_STWR_", "MPL")


def test_a_run_writes_nothing_into_the_home_but_our_cache(tmp_path):
    (home := tmp_path / "home").mkdir()
    environment = {key: value for key, value in os.environ.items() if not key.startswith(OURS)}
    environment |= dict.fromkeys(["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"], str(home))
    texts = [write(tmp_path / name) for name in ("a.txt", "b.txt")]
    for call in (
        ["cast", *texts, "--jobs", "2", "-o", "cast.csv", "--plot", "cast.png"],
        ["cues", *texts],
    ):
        subprocess.run(
            [*PROGRAM, *call], cwd=tmp_path, env=environment, timeout=TIMEOUT, check=True
        )
    assert {name.split("/")[1] for name in contents(home)} == {"spacy-stwr"}
    assert [path.name for path in home.iterdir()] == [".cache"]


def test_the_users_own_setting_of_telemetry_stays():
    code = "import os, spacy_stwr; assert os.environ['ORT_DISABLE_TELEMETRY'] == '0'"
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    subprocess.run([sys.executable, "-c", code], env=environment, timeout=TIMEOUT, check=True)


@pytest.mark.parametrize(
    ("value", "count"), [("2", 2), ("1,1", 1), (" 3, 2", 3), ("", 0), ("x", 0)]
)
def test_the_number_of_threads_may_be_a_list(value, count, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", value)
    assert count_threads() == count


@pytest.mark.parametrize(
    "error", [OSError(errno.ENOLCK, "No locks available"), NotImplementedError()]
)
def test_a_drive_without_locks_is_named_with_a_way_out(error, tmp_path, monkeypatch):
    def refuse(*arguments, **options):
        raise error

    monkeypatch.setattr(FileLock, "acquire", refuse)
    with pytest.raises(OutputError, match=r"gold\.jsonl: cannot be locked.*-o .* local drive"):
        open_review_file(tmp_path / "gold.jsonl").__enter__()
