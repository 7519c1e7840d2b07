import json
import re
import subprocess
from urllib.request import urlopen

from tests.support.agent import PLANTWATCH
from tests.support.broker import wait_until


def get_oscillation(console_url, asset_id):
    with urlopen(f"{console_url}api/assets/{asset_id}") as response:
        asset = json.load(response)
    finding = next(item for item in asset["findings"] if item["fault"] == "oscillation")
    return finding["diagnosis"], asset.get("root_cause")


def test_the_demo_raises_its_three_alarms_and_stops_cleanly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*PLANTWATCH, "demo", "--for", "120s"], **pipes) as demo:
        output, raised = "", set()
        try:
            while len(raised) < 3 and (line := demo.stdout.readline()):
                output += line
                raised.update(re.findall(r"^ALARM raised: (\w+ \w+)", line))
            url = re.search(r"Console: (http://127.0.0.1:\d+/)", output)[1]
            wait_until(lambda: get_oscillation(url, "LIC204") == ("external", "FIC101"))
            wait_until(lambda: get_oscillation(url, "PIC310") == ("tuning", None))
        finally:
            demo.terminate()
        output += demo.stdout.read()
    raised = set(re.findall(r"^ALARM raised: (\w+ \w+)", output, re.MULTILINE))
    assert raised == {"FIC101 stiction", "P7 bearing", "F2 sensor"}
    assert "Traceback" not in output
    assert demo.returncode == 0
