"""A simulated plant, an embedded broker and the real agent, all on loopback."""
