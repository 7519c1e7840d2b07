"""The Plantwatch agent: everything that runs beside the control system."""

import os

__version__ = "0.1.0"

# ONNX Runtime's own builds report their use to Microsoft, unless this is set before they load.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
