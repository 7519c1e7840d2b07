"""The tones, noise and impacts that make up a simulated machine's vibration."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy
from numpy.random import Generator

from edge_agent.core.signals import Floats, Orders

MAX_HARMONICS = 400


@dataclass(frozen=True, slots=True)
class CaptureBuilder:
    """Generates one capture's components. `machine_rng` repeats its draws in every capture."""

    rng: Generator
    machine_rng: Generator
    rate_hz: float
    orders: Orders
    revolutions: Floats  # the shaft's angle at each sample, in revolutions

    @property
    def shaft_hz(self) -> float:
        return (
            float(self.revolutions[-1] - self.revolutions[0]) * self.rate_hz / len(self.revolutions)
        )

    def draw_level(self, low: float, high: float) -> float:
        return draw_log_uniform(self.machine_rng, low, high)

    def generate_tones(
        self, orders: Sequence[float] | Floats, amplitudes: Sequence[float] | Floats
    ) -> Floats:
        total = np.zeros(len(self.revolutions), np.float32)
        for order, amplitude, phase in zip(
            orders, amplitudes, self.machine_rng.random(len(orders)), strict=True
        ):
            if abs(order) * self.shaft_hz < 0.45 * self.rate_hz:
                cycles = ((order * self.revolutions + phase) % 1).astype(np.float32)
                total += np.float32(amplitude) * np.sin(np.float32(2 * np.pi) * cycles)
        return total

    def generate_harmonics(self, order: float) -> Floats:
        """Return all harmonics of `order` with log-normal amplitudes, at unit RMS."""
        harmonic_count = int(
            np.clip(0.45 * self.rate_hz / (order * self.shaft_hz), 1, MAX_HARMONICS)
        )
        # Use a constant number of draws, so that later draws do not depend on the speed.
        amplitudes = self.machine_rng.lognormal(
            0, self.machine_rng.uniform(0.5, 1.5), MAX_HARMONICS
        )
        lines = amplitudes * np.exp(2j * np.pi * self.machine_rng.random(MAX_HARMONICS))
        lines *= np.exp(-np.arange(MAX_HARMONICS) / harmonic_count * self.machine_rng.uniform(0, 4))
        cycle = scipy.fft.irfft(
            np.append(0, lines[:harmonic_count]),
            64 * scipy.fft.next_fast_len(harmonic_count, real=True),
        )
        return normalize_rms(cycle[(order * self.revolutions % 1 * len(cycle)).astype(int)])

    def apply_resonances(self, excitation: Floats) -> Floats:
        """Filter `excitation` with one to three housing resonances, and scale to unit RMS."""
        hz = scipy.fft.rfftfreq(len(excitation), 1 / self.rate_hz)
        response = np.zeros(len(hz), np.complex128)
        for _ in range(self.machine_rng.integers(1, 4)):
            ratio = hz / (self.draw_level(0.08, 0.44) * self.rate_hz)
            damping = self.draw_level(0.012, 0.12)
            response += (
                self.draw_level(0.3, 1) * damping * ratio / (1 - ratio**2 + 2j * damping * ratio)
            )
        return normalize_rms(
            scipy.fft.irfft(scipy.fft.rfft(excitation) * response, len(excitation))
        )

    def generate_impacts(self, angles: Floats, amplitudes: Floats) -> Floats:
        """Return the unit-RMS response to impacts at the shaft `angles`, in revolutions."""
        sample_count = len(self.revolutions)
        is_in_range = (angles >= self.revolutions[0]) & (angles < self.revolutions[-1])
        position = np.interp(angles[is_in_range], self.revolutions, np.arange(sample_count))
        excitation = np.zeros(sample_count + 1)
        left_index, right_weight = position.astype(int), position % 1
        np.add.at(excitation, left_index, amplitudes[is_in_range] * (1 - right_weight))
        np.add.at(excitation, left_index + 1, amplitudes[is_in_range] * right_weight)
        return self.apply_resonances(excitation[:sample_count])

    def generate_event_angles(self, order: float, jitter: float = 0.0) -> Floats:
        """Return the shaft angles of `order` events per revolution, with relative `jitter`."""
        event_count = int((self.revolutions[-1] - self.revolutions[0]) * order * 1.1) + 3
        steps = np.cumsum(1 + jitter * self.rng.standard_normal(event_count))
        return (np.floor(self.revolutions[0] * order) - 1 + steps) / order

    def generate_noise(self) -> Floats:
        return self.rng.standard_normal(len(self.revolutions), np.float32)


def draw_log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def normalize_rms(signal: Floats) -> Floats:
    return signal / max(float(signal.std()), 1e-12)
