"""`discover` and `check --live` for OPC UA servers. Its modules need the `opcua` extra."""

import edge_agent.transport.opcua  # noqa: F401 (raises a clear error if the extra is missing)
