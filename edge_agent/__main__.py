"""`python -m edge_agent` is `plantwatch`."""

from edge_agent.commands import main

main(prog_name="plantwatch")
