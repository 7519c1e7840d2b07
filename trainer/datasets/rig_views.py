"""Weak and strong augmentations of spectra, which simulate other operating conditions.

The paper's permutation would destroy a spectrum, so these simulate changes of speed and load.
"""

from functools import partial

import numpy as np
from numpy.random import Generator

from edge_agent.assets.machine.features import channels, rig
from edge_agent.core.signals import Flags, Floats
from trainer.dclsg import Views

MIN_SPEED_FACTOR, MAX_SPEED_FACTOR = 0.57, 1.57  # relative to the recording's speed
# Small, because short windows cannot distinguish a speed change from another defect.
MAX_FREQUENCY_SCALING = 0.035
BAND_STEP = float(np.log(rig.BAND_EDGES[1] / rig.BAND_EDGES[0]))
ORDER_STEP = float(np.log(rig.ORDER_EDGES[1] / rig.ORDER_EDGES[0]))


def augment_order_features(rows: Floats, rng: Generator, strength: float) -> Floats:
    """Shift rig feature `rows` to a random speed, and mask random feature groups.

    A few recordings differ in all features at once, and a network would learn only the easiest, the
    spectral shape. Masking each group at random forces it to learn all of them.
    """
    rows, row_count = rows.copy(), len(rows)
    log_speed_factors = (
        rng.uniform(np.log(MIN_SPEED_FACTOR), np.log(MAX_SPEED_FACTOR), row_count) * strength
    )
    has_spectrum = rows[:, rig.SPECTRUM].any(axis=1, keepdims=True)
    rows[:, rig.SPECTRUM] = (
        _augment_spectrum(rows[:, rig.SPECTRUM], log_speed_factors, rng, strength) * has_spectrum
    )
    impulsiveness = rows[:, rig.IMPULSIVENESS]
    impulsiveness *= rng.lognormal(0, 0.5 * strength, (row_count, 1))
    impulsiveness += rng.normal(0, 0.15 * strength, impulsiveness.shape)

    for section in (rig.ENVELOPE_LINES, rig.LINES):
        _add_comb(rows[:, section], rows[:, rig.SPEED_KNOWN] > 0, rng)
    rows[:, rig.SPEED_KNOWN] *= _draw_keep_mask(rng, row_count, 0.15)
    # At a known speed, lines move only by slip and by the error in that speed.
    has_speed = rows[:, rig.SPEED_KNOWN][:, 0] > 0
    shifts = np.where(has_speed, rng.normal(0, 0.011, row_count), log_speed_factors) / ORDER_STEP
    for section in (rig.ENVELOPE_LINES, rig.LINES):
        rows[:, section] = _shift_rows(_augment_lines(rows[:, section], rng, strength), shifts)

    spectrum_mask = _draw_keep_mask(rng, row_count, 0.6 * strength)
    rows[:, rig.SPECTRUM] *= spectrum_mask
    rows[:, rig.IMPULSIVENESS] *= spectrum_mask | _draw_keep_mask(rng, row_count, 0.7)
    rows[:, rig.ENVELOPE_LINES] *= ~spectrum_mask | _draw_keep_mask(rng, row_count, 0.15 * strength)
    rows[:, rig.LINES] *= _draw_keep_mask(rng, row_count, 0.5 * strength)
    rows[:, rig.SENSOR] *= _draw_keep_mask(rng, row_count, 0.2)
    return rows


def _augment_spectrum(
    spectrum: Floats, log_speed_factors: Floats, rng: Generator, strength: float
) -> Floats:
    """Shift tones with the speed. Shift half of the floors: flow noise moves, resonances do not."""
    row_count = len(spectrum)
    floor, power = np.split(spectrum, 2, axis=1)
    tones = _shift_rows(power - floor, log_speed_factors / BAND_STEP)
    tones *= rng.lognormal(0, 0.4 * strength, tones.shape)
    floor = _shift_rows(
        floor, log_speed_factors / BAND_STEP * _draw_keep_mask(rng, row_count, 0.5)[:, 0]
    )
    floor *= rng.lognormal(0, 0.25 * strength, (row_count, 1))
    floor += 0.5 * strength * _generate_ripple(rng, floor.shape, 8) + rng.normal(
        0, 0.1, floor.shape
    )
    floor -= floor.mean(axis=1, keepdims=True)
    return np.hstack([floor, floor + tones])


def _augment_lines(lines: Floats, rng: Generator, strength: float) -> Floats:
    """Scale and attenuate `lines` at random, and add a few spurious lines."""
    row_count, length = lines.shape
    attenuation = strength * rng.uniform(-0.3, 0.8, (row_count, 1)).astype(np.float32)
    lines = lines * (1 + 0.2 * strength * _generate_ripple(rng, lines.shape, 8)) - attenuation * (
        lines > 0
    )
    spurious_indices = rng.integers(length, size=(row_count, 6))
    lines[np.arange(row_count)[:, None], spurious_indices] += rng.exponential(
        0.7 * strength, spurious_indices.shape
    )
    return lines.clip(min=0)


def _add_comb(lines: Floats, speed_known: Flags, rng: Generator) -> None:
    """Add a random shaft, mains or pump harmonic series to half of the rows, in place."""
    row_count, harmonics = len(lines), np.arange(1, 9)
    asynchronous_orders = np.exp(rng.uniform(np.log(0.4), np.log(15), (row_count, 1)))
    orders = (
        np.where(speed_known & _draw_keep_mask(rng, row_count, 0.4), 1, asynchronous_orders)
        * harmonics
    )
    bin_indices = (np.log(orders / rig.ORDER_EDGES[0]) / ORDER_STEP).astype(int)
    heights = rng.exponential(1.2, (row_count, 1)) * rng.uniform(0, 1.4, orders.shape)
    heights *= (
        _draw_keep_mask(rng, row_count, 0.5)
        * (bin_indices < rig.ORDER_BIN_COUNT)
        / harmonics ** rng.random((row_count, 1))
    )
    widths = np.maximum(0.75, 4.3 / orders)  # a line spans more bins at low orders
    for offset in range(-3, 4):
        indices = (
            np.arange(row_count)[:, None],
            (bin_indices + offset).clip(0, rig.ORDER_BIN_COUNT - 1),
        )
        lines[indices] = np.maximum(lines[indices], heights * (1 - (offset / widths) ** 2))


def augment_log_spectra(inputs: Floats, rng: Generator, strength: float) -> Floats:
    """Apply a small speed change, a spectral tilt and noise to log-spectrum `inputs`."""
    frequency_scale = 1 + strength * rng.uniform(
        -MAX_FREQUENCY_SCALING, MAX_FREQUENCY_SCALING, (len(inputs), 1, 1)
    )
    sections = []
    for section in np.split(inputs, [channels.SPECTRUM_BANDS], axis=2):
        lines = np.rint(np.arange(1, section.shape[2] + 1) * frequency_scale).astype(int)
        sections.append(np.take_along_axis(section, lines.clip(1, section.shape[2]) - 1, axis=2))
    sections[0] += 0.1 * strength * _generate_ripple(rng, sections[0].shape, 16)
    noise = rng.standard_normal(inputs.shape, dtype=np.float32)
    return np.concatenate(sections, axis=2) + 0.2 * strength * noise


def _draw_keep_mask(rng: Generator, row_count: int, drop_probability: float) -> Flags:
    return rng.random((row_count, 1)) >= drop_probability


def _shift_rows(values: Floats, shifts: Floats) -> Floats:
    length = values.shape[1]
    source_indices = np.arange(length) - np.rint(shifts).astype(int)[:, None]
    return np.take_along_axis(values, source_indices.clip(0, length - 1), axis=1)


def _generate_ripple(rng: Generator, shape: tuple[int, ...], term_count: int) -> Floats:
    """Smooth random curves along the last axis."""
    cycles = np.arange(term_count, dtype=np.float32)[:, None]
    waves = np.cos(cycles * np.linspace(0, np.pi, shape[-1], dtype=np.float32))
    return rng.standard_normal((*shape[:-1], term_count), dtype=np.float32) @ (
        waves / np.sqrt(cycles + 1)
    )


ORDER_VIEWS = Views(
    partial(augment_order_features, strength=0.8),
    partial(augment_order_features, strength=1.0),
    rig.add_ratios,
)
WINDOW_VIEWS = Views(
    partial(augment_log_spectra, strength=0.5), partial(augment_log_spectra, strength=1.0)
)
