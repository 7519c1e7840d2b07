"""The joint space of notes and signals, in which a phrase finds recordings."""
