"""HTML rendering and plot primitives, shared by the console, reports and the hub."""
