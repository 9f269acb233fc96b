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
from commands import PROGRAM, TIMEOUT, contents, wait_until, write, write_library
from distributed import Client

from spacy_stwr import errors
from spacy_stwr.cli.batch.annotator import Annotator
from spacy_stwr.cli.batch.runner import Runner
from spacy_stwr.cli.batch.sources import find_sources
from spacy_stwr.cli.console import redirect_warnings
from spacy_stwr.formats import ReadOptions

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
ENVIRONMENT = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1"}


def start(stack, folder, *arguments):
    command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
    stack.enter_context(process := subprocess.Popen(command, cwd=folder, env=ENVIRONMENT))
    stack.callback(process.kill)
    return process


def start_scheduler(stack, folder):
    card = folder / "scheduler.json"
    process = start(stack, folder, "scheduler", "--port", "0", "--scheduler-file", card)
    wait_until(lambda: card.exists() and card.read_text().endswith("}"))
    return process, json.loads(card.read_text())["address"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:
        _, address = start_scheduler(stack, folder)
        for _ in range(2):
            options = ["--nthreads", "2", "--no-nanny", "--local-directory", folder]
            start(stack, folder, "worker", address, *options)
        client = stack.enter_context(Client(address, set_as_default=False, timeout=TIMEOUT))
        client.wait_for_workers(2, timeout=TIMEOUT)
        yield client


def test_a_cluster_writes_the_same_bytes_and_loads_the_model_once(cli, cluster):
    write(write_library(Path("in")) / "kaputt.xml", "<TEI>")
    there = ["--scheduler", cluster.scheduler.address]
    assert cli("annotate", "in", "-o", "cluster", *there) == cli("annotate", "in", "-o", "here")
    assert contents(Path("cluster")) == contents(Path("here"))
    assert max(cluster.run(hazards.count_loads).values()) == 1
    assert cli("stats", "in", *there) == cli("stats", "in")


def test_the_warnings_of_workers_arrive(cluster, tmp_path):
    runner = Runner(Annotator("compact"), ReadOptions(), scheduler=cluster.scheduler.address)
    sources, messages = find_sources([str(write_library(tmp_path))]), []
    with redirect_warnings(messages.append):
        list(runner.run(sources, partial(hazards.warn_at, "1 Tage")))
    assert messages == ["text01: odd", "text11: odd"]


def test_a_worker_that_is_killed_costs_no_result(cluster, tmp_path):
    runner = Runner(Annotator("compact"), ReadOptions(), scheduler=cluster.scheduler.address)
    sources = find_sources([str(write_library(tmp_path / "in"))])
    finish = partial(hazards.die_at, " 3 Tage", tmp_path / "killed")
    done = [result.value for result in runner.run(sources, finish)]
    assert done[:12] == [[f"text{number:02}"] for number in range(12)]
    assert (runner.failures, len(cluster.nthreads())) == (0, 1)


def test_a_lost_scheduler_is_one_line(tmp_path):
    environment = ENVIRONMENT | {"DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "3s"}
    with ExitStack() as stack:
        scheduler, address = start_scheduler(stack, tmp_path)
        command = [*PROGRAM, "annotate", write(tmp_path / "a.txt"), "--scheduler", address]
        process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment)
        stack.enter_context(process)
        stack.callback(process.kill)
        with Client(address, set_as_default=False, timeout=TIMEOUT) as client:
            wait_until(client.who_has)
        scheduler.kill()
        _, *errors = process.communicate(timeout=TIMEOUT)[1].splitlines()
    assert (process.returncode, errors[1:]) == (1, [])
    assert errors[0].startswith(f"error: {address}: the cluster failed")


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
