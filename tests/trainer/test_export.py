import numpy as np
import onnx
import pytest

from edge_agent.core.errors import PlantwatchError
from edge_agent.models.bundle import Manifest, write_bundle
from trainer.dclsg import PAPER, Settings, fit
from trainer.export import from_onnx, load_bundle_network, to_onnx


@pytest.mark.parametrize(
    "settings",
    [
        Settings(),
        Settings(pooling="max", kernel=4),
        Settings(pooling="position", dropout=0.2),
        Settings(pooling="position", widths=(), strides=()),
        PAPER,
    ],
    ids=["strided", "max", "position", "no convolutions", "tcn"],
)
def test_onnx_bundle_matches_pytorch_and_round_trips(settings, tmp_path):
    inputs = np.random.default_rng(0).standard_normal((70, 3, 45), dtype=np.float32)
    short_schedule = settings.copy_with(pretrain_epochs=1, epochs=2)
    network = fit(inputs[:8], np.arange(8) % 4, 4, short_schedule, 0, progress=None)
    manifest = Manifest("test", "vibration", list("abcd"), {})
    bundle = write_bundle(tmp_path, manifest, {"classifier": to_onnx(network)})
    expected = network.predict(inputs)
    assert expected.std(axis=0).min() > 1e-4
    assert bundle.predict(inputs) == pytest.approx(expected, abs=1e-5)
    assert bundle.predict(inputs[:1]) == pytest.approx(expected[:1], abs=1e-5)
    assert (load_bundle_network(bundle).predict(inputs) == expected).all()


def test_from_onnx_rejects_model_without_architecture_metadata():
    with pytest.raises(PlantwatchError, match="that this trainer exported"):
        from_onnx(onnx.ModelProto().SerializeToString())
