import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.broker import Mosquitto

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=50,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    """The public data sets that docs/data.md describes."""
    default = Path(__file__).parents[2] / "shared" / "data"
    directory = Path(os.environ.get("PLANTWATCH_DATA", default))
    if not directory.is_dir():
        pytest.skip("no real data: set PLANTWATCH_DATA")
    return directory


@pytest.fixture(scope="session")
def program():
    """Return a function that finds a program. If it is missing, the test skips, or fails in CI."""

    def find_program(name):
        path = shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
        if path is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return path

    return find_program


@pytest.fixture
def mosquitto(program, tmp_path):
    with Mosquitto(program("mosquitto"), tmp_path / "mosquitto") as broker:
        yield broker
