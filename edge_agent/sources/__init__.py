"""Adapters that receive plant data and pass it to a `SampleSink`."""
