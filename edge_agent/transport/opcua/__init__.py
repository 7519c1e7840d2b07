"""A read-only OPC UA client. Importing it fails with a clear error if asyncua is not installed."""

import logging
from importlib.util import find_spec

from edge_agent.core.errors import PlantwatchError

if find_spec("asyncua") is None:
    raise PlantwatchError("OPC UA needs the opcua extra: pip install 'plantwatch[opcua]'")

# These log a traceback for each lost connection, which this package raises as one error.
for _name in ("asyncua.client", "asyncua.uaprotocol", "asyncua.common.connection"):
    logging.getLogger(_name).setLevel(logging.CRITICAL + 1)
