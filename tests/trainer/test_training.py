import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from edge_agent.assets.loop.simulator.loops import simulate_loop
from edge_agent.assets.machine.detectors.rig import RigClassifier
from edge_agent.assets.machine.simulator.bearings import draw_machine, simulate_machine
from edge_agent.core.errors import PlantwatchError
from edge_agent.core.finding import Verdict
from edge_agent.core.signals import Orders
from edge_agent.models.bundle import Bundle, write_bundle
from trainer.commands import main
from trainer.datasets import loops, rig, site_bearings
from trainer.datasets.training_set import Example
from trainer.dclsg import Settings
from trainer.evaluate.confusion import ConfusionMatrix, diagnose
from trainer.export import load_bundle_network, to_onnx
from trainer.training import TrainingConfig, train

ORDERS = Orders(3.58, 5.42, 2.36, 0.398)
MACHINE = draw_machine(
    np.random.default_rng(1), rate_hz=8192, rpm=1500, orders=ORDERS, confounders=["imbalance"]
)
CLASSES = ("normal", "inner", "outer")


def make_example(label, seed=0, seconds=2, channels=1, **changes):
    rng = np.random.default_rng([seed, CLASSES.index(label)])
    machine = replace(MACHINE, **changes)
    capture = simulate_machine(rng, label, machine, seconds=seconds, channels=channels)
    return Example(f"{label}{seed}", capture, label, f"{label}{seed}")


def replace_recording(example, **changes):
    return replace(example, recording=replace(example.recording, **changes))


def train_without_validation(examples, out, inputs="auto", base=None, **settings):
    config = TrainingConfig(inputs=inputs, validation=False, dclsg=Settings(**settings))
    return train(examples, out, config=config, base=base, progress=False)


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    """A model trained on one labelled recording per class, at one speed and without geometry."""
    examples = [make_example(label, seconds=4) for label in CLASSES]
    examples.append(replace(make_example("outer", 1), label=None))
    return train_without_validation(
        examples, tmp_path_factory.mktemp("rig"), pretrain_epochs=2, epochs=40
    )


@pytest.mark.parametrize("label", CLASSES)
@pytest.mark.parametrize("rpm", [900, 2100])
def test_rig_model_generalizes_to_40_percent_speed_change_with_or_without_rpm(bundle, label, rpm):
    held_out = make_example(label, 2, rpm=rpm)
    assert diagnose(bundle, held_out).diagnosis == label
    assert diagnose(bundle, replace_recording(held_out, rpm=None)).diagnosis == label


@pytest.mark.parametrize("changes", [{"rate_hz": 5000}, {"channels": 3}, {"seconds": 0.5}])
def test_rig_model_reads_other_rates_lengths_and_channel_counts(bundle, changes):
    assert diagnose(bundle, make_example("outer", 2, **changes)).diagnosis == "outer"


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"rate_hz": 1000}, "sample rate too low"),
        ({"samples": np.ones((300, 1))}, "too short"),
        ({"samples": np.ones((9000, 1))}, "no usable signal"),
    ],
)
def test_rig_model_reports_reason_for_unknown_verdict(bundle, changes, reason):
    finding = RigClassifier(bundle).classify(
        replace_recording(make_example("outer"), **changes).recording
    )
    assert finding.verdict is Verdict.UNKNOWN
    assert reason in finding.reason


@pytest.mark.parametrize("label", CLASSES)
def test_fingerprint_resolves_a_tie_only_near_its_recorded_speed(bundle, label, tmp_path):
    # A zero output layer gives equal probabilities, so any difference is due to the fingerprints.
    network = load_bundle_network(bundle).requires_grad_(False)
    for parameter in network.head[-1].parameters():
        parameter.zero_()
    classifier = RigClassifier(
        write_bundle(tmp_path, bundle.manifest, {"classifier": to_onnx(network)})
    )
    near_speed, other_speed = (
        classifier.predict_probabilities(make_example(label, 2, rpm=rpm).recording)
        for rpm in (1550, 2100)
    )
    index = bundle.manifest.classes.index(label)
    assert near_speed.argmax() == index
    assert near_speed[index] - 1 / 3 > 0.01
    assert other_speed == pytest.approx([1 / 3] * 3, abs=1e-6)


@pytest.mark.parametrize("inputs", ["orders", "log_spectrum", "fft"])
def test_sample_rate_length_and_channel_count_do_not_leak_label(inputs):
    rng = np.random.default_rng(0)
    healthy, faulty = make_example("normal"), make_example("inner")
    # White noise in both, but band-limited by the anti-aliasing filter at the lower sample rate.
    band_limited = np.fft.irfft(np.fft.rfft(rng.normal(size=131_072))[:56_000], 131_072)[:, None]
    healthy = replace_recording(
        healthy, samples=rng.normal(size=(800_000, 2)), rate_hz=32_768, rpm=None
    )
    data = rig.build_training_set(
        [healthy, replace_recording(faulty, samples=band_limited)], 0, inputs
    )
    rows = np.abs(data.views.channels(data.inputs))
    first, second = (rows[data.labels == label].mean(axis=0) for label in (0, 1))
    assert np.abs(first - second).max() < 0.5


@pytest.mark.parametrize("inputs", ["log_spectrum", "fft", "waveform"])
def test_short_window_models_run_in_the_agent(inputs, tmp_path):
    examples = [make_example(label) for label in ("normal", "outer")]
    model = train_without_validation(examples, tmp_path, inputs, pretrain_epochs=0, epochs=6)
    assert diagnose(model, make_example("normal", 1)).diagnosis == "normal"
    assert diagnose(model, make_example("outer", 1)).diagnosis == "outer"


def test_starter_fine_tuned_on_normal_labels_retains_fault_classes(tmp_path, monkeypatch):
    monkeypatch.setattr(site_bearings, "SIMULATED_CAPTURES", 100)
    model = train_without_validation([replace(make_example("normal"), orders=ORDERS)], tmp_path)
    assert model.manifest.preprocessing == Bundle.load_starter("vibration").manifest.preprocessing
    held_out = [replace(make_example(label, 1), orders=ORDERS) for label in CLASSES]
    assert ConfusionMatrix().add(model, held_out).correct_count == 3


def test_bearing_label_maps_to_defect_predicted_by_starter(monkeypatch):
    monkeypatch.setattr(site_bearings, "SIMULATED_CAPTURES", 1)
    unlocated = replace(make_example("outer"), label="bearing", orders=ORDERS)
    data = site_bearings.build_training_set([unlocated], 0, Bundle.load_starter("vibration"))
    assert set(data.labels[: -data.simulated_windows]) == {-1, data.classes.index("outer")}


def test_loop_model_fine_tuned_on_normal_labels_retains_stiction(tmp_path, monkeypatch):
    monkeypatch.setattr(loops, "SIMULATED_LOOPS", 100)
    rng = np.random.default_rng(0)
    healthy, sticky = (
        Example(label, simulate_loop(rng, condition, 800), label, label)
        for label, condition in (("normal", "outside_oscillation"), ("stiction", "stiction"))
    )
    assert (
        ConfusionMatrix()
        .add(train_without_validation([healthy], tmp_path), [healthy, sticky])
        .correct_count
        == 2
    )


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ([replace(make_example("normal"), label=None)], "no recording has a label"),
        ([make_example("inner")], "label a second class"),
        ([make_example("normal")], "needs labelled recordings with rpm, bpfo"),
        (
            [
                make_example("normal"),
                replace_recording(make_example("inner"), samples=np.ones((9000, 1))),
            ],
            "inner0 is",
        ),
    ],
)
def test_unusable_data_is_rejected_without_writing_output(examples, message, tmp_path):
    with pytest.raises(PlantwatchError, match=message):
        train_without_validation(examples, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_output_directory_with_other_files_is_rejected(tmp_path):
    (tmp_path / "manifest.json").write_text("{}")
    with pytest.raises(PlantwatchError, match="other than a bundle"):
        train_without_validation([make_example("normal"), make_example("inner")], tmp_path)


def test_train_command_is_seeded_validates_by_group_and_evaluate_scores(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = ["file,label,sample_rate_hz"]
    for example in (make_example("normal"), make_example("outer"), make_example("outer", 1)):
        np.savez(example.name, signal=example.recording.samples)
        lines.append(f"{example.name}.npz,{example.label},8192")
    lines.append("outer1.npz,,8192")
    (tmp_path / "m.csv").write_text("\n".join(lines))
    (tmp_path / "c.yaml").write_text("inputs: log_spectrum\ndclsg: {epochs: 5}")

    def run_trainer(command_line):
        result = CliRunner().invoke(main, command_line.split())
        assert result.exit_code == 0, result.output
        return result.stdout

    output = run_trainer("train m.csv --out a --config c.yaml --seed 3")
    assert "Grouped validation, 2 folds: 2 of 2 recordings right" in output
    assert "Unlabelled recordings not used: 1." in output
    assert "Not scored, for want of a second group: normal." in output
    run_trainer("train m.csv --out b --config c.yaml --seed 3")
    assert Bundle(tmp_path / "a").id == Bundle(tmp_path / "b").id
    scores = json.loads(run_trainer("evaluate manifest m.csv --model a --json"))
    assert scores["confusion"] == {"normal": {"normal": 1}, "outer": {"outer": 2}}
    assert "ten-classes" in run_trainer("evaluate --help")
