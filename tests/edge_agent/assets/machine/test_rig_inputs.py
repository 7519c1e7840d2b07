import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_agent.assets.machine.features import channels, rig


def make_impact_signal(rate_hz, rpm, order=5.4):
    """Return two seconds of a 2 kHz resonance excited `order` times per revolution."""
    time_s = np.arange(2 * rate_hz) / rate_hz
    since_impact_s = time_s % (60 / rpm / order)
    noise = np.random.default_rng(0).normal(0, 0.1, len(time_s))
    return (np.exp(-700 * since_impact_s) * np.sin(2 * np.pi * 2000 * since_impact_s) + noise)[
        :, None
    ]


@pytest.mark.parametrize(("rate_hz", "rpm"), [(12_000, 900), (12_000, 1500), (48_000, 900)])
def test_a_defect_stays_at_its_order_and_a_resonance_at_its_frequency(rate_hz, rpm):
    (row,) = rig.extract_rig_features(make_impact_signal(rate_hz, rpm), rate_hz, rpm, 4800, 1)
    first_line = np.flatnonzero(row[rig.ENVELOPE_LINES] > 2)[0]
    assert rig.ORDER_EDGES[first_line] == pytest.approx(5.4, rel=0.03)
    peak_band = row[rig.SPECTRUM][rig.BAND_COUNT :].argmax()
    assert 4800 * rig.BAND_EDGES[peak_band] == pytest.approx(2000, rel=0.08)


@pytest.mark.parametrize("rpm", [900, 1500])
def test_ratios_show_the_second_harmonic_without_a_speed(rpm):
    inputs = rig.add_ratios(
        rig.extract_rig_features(make_impact_signal(12_000, rpm), 12_000, None, 4800, 1)
    )[0, 0]
    assert not inputs[rig.ENVELOPE_LINES].any()
    ratios = inputs[-4 * rig.RATIO_BIN_COUNT : -3 * rig.RATIO_BIN_COUNT]
    ratio = rig.ORDER_EDGES[35 + ratios[35:].argmax()] / rig.ORDER_EDGES[0]
    assert ratio == pytest.approx(2, rel=0.03)


@pytest.mark.parametrize("scale", [1e-6, -1, 1e6])
def test_inputs_ignore_unit_offset_and_sign(scale):
    samples = make_impact_signal(12_000, 900)
    transformed = (samples + 3) * scale
    rows = [
        rig.extract_rig_features(signal, 12_000, 900, 4800, 1) for signal in (samples, transformed)
    ]
    assert rows[0] == pytest.approx(rows[1], abs=0.01)
    spectra = [
        channels.compute_log_spectrum(signal[:512].T[None]) for signal in (samples, transformed)
    ]
    assert spectra[0] == pytest.approx(spectra[1], abs=0.01)


def test_constant_and_nan_channels_give_no_row():
    samples = np.hstack(
        [np.ones((24_000, 1)), make_impact_signal(12_000, 900), np.full((24_000, 1), np.nan)]
    )
    (row,) = rig.extract_rig_features(samples, 12_000, 900, 4800, 3)
    assert row[rig.SENSOR].argmax() == 1


@given(
    st.integers(256, 5000),
    st.floats(3000, 100_000),
    st.none() | st.floats(1, 100_000),
    st.sampled_from([np.sin, np.sign, np.square, np.floor]),
)
def test_inputs_are_finite_at_any_length_rate_and_speed(
    sample_count, rate_hz, rpm, waveform_function
):
    samples = waveform_function(np.arange(sample_count)[:, None] - 100.0)
    top_hz = min(4800, rig.USABLE_BAND * rate_hz)
    rows = rig.extract_rig_features(samples, rate_hz, rpm, top_hz * rate_hz / 3000 / 4, 1)
    assert np.isfinite(rig.add_ratios(rows)).all()


def test_resampling_keeps_a_tone_and_drops_the_top_band():
    def make_tone(hz, rate_hz):
        return np.sin(2 * np.pi * hz * np.arange(rate_hz) / rate_hz)[:, None]

    resampled = channels.resample(make_tone(1000, 48_000) + make_tone(5500, 48_000), 48_000, 12_000)
    assert resampled == pytest.approx(make_tone(1000, 12_000), abs=1e-6)
