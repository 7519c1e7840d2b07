import subprocess
import sys


def test_loading_a_model_starts_no_telemetry(tmp_path):
    """ONNX Runtime's uploader would write a device id and a queue to the home directory."""
    code = "from edge_agent.models.bundle import Bundle; Bundle.load_starter('loop')"
    subprocess.run([sys.executable, "-c", code], env={"HOME": str(tmp_path)}, check=True)
    assert list(tmp_path.iterdir()) == []
