import numpy as np
import pytest
import torch

from edge_agent.core.errors import PlantwatchError
from trainer.dclsg import PAPER, UNLABELLED, Network, Settings, Views, compute_balanced_weights, fit

SMALL_SETTINGS = Settings(widths=(8, 8), strides=(2, 2), hidden=16, pretrain_epochs=2, epochs=1)
VIEWS = Views(channels=lambda windows: windows * 2)


def make_tones(window_count, seed=0):
    rng = np.random.default_rng(seed)
    labels = np.arange(window_count) % 3
    angles = np.arange(64) * (0.3 + 0.8 * labels[:, None]) + rng.uniform(0, 7, (window_count, 1))
    return (np.sin(angles) + rng.normal(0, 0.3, angles.shape))[:, None].astype(np.float32), labels


def fit_and_predict(settings, seed=0, **options):
    inputs, labels = make_tones(24)
    return fit(inputs, labels, 3, settings, seed, views=VIEWS, progress=None, **options).predict(
        inputs
    )


def test_fit_learns_from_a_few_labels_among_many_windows():
    inputs, labels = make_tones(120)
    labels[12:] = UNLABELLED
    network = fit(
        inputs, labels, 3, SMALL_SETTINGS.copy_with(epochs=60, learning_rate=0.02), 0, progress=None
    )
    test_inputs, test_labels = make_tones(90, seed=1)
    assert (network.predict(test_inputs).argmax(axis=1) == test_labels).mean() > 0.95


def test_fit_is_deterministic_and_preserves_global_rng_state():
    before = torch.get_rng_state()
    assert (fit_and_predict(SMALL_SETTINGS) == fit_and_predict(SMALL_SETTINGS)).all()
    assert (fit_and_predict(SMALL_SETTINGS) != fit_and_predict(SMALL_SETTINGS, seed=1)).any()
    assert torch.equal(before, torch.get_rng_state())


@pytest.mark.parametrize(
    "switch", [name for name, field in Settings.model_fields.items() if field.annotation is bool]
)
def test_each_switch_changes_the_network(switch):
    flipped = SMALL_SETTINGS.copy_with(**{switch: not getattr(SMALL_SETTINGS, switch)})
    assert not np.allclose(
        fit_and_predict(SMALL_SETTINGS), fit_and_predict(flipped), atol=1e-6, rtol=0
    )


def test_unlabelled_windows_affect_the_network_only_through_pretraining():
    inputs, labels = make_tones(24)
    labels[12:] = UNLABELLED
    other_inputs = np.concatenate([inputs[:12], make_tones(12, seed=1)[0]])
    for settings, expect_equal in (
        (SMALL_SETTINGS, False),
        (SMALL_SETTINGS.copy_with(pretrain_epochs=0), True),
    ):
        first, second = (
            fit(windows, labels, 3, settings, 0, progress=None)
            for windows in (inputs, other_inputs)
        )
        assert (first.predict(inputs) == second.predict(inputs)).all() == expect_equal


def test_fit_continues_from_a_network_without_modifying_it():
    inputs, _ = make_tones(24)
    start = Network((1, 64), 3, SMALL_SETTINGS)
    before = start.predict(inputs)
    assert (
        fit_and_predict(SMALL_SETTINGS.copy_with(pretrain_epochs=0, epochs=0), start=start)
        == before
    ).all()
    assert (fit_and_predict(SMALL_SETTINGS, start=start) != before).any()
    assert (start.predict(inputs) == before).all()


def test_fit_shows_progress_and_reports_divergence(capsys):
    inputs, labels = make_tones(24)
    fit(inputs, labels, 3, SMALL_SETTINGS, 0, progress="pumps")
    assert "pumps: 100%" in capsys.readouterr().err
    with pytest.raises(PlantwatchError, match="diverged"):
        fit(
            inputs * np.nan,
            labels,
            3,
            SMALL_SETTINGS.copy_with(pretrain_epochs=0),
            0,
            progress=None,
        )


def test_tcn_is_causal():
    blocks = Network((1, 64), 3, PAPER.copy_with(widths=(8, 8))).encoder[:2]
    signal = torch.randn(1, 1, 1, 64)
    changed_signal = torch.cat([signal[..., :40], torch.randn(1, 1, 1, 24)], dim=3)
    torch.testing.assert_close(blocks(signal)[..., :40], blocks(changed_signal)[..., :40])


def test_balanced_weights_equalise_classes_and_recordings():
    weights = compute_balanced_weights(np.array([0, 0, 0, 0, 1]), np.array([5, 5, 5, 6, 7]))
    assert weights == pytest.approx([1 / 6, 1 / 6, 1 / 6, 1 / 2, 1])


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_fit_uses_the_gpu_and_returns_a_network_on_the_cpu():
    torch.cuda.reset_peak_memory_stats()
    assert np.isfinite(fit_and_predict(SMALL_SETTINGS)).all()
    assert torch.cuda.max_memory_allocated() > 0
