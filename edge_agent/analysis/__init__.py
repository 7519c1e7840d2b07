"""What needs several loops: oscillation groups, their sources, and cascades. No I/O."""
