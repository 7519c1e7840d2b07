"""The baseline: peaks of one envelope spectrum at the fault orders, against one threshold."""

import numpy as np
from scipy import fft, signal

from edge_agent.assets.machine.features.envelope_combs import DEFECTS, get_defect_orders
from edge_agent.assets.machine.window import WaveformState
from edge_agent.assets.record_options import RecordOptions
from edge_agent.core.faults import BEARING
from edge_agent.core.finding import NORMAL, Finding, Findings, IndicatorValue, Verdict
from edge_agent.core.signals import Capture, Floats

HIGH_PASS_HZ = 1000
TOLERANCE = 0.015
THRESHOLD = 10.0  # mean peak of the first three harmonics, divided by the spectrum's median


def apply_envelope_rule(
    recording: Capture, options: RecordOptions, _state: WaveformState | None
) -> list[Findings]:
    """Return one finding for the whole recording, from the channel with the highest peaks."""
    orders = options.orders
    assert orders is not None
    assert recording.rpm is not None
    defect_rates_hz = get_defect_orders(orders)[:3] * recording.rpm / 60
    peak_ratios = np.max(
        [
            _compute_peak_ratios(channel, recording.rate_hz, defect_rates_hz)
            for channel in recording.samples.T
        ],
        0,
    )
    scores = (peak_ratios / (peak_ratios + THRESHOLD)).tolist()
    indicators: dict[str, IndicatorValue] = {
        f"{DEFECTS[row]}_score": score for row, score in enumerate(scores)
    }
    is_faulty = peak_ratios.max() >= THRESHOLD
    verdict = Verdict.FAULT if is_faulty else Verdict.HEALTHY
    diagnosis = DEFECTS[peak_ratios.argmax()] if is_faulty else NORMAL
    return [
        {BEARING: Finding(BEARING, verdict, diagnosis, float(is_faulty), indicators=indicators)}
    ]


def _compute_peak_ratios(samples: Floats, rate_hz: float, defect_rates_hz: Floats) -> Floats:
    high_pass = signal.butter(4, HIGH_PASS_HZ, "highpass", fs=rate_hz, output="sos")
    envelope = np.abs(signal.hilbert(signal.sosfiltfilt(high_pass, samples)))
    spectrum = np.abs(fft.rfft(envelope - envelope.mean()))
    frequencies_hz = fft.rfftfreq(len(envelope), 1 / rate_hz)
    peaks = [
        [
            spectrum[
                np.abs(frequencies_hz - line) <= max(TOLERANCE * line, frequencies_hz[1])
            ].max()
            for line in lines
        ]
        for lines in np.outer(defect_rates_hz, [1, 2, 3])
    ]
    return np.mean(peaks, axis=1) / np.median(
        spectrum[frequencies_hz < 3.2 * defect_rates_hz.max()]
    )
