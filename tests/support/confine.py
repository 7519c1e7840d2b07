"""Runs a command under a systemd unit's system call filter, on a host without systemd.

python confine.py UNIT COMMAND...
"""

import ctypes
import errno
import os
import subprocess
import sys
from pathlib import Path

ALLOW, DENY = 0x7FFF0000, 0x00050000 | errno.EPERM


def read_unit_values(unit, key):
    lines = Path(unit).read_text().splitlines()
    return [line.partition("=")[2] for line in lines if line.startswith(f"{key}=")]


def expand_groups(names):
    groups = [name for name in names if name.startswith("@")]
    if not groups:
        return set(names)
    listing = subprocess.check_output(["systemd-analyze", "syscall-filter", *groups], text=True)
    members = [line.strip() for line in listing.splitlines() if line.startswith(" ")]
    return set(names) - set(groups) | expand_groups(
        [member for member in members if not member.startswith("#")]
    )


def install_filter(unit):
    assert read_unit_values(unit, "SystemCallErrorNumber") == ["EPERM"]
    allowed = set()
    for value in read_unit_values(unit, "SystemCallFilter"):
        calls = expand_groups(value.removeprefix("~").split())
        allowed = allowed - calls if value.startswith("~") else allowed | calls
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(DENY))
    for call in allowed:  # libseccomp skips calls that this architecture lacks
        seccomp.seccomp_rule_add(
            rules, ALLOW, seccomp.seccomp_syscall_resolve_name(call.encode()), 0
        )
    assert seccomp.seccomp_load(rules) == 0


if __name__ == "__main__":
    install_filter(sys.argv[1])
    os.execvp(sys.argv[2], sys.argv[2:])
