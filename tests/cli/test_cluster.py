"""Against a real `dask scheduler` and two `dask worker`s on loopback."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import dask
import hazards
import pytest
from commands import TIMEOUT, contents, wait_until, write, write_library
from distributed import Client

from spacy_stwr import errors
from spacy_stwr.cli.batch.annotator import Annotator
from spacy_stwr.cli.batch.runner import Runner
from spacy_stwr.cli.batch.sources import find_sources
from spacy_stwr.cli.console import diverting_warnings
from spacy_stwr.formats import ReadOptions

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1"}
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            stack.enter_context(process := subprocess.Popen(command, cwd=folder, env=environment))
            stack.callback(process.kill)

        card = folder / "scheduler.json"
        start("scheduler", "--port", "0", "--scheduler-file", card)
        wait_until(lambda: card.exists() and card.read_text().endswith("}"))
        address = json.loads(card.read_text())["address"]
        for _ in range(2):
            start("worker", address, "--nthreads", "2", "--no-nanny", "--local-directory", folder)
        client = stack.enter_context(Client(address, set_as_default=False, timeout=TIMEOUT))
        client.wait_for_workers(2, timeout=TIMEOUT)
        yield client


def test_a_cluster_writes_the_same_bytes_and_loads_the_model_once(cli, cluster):
    write(write_library(Path("in")) / "kaputt.xml", "<TEI>")
    there = ["--scheduler", cluster.scheduler.address]
    assert cli("annotate", "in", "-o", "cluster", *there) == cli("annotate", "in", "-o", "here")
    assert contents(Path("cluster")) == contents(Path("here"))
    assert cli("stats", "in", *there) == cli("stats", "in")
    assert max(cluster.run(hazards.count_loads).values()) == 1


def test_the_warnings_of_workers_arrive(cluster, tmp_path):
    runner = Runner(Annotator("compact"), ReadOptions(), scheduler=cluster.scheduler.address)
    sources, messages = find_sources([str(write_library(tmp_path))]), []
    with diverting_warnings(messages.append):
        list(runner.run(sources, partial(hazards.warn_at, "1 Tage")))
    assert messages == ["text01: odd", "text11: odd"]


def test_a_worker_that_is_killed_costs_no_result(cluster, tmp_path):
    runner = Runner(Annotator("compact"), ReadOptions(), scheduler=cluster.scheduler.address)
    sources = find_sources([str(write_library(tmp_path / "in"))])
    finish = partial(hazards.die_at, " 3 Tage", tmp_path / "killed")
    done = [result.value for result in runner.run(sources, finish)]
    assert done[:12] == [[f"text{number:02}"] for number in range(12)]
    assert (runner.failures, len(cluster.nthreads())) == (0, 1)


def test_no_scheduler_answers(cli):
    with socket.socket() as silent, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        status, _, (error,) = cli("annotate", write(Path("a.txt")), "--scheduler", address)
    assert status == 1
    assert error.startswith(f"error: {address}: no Dask scheduler answers")


def test_the_extra_is_missing(cli, monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda name: None)
    status, _, (error,) = cli("annotate", write(Path("a.txt")), "--scheduler", "tcp://127.0.0.1:0")
    assert status == 1
    assert "pip install 'spacy-stwr[dask]'" in error
