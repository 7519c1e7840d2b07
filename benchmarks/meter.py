"""Measures the CPU time and peak memory of a command."""

import json
import subprocess
import sys

# A process inherits its parent's peak memory, so a minimal process runs the command.
METER_SCRIPT = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print([usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6])
"""


def measure_process_cost(command, round_count):
    """Format the minimum CPU time of `round_count` runs, and that run's peak memory."""
    meter_command = [sys.executable, "-c", METER_SCRIPT, *command]
    cpu_s, peak_mb = min(
        json.loads(subprocess.check_output(meter_command)) for _ in range(round_count)
    )
    return f"{cpu_s:.2f} s, {peak_mb:.0f} MB"
