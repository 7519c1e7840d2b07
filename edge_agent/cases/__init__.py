"""Similar past cases: annotated faults, compared by the features of their signals."""
