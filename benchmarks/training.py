"""CPU time to train on CWRU's ten classes: the default against the DCLSG paper's configuration.

Usage: python benchmarks/training.py --data DIR
"""

import time
from pathlib import Path

import click
import torch

from trainer.dclsg import PAPER
from trainer.evaluate import cwru_windows as cwru
from trainer.evaluate._options import data_option


@click.command()
@data_option
@click.option("--epochs", default=4, show_default=True, help="Per phase, for the paper's TCN.")
def main(data: Path, epochs: int) -> None:
    torch.set_num_threads(1)
    training, test = cwru.split_records(data, load=0, seed=0)
    cwru.make_bundle_method(cwru.DEFAULT_CONFIG)(training, 0)  # warm up PyTorch's imports
    schedule = PAPER.copy_with(pretrain_epochs=epochs, epochs=epochs)
    configs = {
        "default": cwru.DEFAULT_CONFIG,
        "paper": cwru.PAPER_CONFIG.model_copy(update={"dclsg": schedule}),
    }
    seconds, accuracy = {}, {}
    for name, config in configs.items():
        start_s = time.process_time()
        predict = cwru.make_bundle_method(config)(training, 0)
        seconds[name] = time.process_time() - start_s
        accuracy[name] = test.compute_accuracy(predict)
        click.echo(f"{name}: {seconds[name]:.2f} s of CPU to accuracy {accuracy[name]:.4f}")
    ratio = seconds["paper"] / seconds["default"]
    if accuracy["paper"] < accuracy["default"]:
        click.echo(f"The paper's needs more than {ratio:.0f} times as long for the same accuracy.")
    else:
        click.echo(f"The paper's needs at most {ratio:.0f} times as long: try fewer --epochs.")


if __name__ == "__main__":
    main()
