"""The shipped deployment files."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"


def read_broker_settings(*excluded_keys):
    """Return the shipped Mosquitto settings without `excluded_keys`."""
    lines = (DEPLOY / "mosquitto" / "plantwatch.conf").read_text().splitlines()
    return "\n".join(line for line in lines if not line.startswith(excluded_keys))


def read_anonymous_broker_settings(*excluded_keys):
    """Return `read_broker_settings` with authentication and the access list disabled."""
    security_keys = ("allow_anonymous", "password_file", "acl_file")
    return f"{read_broker_settings(*security_keys, *excluded_keys)}\nallow_anonymous true"
