from dataclasses import replace

from click.testing import CliRunner

from edge_agent.assets.machine.captures import split_capture
from edge_agent.decode.encode import encode_waveform
from tests.support.agent import AgentProcess, Scada
from tests.support.broker import wait_until
from tests.support.plant import START_S, make_settings
from trainer.evaluate import ablation
from trainer.evaluate import cwru_windows as cwru
from trainer.manifest import read_manifest
from trainer.training import TrainingConfig, train


def test_default_model_classifies_ten_classes_with_a_tenth_of_the_labels(real_data):
    training, test = cwru.split_records(real_data, load=0, seed=0)
    partly_labelled_windows = training.mask_labels(0.1)
    assert (partly_labelled_windows.labels >= 0).sum() == 50
    assert (
        test.compute_accuracy(
            cwru.make_bundle_method(cwru.DEFAULT_CONFIG)(partly_labelled_windows, 0)
        )
        > 0.99
    )


def test_ten_class_bundle_diagnoses_each_class_in_the_live_agent(real_data, mosquitto, tmp_path):
    records = {
        example.name: example
        for example in read_manifest(real_data / "vibration/cwru/recordings.csv")
    }
    at_load_0 = [
        replace(records[f"{number}.npz"], label=label) for label, number in cwru.RECORDS.items()
    ]
    short_config = TrainingConfig(validation=False, dclsg={"epochs": 8})
    bundle = train(at_load_0, tmp_path / "ten", config=short_config, progress=False)
    config = make_settings(
        mosquitto.url,
        loops=[],
        machines=[{"id": label, "waveform": f"plant/vib/{label}"} for label in cwru.CLASSES],
        models={"vibration": str(bundle.directory)},
    )
    with Scada(mosquitto.port) as scada, AgentProcess(tmp_path, config):
        for label, number in cwru.RECORDS.items():
            # Faulty records are from load 1. That load has no healthy record, so use load 0's.
            record = records.get(f"{number + 1}.npz", records[f"{number}.npz"]).recording
            segments = split_capture(replace(record, time_s=START_S))[:6]
            scada.publish_all(
                (f"plant/vib/{label}", encode_waveform(segment)) for segment in segments
            )
        wait_until(lambda: len(scada.get_events("raised")) == 9)
        wait_until(lambda: scada.get_latest("plantwatch/alarms/normal/bearing").get("evaluable"))
        raised = {
            event["asset"]: (event["diagnosis"], event["model"])
            for event in scada.get_events("raised")
        }
    assert raised == {label: (label, bundle.id) for label in cwru.CLASSES[1:]}


def test_whole_method_reaches_the_published_accuracy_with_a_tenth_labelled(real_data, monkeypatch):
    title = "+ CA + SS + PL + GDM"
    monkeypatch.setattr(ablation, "VARIANTS", {title: ablation.VARIANTS[title]})
    monkeypatch.setattr(ablation, "LABEL_FRACTIONS", (0.1,))
    options = ["--data", str(real_data), "--seeds", "1", "--workers", "1"]
    row = CliRunner().invoke(ablation.command, options).output.splitlines()[-1]
    name, cell, _ = row.strip("| ").split(" | ")
    assert name == title
    assert float(cell.split()[0]) > 0.55
