"""Asset types: their configuration, buffers, features, detectors, plots and simulators."""
