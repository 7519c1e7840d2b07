"""Entry point for `python -m trainer`, which the hub uses to start a retraining run."""

from trainer.commands import main

main(prog_name="plantwatch-trainer")
