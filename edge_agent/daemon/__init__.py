"""The running agent: connects the engine to its sources, sinks, storage and HTTP server."""
