"""`plantwatch-trainer evaluate bearings`."""

from functools import partial
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

import click

from trainer.commands._worker_options import add_worker_options
from trainer.evaluate._options import data_option, models_option
from trainer.workers import map_in_workers

if TYPE_CHECKING:
    from edge_agent.models.bundle import Bundle
    from trainer.evaluate.vibration_data import Record

DATA_SETS = ("cwru", "hit_mfs", "adi", "ims", "femto_lives", "gearbox", "bosch_cnc")


@click.command("bearings")
@data_option
@models_option
@click.option("--benchmark", is_flag=True, help="Score every record, not only the development set.")
@click.option(
    "--leave-one-out",
    is_flag=True,
    help="Select the minimum modulation depth without each development set, and score it there.",
)
@add_worker_options
def command(data: Path, models: tuple[Path, ...], benchmark: bool, leave_one_out: bool) -> None:
    """Score starter models on real bearings, against an envelope-spectrum baseline."""
    from edge_agent.models.bundle import Bundle
    from trainer.evaluate.vibration_data import read_rig

    if benchmark and leave_one_out:
        raise click.UsageError("--leave-one-out selects a threshold, so it excludes --benchmark")
    data_sets = {name: read_rig(data, name, benchmark=benchmark) for name in DATA_SETS}
    bundles = [Bundle(directory) for directory in models] or [Bundle.load_starter("vibration")]
    if leave_one_out:
        _print_left_out_scores(bundles[0], data_sets)
    else:
        femto = data_sets["femto_lives"] + read_rig(data, "femto", benchmark=benchmark)
        _print_scores(bundles, data_sets, femto)


def _print_scores(
    bundles: list["Bundle"], data_sets: dict[str, list["Record"]], femto: list["Record"]
) -> None:
    from edge_agent.assets.registry import get_asset_type
    from edge_agent.offline.records import RecordEvaluator
    from trainer.evaluate import bearings_lives as lives
    from trainer.evaluate import bearings_rigs as rigs
    from trainer.evaluate.bearings_envelope_rule import apply_envelope_rule
    from trainer.evaluate.vibration_data import DetectFunction

    cwru, harbin = data_sets["cwru"], data_sets["hit_mfs"]

    def score_detector(detect: DetectFunction) -> dict[str, float]:
        is_rule = detect is apply_envelope_rule  # it needs geometry and has no sensor checks
        scores = rigs.score_records(detect, cwru, harbin)
        for name, records in data_sets.items():
            if name not in ("cwru", "hit_mfs") and (records[0].orders or not is_rule):
                scores |= rigs.score_data_set(detect, name, records)
        for has_geometry in (True,) if is_rule else (True, False):
            scores |= lives.score_ims(detect, data_sets["ims"], has_geometry=has_geometry)
            scores |= lives.score_femto(detect, femto, has_geometry=has_geometry)
        if not is_rule:
            scores |= rigs.score_without_geometry(detect, cwru + harbin)
            scores |= rigs.score_sensors(detect, cwru + harbin)
        return scores

    detect_functions: list[DetectFunction] = [
        RecordEvaluator(get_asset_type("machine"), bundle).evaluate_record for bundle in bundles
    ]
    rule_scores, *runs = map_in_workers(
        score_detector, [apply_envelope_rule, *detect_functions], may_be_short=True
    )
    click.echo("| Measure | Mean | Each model | Envelope rule |\n|---|---|---|---|")
    for name in runs[0]:
        values = [run[name] for run in runs]
        model_values = ", ".join(f"{value:.3g}" for value in values)
        rule_value = f"{rule_scores[name]:.3g}" if name in rule_scores else ""
        click.echo(f"| {name} | {fmean(values):.3g} | {model_values} | {rule_value} |")


def _print_left_out_scores(bundle: "Bundle", data_sets: dict[str, list["Record"]]) -> None:
    from trainer.evaluate.bearings_thresholds import CANDIDATE_DEPTHS, count_errors, select_depth

    data_sets = {name: records for name, records in data_sets.items() if records[0].orders}
    count = partial(count_errors, bundle=bundle, data_sets=data_sets)
    counts = dict(zip(CANDIDATE_DEPTHS, map_in_workers(count, CANDIDATE_DEPTHS), strict=True))
    click.echo("| Left out | Depth | Sound, with a fault | Damaged, found |\n|---|---|---|---|")
    for name in data_sets:
        depth = select_depth(counts, name)
        errors = counts[depth][name]
        sound = f"{errors.false_positive_count} of {errors.sound_count}"
        damaged = f"{errors.detected_count} of {errors.damaged_count}"
        click.echo(f"| {name} | {depth} | {sound} | {damaged} |")
    click.echo(f"| None | {select_depth(counts, None)} | | |")
