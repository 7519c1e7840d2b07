"""HTTP server, authentication and responses, shared by the agent and the hub."""
