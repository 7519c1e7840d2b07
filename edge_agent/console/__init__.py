"""The pages that show the evidence: the agent's console, and the report of `diagnose`."""
