"""Eclipse Tahu's JavaScript Sparkplug codec, as an independent reference implementation."""

import json
import os
import subprocess
from pathlib import Path

import pytest

CODEC_DIRECTORY = Path(__file__).parent / "sparkplug"
INSTALL_COMMAND = "npm install --prefix tests/support/sparkplug --no-package-lock --ignore-scripts"


class Tahu:
    def __init__(self, program):
        self._node = program("node")
        if not (CODEC_DIRECTORY / "node_modules" / "sparkplug-payload").is_dir():
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"first run: {INSTALL_COMMAND}")

    def encode(self, payloads):
        return [bytes.fromhex(payload) for payload in self._run_codec("encode", payloads)]

    def decode(self, payloads):
        return self._run_codec("decode", [payload.hex() for payload in payloads])

    def _run_codec(self, operation, items):
        command = [self._node, CODEC_DIRECTORY / "codec.js", operation]
        return json.loads(subprocess.check_output(command, input=json.dumps(items).encode()))
