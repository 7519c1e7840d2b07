"""Parallel jobs in real local processes, and on a real Dask scheduler with two workers."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from types import SimpleNamespace

import numpy as np
import pytest
from click.testing import CliRunner
from distributed import Client

from edge_agent.assets.machine.simulator.bearings import simulate_machine
from edge_agent.core.errors import PlantwatchError
from tests.support.broker import find_free_port
from tests.support.plant import PUMP, simulate_record
from trainer import workers as workers_module
from trainer.commands import main
from trainer.datasets import rig
from trainer.datasets.training_set import Example
from trainer.workers import map_in_workers, open_worker_pool


@pytest.fixture
def cluster(tmp_path):
    address = f"tcp://127.0.0.1:{find_free_port()}"
    loopback_options = [
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    with ExitStack() as stack:

        def start_dask(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *loopback_options]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path))
            stack.callback(process.kill)
            return process

        start_dask("scheduler", "--port", address.rpartition(":")[2])
        worker_processes = [
            start_dask("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)
        ]
        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield SimpleNamespace(address=address, workers=worker_processes)


@pytest.fixture
def archive(tmp_path):
    for number in range(60):
        signals = simulate_record("stiction" if number % 3 else "normal")
        rows = np.column_stack([signals.time_s, signals.op, signals.pv])[number : number + 1500]
        path = tmp_path / "archive" / f"unit{number % 2}" / f"FIC{number:02}.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        np.savetxt(path, rows, "%.5f", ",", header="time,op,pv", comments="")
    return tmp_path / "archive"


def run_score(*arguments):
    return CliRunner().invoke(main, ["score", *map(str, arguments)])


def compute_rig_features():
    rng = np.random.default_rng(0)
    examples = [
        Example(label, simulate_machine(rng, label, PUMP), label, label)
        for label in ("normal", "inner", "outer")
    ]
    return rig.build_training_set(examples, seed=3).inputs


def test_cluster_results_are_unchanged_when_a_worker_is_killed(cluster, archive):
    expected = run_score(archive, "--workers", 1).stdout
    worker_to_kill = cluster.workers[0]
    command = [sys.executable, "-u", "-m", "trainer", "score", archive]
    with (
        Client(cluster.address) as client,
        subprocess.Popen(
            [*command, "--scheduler", cluster.address], stdout=subprocess.PIPE, text=True
        ) as scoring,
    ):
        pids = client.run(os.getpid)
        (address,) = (
            worker_address for worker_address, pid in pids.items() if pid == worker_to_kill.pid
        )
        while not client.processing()[address]:
            assert scoring.poll() is None, "the worker was never given a job"
        worker_to_kill.kill()
        assert scoring.stdout.read() == expected
    assert scoring.returncode == 0

    with open_worker_pool(scheduler=cluster.address):
        assert set(map_in_workers(lambda _: os.getpid(), [1, 2])) == {cluster.workers[1].pid}
        cluster_features = compute_rig_features()
    np.testing.assert_array_equal(cluster_features, compute_rig_features())


def test_score_names_each_file_and_continues_after_invalid_file(archive):
    (archive / "unit0" / "FIC00.csv").write_text("nothing here\n")
    (archive / ".DS_Store").write_text("not a recording")
    result = run_score(archive)
    lines = {line["file"]: line for line in map(json.loads, result.stdout.splitlines())}
    assert len(lines) == 59
    assert lines["unit1/FIC01.csv"]["diagnosis"] == "stiction"
    assert lines["unit1/FIC03.csv"]["diagnosis"] == "normal"
    assert (result.exit_code, result.stderr.count("Error:")) == (1, 1)
    assert "FIC00.csv" in result.stderr
    assert "no file under" in run_score(archive, "--match", "*.wav").stderr


def test_local_processes_preserve_order_and_start_only_for_long_workloads(monkeypatch):
    def run_slow_job(number):
        time.sleep(0.1)
        return number, os.getpid()

    monkeypatch.setattr(workers_module, "START_UP_S", 0.2)
    with open_worker_pool(2):
        assert {pid for _, pid in map_in_workers(run_slow_job, range(3), may_be_short=True)} == {
            os.getpid()
        }
        numbers, pids = zip(
            *map_in_workers(run_slow_job, range(40), may_be_short=True), strict=True
        )
    assert numbers == tuple(range(40))
    assert pids[0] == os.getpid() != pids[-1]


def test_job_error_and_dead_worker_raise_plantwatch_error():
    def raise_error(name):
        raise PlantwatchError(f"{name} is too short")

    with pytest.raises(PlantwatchError, match="a is too short"), open_worker_pool(2):
        list(map_in_workers(raise_error, "ab"))
    with pytest.raises(PlantwatchError, match="a worker died"), open_worker_pool(2):
        list(map_in_workers(os._exit, [1, 1]))


def test_unreachable_scheduler_error_names_address(archive, monkeypatch):
    monkeypatch.setattr(workers_module, "CLUSTER_TIMEOUT_S", 0.3)
    address = f"tcp://127.0.0.1:{find_free_port()}"
    assert f"no Dask scheduler at {address}" in run_score(archive, "--scheduler", address).stderr
