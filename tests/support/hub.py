"""Helpers that start a hub process, and that populate a hub store without training."""

import io
import json
import subprocess
import sys
import time
from dataclasses import asdict, replace

import numpy as np
import yaml
from click.testing import CliRunner

from edge_agent.assets.recording import Recording
from edge_agent.core.signals import LoopTrace, LoopWindow
from edge_agent.hub_protocol.archive import Archive
from edge_agent.hub_protocol.messages import AgentStatusReport, StoredNote, UploadedNote
from edge_agent.models.bundle import Bundle, write_bundle
from tests.support.agent import AgentProcess
from tests.support.broker import is_listening, wait_until
from tests.support.plant import START_S
from trainer.commands import main
from trainer.hub import acceptance_checks
from trainer.hub.config import load_config
from trainer.hub.exchange import read_sync_request, store_sync_request
from trainer.hub.store import open_store

NOTE_TEXTS = {
    "bearing": ["DE bearing noisy", "Replaced drive-end bearing", "BPFO rising, plan a change"],
    "sensor": ["Loose cable at the accelerometer", "Sensor replaced"],
    "valve": ["Valve sticks near 40%", "Repacked the stem", "<b>Sticky</b> again, =SUM(A1)"],
    "no_fault": ["Checked, nothing wrong"],
}


class HubProcess(AgentProcess):
    """A hub subprocess. It inherits the HTTP and process control methods of AgentProcess."""

    def __init__(self, directory, settings=None, environment=None):
        super().__init__(
            directory, {"state_dir": "hub"} | (settings or {}), environment=environment
        )
        self.config = self.config.rename(directory / "hub.yaml")
        self.log = directory / "hub.log"

    def start(self):
        command = [sys.executable, "-m", "trainer", "hub", "--config", self.config]
        with self.log.open("a") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=self.environment)
        wait_until(lambda: is_listening(self.port) or self.process.poll() is not None)
        assert self.process.poll() is None, self.log.read_text()
        return self

    def run_command(self, *arguments):
        return run_hub_command(self.config, *arguments)

    def enrol_agent(self, agent="edge-1", every="0.2s"):
        """Enrol `agent`, and return the `hub` section of its configuration."""
        assert self.run_command("token", agent, "--out", self.directory).exit_code == 0
        return {
            "url": f"http://127.0.0.1:{self.port}",
            "token_file": str(self.directory / f"{agent}.token"),
            "public_key_file": str(self.directory / "hub.pub"),
            "every": every,
        }

    def post(self, path, body):
        status, text = self.request(path, body)
        assert status < 300, text
        return json.loads(text)

    def open_store(self):
        return open_store(load_config(self.config))


def run_hub_command(config, *arguments):
    arguments = ["hub", *map(str, arguments), "--config", str(config)]
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def make_uploaded_note(text, asset="P7", monitors_asset=True, **fields):
    note = StoredNote(**{"id": text, "asset": asset, "ts": START_S, "text": text} | fields)
    return UploadedNote(
        fingerprint=note.compute_fingerprint(0), monitors_asset=monitors_asset, note=note
    )


def make_loop_recording(record, start, end, asset="FIC101", event_id=""):
    rows = [getattr(record, role)[start:end].astype(np.float32) for role in ("op", "pv", "sp")]
    return Recording("loop", asset, "", LoopWindow(LoopTrace(1.0, START_S + end, *rows)), event_id)


def upload_to_store(store, upload_queue, target_bytes=2**20):
    """Upload one sync request from `upload_queue` to `store`, and return the acknowledgement."""
    file = io.BytesIO()
    upload_queue.write_request(file, AgentStatusReport(version="test"), [], target_bytes)
    archive = Archive(file)
    return store_sync_request(store, read_sync_request(archive), archive)


def register_starter_copy(store, kind="loop", passed=True, **changes):
    """Register a copy of the starter as a trained model, and return its new id."""
    starter = Bundle.load_starter(kind)
    fields = {"name": f"site-{kind}", "scores": {"created_ns": time.time_ns()}} | changes
    models = {file.stem: file.read_bytes() for file in starter.directory.glob("*.onnx")}
    directory = store.config.state_dir / "draft"
    bundle = write_bundle(directory, replace(starter.manifest, **fields), models)
    checks = [
        acceptance_checks.check_holdout_improvement(
            [acceptance_checks.ErrorRateComparison("edge-1/FIC101", "normal", True, 40, 0.9, 0.05)]
        ),
        acceptance_checks.check_no_regression(
            [
                acceptance_checks.ErrorRateComparison(
                    "edge-1/LIC204", "stiction", True, 30, 0.0, 1 - passed
                )
            ]
        ),
        acceptance_checks.AcceptanceCheck(
            "starter", "Still finds the starter model's faults", True, "no regression", []
        ),
    ]
    report = {
        "created_s": time.time(),
        "training": {"labelled": 24, "unlabelled": 12, "assets": 3, "notes": [1, 2]},
        "gate": [asdict(check) for check in checks],
    }
    store.models.add(bundle, store.models.describe(kind)["current"]["id"], "", report)
    return bundle.id


def populate_store(store):
    """Add an agent, classified notes, a rejected model and a candidate, without training."""
    store.agents.issue_token("edge-1")
    store.note_store.add(
        "edge-1", [make_uploaded_note(text) for texts in NOTE_TEXTS.values() for text in texts]
    )
    groups = [group for group, texts in NOTE_TEXTS.items() for _ in texts]
    classifications = {
        number: {
            "cluster": (cluster := list(NOTE_TEXTS).index(group)),
            "group": group,
            "phase": "found",
        }
        | {"confidence": 0.9, "reason": f"mentions {group}"}
        | {"x": cluster % 2 * 10 + number % 3, "y": cluster // 2 * 10 + number % 2}
        for number, group in enumerate(groups, start=1)
    }
    cluster_names = {index: f"{group} notes" for index, group in enumerate(NOTE_TEXTS)}
    store.note_store.save_analysis(classifications, cluster_names)
    register_starter_copy(store, passed=False)
    register_starter_copy(store)


def create_populated_hub(directory):
    """Create a populated hub in `directory`, and return the path of its configuration file."""
    directory.mkdir(parents=True, exist_ok=True)
    path = directory / "hub.yaml"
    path.write_text(yaml.safe_dump({"state_dir": "hub"}))
    with open_store(load_config(path)) as store:
        populate_store(store)
    return path
