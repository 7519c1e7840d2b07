import numpy as np
import pytest
from scipy import signal as scipy_signal

from edge_agent.assets.machine.features.envelope import RAW, WHITENED, WIDE, compute_spectra
from edge_agent.assets.machine.features.envelope_combs import (
    DEFECTS,
    compute_model_inputs,
    extract_combs,
    find_shaft,
)
from tests.support.machines import ORDERS, make_capture

TIME_S = np.arange(12_000) / 12_000


def test_power_agrees_with_a_hann_periodogram():
    samples = make_capture(order=3.58).samples[:, 0]
    spectra = compute_spectra(samples, 12_000, 1000)
    _, density = scipy_signal.periodogram(samples, 12_000, "hann", nfft=24_000)
    actual_density = spectra.power * spectra.rms**2 / spectra.step_hz
    assert actual_density[20:-20] == pytest.approx(
        density[20:-20], rel=0.1, abs=float(density.mean()) / 20
    )


def test_envelope_of_a_modulated_tone_has_its_known_depth_and_amplitude():
    samples = 2 * (1 + 0.2 * np.cos(2 * np.pi * 107 * TIME_S)) * np.sin(2 * np.pi * 3300 * TIME_S)
    spectra = compute_spectra(samples.astype(np.float32), 12_000, 1000)
    peak_index = spectra.depth[RAW, WIDE].argmax()
    assert peak_index * spectra.step_hz == 107
    assert spectra.depth[RAW, WIDE, peak_index] == pytest.approx(
        2 * 0.2 / (1 + 0.2**2 / 2), rel=0.03
    )
    assert spectra.compute_envelope_amplitude()[peak_index] == pytest.approx(2 * 0.2, rel=0.05)


def test_whitening_removes_the_beat_of_two_tones():
    beat = np.sin(2 * np.pi * 3300 * TIME_S) + np.sin(2 * np.pi * 3407 * TIME_S)
    spectra = compute_spectra(
        make_capture().samples[:, 0] + np.float32(0.3) * beat.astype(np.float32), 12e3, 1e3
    )
    raw, whitened = spectra.depth[[RAW, WHITENED], WIDE, spectra.find_indices(np.array(107.0))]
    assert raw > 0.8
    assert whitened < 0.08


@pytest.mark.parametrize("error", [-0.03, 0, 0.025])
def test_shaft_and_defect_are_found_from_a_wrong_speed(error):
    spectra = compute_spectra(make_capture(order=ORDERS.bpfo).samples[:, 0], 12_000, 1000)
    shaft = find_shaft(spectra, 29.95 * (1 + error), ORDERS)
    assert shaft.is_detected
    assert shaft.hz == pytest.approx(29.95, rel=0.003)
    found_hz = extract_combs(spectra, shaft, ORDERS).hz[DEFECTS.index("outer")]
    assert found_hz == pytest.approx(29.95 * ORDERS.bpfo, rel=0.002)


def test_model_inputs_ignore_unit_sign_and_bias():
    samples = make_capture(order=ORDERS.bpfi).samples[:, 0]
    first, second = (
        compute_model_inputs(signal, 12_000, 1797, ORDERS)
        for signal in (samples, 500 - 9806 * samples)
    )
    assert first == pytest.approx(second, abs=0.01)
