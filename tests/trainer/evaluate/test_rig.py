from dataclasses import replace

from trainer.evaluate.confusion import diagnose
from trainer.manifest import read_manifest
from trainer.training import TrainingConfig, train


def test_fingerprint_does_not_override_clear_fault_lines(real_data, tmp_path):
    """The spectrum of bearing OR2 is much closer to that of IR5 than to that of OR5."""
    records = {
        example.name: example
        for example in read_manifest(real_data / "vibration/hit_mfs/recordings.csv")
    }
    labelled = [
        replace(records[f"{bearing}_900.npz"], orders=None) for bearing in ("Normal", "IR5", "OR5")
    ]
    config = TrainingConfig(validation=False, dclsg={"epochs": 80})
    bundle = train(labelled, tmp_path, config=config, progress=False)
    assert diagnose(bundle, records["OR2_900.npz"]).diagnosis == "outer"
