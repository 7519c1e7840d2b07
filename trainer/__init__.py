"""The Plantwatch trainer: DCLSG, TLL, evaluation and the hub."""
