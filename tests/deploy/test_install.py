"""The install script under a private root, with a stub wheel and a mock of systemd."""

import os
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest

from tests.support.deployed import DEPLOY

STUB_COMMAND = """
import sys
def main():
    print("{version}")
    sys.exit("check" in sys.argv and "{version}" in open(sys.argv[-1]).read())
"""
# Installing pip into each virtual environment would take seconds, so they use this interpreter's.
PYTHON_WRAPPER = f"""#!/bin/sh
[ "$2" = venv ] || exec {sys.executable} "$@"
{sys.executable} "$@" --without-pip
printf '#!/bin/sh\\nexec {sys.executable} -m pip --python %s "$@"' "$3" > "$3/bin/pip"
chmod +x "$3/bin/pip"
"""
# The agent is running, and release 9.3 does not start.
SYSTEMCTL_MOCK = """
run_systemctl() {
  echo "$*" >> "$root/systemctl.log"
  case $* in
  "is-active plantwatch") echo active ;;
  restart*) [[ $("$home/current/bin/plantwatch") != 9.3 ]] ;;
  esac
}
"""


@pytest.fixture
def install(program, tmp_path):
    program("systemd-sysusers")
    python = tmp_path / "python"
    python.write_text(PYTHON_WRAPPER)
    python.chmod(0o755)

    def run(*arguments, release=None):
        if release:
            arguments = ("--wheels", write_wheel(tmp_path / release, release))
        script = f'source "{DEPLOY}/install"; {SYSTEMCTL_MOCK} main "$@"'
        command = ["bash", "-c", script, "test", "--root", tmp_path / "root", *arguments]
        environment = os.environ | {"PYTHON": str(python)}
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)

    return run


def write_wheel(directory, version):
    directory.mkdir(exist_ok=True)
    metadata_files = {
        "METADATA": f"Metadata-Version: 2.1\nName: plantwatch\nVersion: {version}\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": "[console_scripts]\nplantwatch = stub:main\n",
        "RECORD": "",
    }
    with zipfile.ZipFile(directory / f"plantwatch-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr("stub.py", STUB_COMMAND.format(version=version))
        for name, text in metadata_files.items():
            wheel.writestr(f"plantwatch-{version}.dist-info/{name}", text)
    return directory


@pytest.mark.skipif(os.geteuid() != 0, reason="adding users needs root, even under a private root")
def test_upgrade_activates_only_on_success_and_can_be_rolled_back(install, tmp_path):
    root = tmp_path / "root"
    config = root / "etc" / "plantwatch" / "agent.yaml"

    def get_version():
        return subprocess.check_output([root / "usr/local/bin/plantwatch"], text=True).strip()

    assert install(release="9.1").returncode == 0
    assert "plantwatch-hub:" in (root / "etc" / "passwd").read_text()
    assert (root / "etc/systemd/system/plantwatch.service").exists()
    assert (config.parent / "state").resolve() == root / "var/lib/plantwatch"
    assert "no earlier release" in install("rollback").stderr

    config.write_text("something that 9.2 refuses")
    assert "refuses the configuration" in install(release="9.2").stderr
    assert "the old one is back" in install(release="9.3").stderr
    assert (get_version(), len(list(root.glob("opt/plantwatch/releases/*")))) == ("9.1", 1)

    assert install(release="9.4").returncode == 0
    assert (get_version(), config.read_text()) == ("9.4", "something that 9.2 refuses")
    assert (root / "var/backups/plantwatch-before-upgrade/etc/plantwatch/agent.yaml").exists()
    assert install("rollback").returncode == 0
    assert get_version() == "9.1"
    assert (root / "systemctl.log").read_text().endswith("daemon-reload\nrestart plantwatch\n")


def test_backup_of_open_database_is_consistent_and_restore_preserves_old_state(install, tmp_path):
    state, backup = tmp_path / "root/var/lib/plantwatch", tmp_path / "backup"
    state.mkdir(parents=True)
    (tmp_path / "root/etc/plantwatch").mkdir(parents=True)
    with closing(sqlite3.connect(state / "state.sqlite", isolation_level=None)) as database:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes AS SELECT 'first'")
        assert install("backup", backup).returncode == 0
        database.execute("INSERT INTO notes VALUES ('second')")
    assert backup.stat().st_mode & 0o077 == 0
    assert "exists" in install("backup", backup).stderr
    assert "not a backup" in install("restore", tmp_path).stderr

    def load_notes(directory):
        with closing(sqlite3.connect(directory / "state.sqlite")) as database:
            return [note for (note,) in database.execute("SELECT * FROM notes")]

    assert install("restore", backup).returncode == 0
    assert load_notes(state) == ["first"]
    assert load_notes(*state.parent.glob("plantwatch.before-restore-*")) == ["first", "second"]
    assert (
        (tmp_path / "root/systemctl.log")
        .read_text()
        .endswith("stop plantwatch\nstart plantwatch\n")
    )
