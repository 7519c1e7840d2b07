from dataclasses import replace

import numpy as np
import pytest

from edge_agent.analysis import clustering
from edge_agent.analysis.plant import analyse_plant
from edge_agent.analysis.summary import convert_to_trace, summarise_loop
from edge_agent.assets.loop.simulator.loops import convert_to_records, simulate_loops
from edge_agent.core.finding import Finding
from edge_agent.core.signals import LoopRecord
from tests.support.units import name_records, simulate_cascade, simulate_twins, simulate_unit

STICKY = {"stiction": Finding.create_fault("stiction", "stiction", 0.95, "evidence")}


def summarise_records(records, findings=None):
    return [
        summarise_loop(record.name, record.name, [convert_to_trace(record)], findings or {})
        for record in records
    ]


def list_groups(records, findings=None):
    """Each group's source and sorted members."""
    return [
        (group.source.key, sorted(member.key for member in group.members))
        for group in analyse_plant(summarise_records(records, findings)).groups
    ]


def slice_record(record, rows):
    arrays = {role: getattr(record, role)[rows] for role in ("time_s", "op", "pv", "sp")}
    return replace(record, period_s=record.period_s * (rows.step or 1), **arrays)


def make_record(name, pv, sp=0.0):
    return LoopRecord(name, 1.0, np.arange(float(len(pv))), -pv, pv, np.zeros(len(pv)) + sp)


WHOLE_UNIT = [("FIC0", ["FIC0", "FIC1", "FIC2", "FIC3"])]


@pytest.mark.parametrize("cause", ["stiction", "tuning", "sensor"])
def test_the_source_is_found_from_the_signals_alone(cause):
    assert list_groups(simulate_unit(cause)[::-1]) == WHOLE_UNIT


def test_the_source_is_found_when_every_loop_looks_sticky():
    assert list_groups(simulate_unit(), STICKY) == WHOLE_UNIT


def test_loops_with_other_sample_periods_and_spans_are_grouped():
    source, *others = simulate_unit()
    slices = slice(0, None, 3), slice(700, None), slice(0, 1400)
    assert list_groups([source, *map(slice_record, others, slices)]) == WHOLE_UNIT


def test_loops_that_do_not_overlap_in_time_are_not_grouped():
    source, other, *_ = simulate_unit()
    assert list_groups([source, replace(other, time_s=other.time_s + 5000)]) == []


def test_two_units_form_two_groups():
    groups = list_groups([*simulate_unit(), *name_records(simulate_unit("tuning"), "PIC")])
    assert groups == [*WHOLE_UNIT, ("PIC0", ["PIC0", "PIC1", "PIC2", "PIC3"])]


def test_a_cycle_that_has_ended_forms_no_group():
    noise = np.random.default_rng(0).normal(0, 0.02, (4, 800))
    records = [
        make_record(record.name, np.r_[(record.pv - record.sp) / record.pv.std(), quiet])
        for record, quiet in zip(simulate_unit(), noise, strict=True)
    ]
    assert list_groups(records) == []


def test_a_weak_spectral_line_under_drift_is_grouped():
    rng = np.random.default_rng(0)
    phase = np.cumsum(2 * np.pi / 17 + rng.normal(0, 0.03, 1500))
    drift = np.cumsum(rng.normal(0, 0.12, (4, 1500)), axis=1) + rng.normal(0, 0.7, (4, 1500))
    amplitudes = 1.2, 0.7, 0.7, 0
    records = [
        make_record(f"L{index}", amplitude * np.sin(phase - index) + drift[index])
        for index, amplitude in enumerate(amplitudes)
    ]
    assert [members for _, members in list_groups(records)] == [["L0", "L1", "L2"]]


def test_independent_valves_that_stick_alike_are_not_grouped():
    assert list_groups(simulate_twins(), STICKY) == []


def test_two_exports_of_one_loop_are_not_grouped():
    source = simulate_unit()[0]
    assert list_groups([source, replace(slice_record(source, slice(300, None)), name="B")]) == []


def test_independent_loops_are_rarely_grouped_and_take_few_tests(monkeypatch):
    rng = np.random.default_rng(5)
    loops = simulate_loops(rng, "outside_oscillation", 200, 1000)
    pairs, measure = [], clustering.measure_coherence
    monkeypatch.setattr(
        clustering, "measure_coherence", lambda *pair: pairs.append(pair) or measure(*pair)
    )
    summaries = summarise_records(name_records(convert_to_records(rng, loops), "L"))
    result = analyse_plant(summaries)
    assert sum(len(group.members) for group in result.groups) <= 0.02 * len(summaries)
    assert len(pairs) <= clustering.MAX_FAILED_TESTS * sum(len(item.cycles) for item in summaries)
    assert not result.cascades


@pytest.mark.parametrize("rows", [slice(None), slice(0, None, 4), slice(900, None)])
def test_a_cascade_is_recognised_up_to_scale_sign_and_sampling(rows):
    master, slave = simulate_cascade()
    master = slice_record(replace(master, op=100 - master.op), rows)
    result = analyse_plant(summarise_records([*simulate_unit(), master, slave]))
    assert result.cascades == {"FIC": "TIC"}
    assert (result.roles["TIC"].slaves, result.roles["FIC"].master) == (("FIC",), "TIC")


def test_a_cascade_is_remembered_while_the_set_point_is_steady():
    master, slave = simulate_cascade()
    previous = analyse_plant(summarise_records([master, slave]))
    steady, unrelated = np.full(2000, 170.0), 170 + np.sin(np.arange(2000) / 9)
    for sp, expected in ((steady, {"FIC": "TIC"}), (unrelated, {})):
        loops = summarise_records([master, replace(slave, sp=sp)])
        assert analyse_plant(loops, previous).cascades == expected


@pytest.mark.parametrize("seed", range(25))
def test_damaged_records_raise_no_error(seed):
    rng, records = np.random.default_rng(seed), []
    for record in [*simulate_unit(), *simulate_cascade()]:
        start = rng.choice([0, rng.integers(1999)])
        stop = rng.choice([2000, start + rng.integers(1, 200)])
        record = slice_record(record, slice(start, stop, int(rng.choice([1, 1, 2, 7]))))
        signals = {role: getattr(record, role).astype(float) for role in ("op", "pv", "sp")}
        for values in signals.values():
            is_damaged = rng.random(len(values)) < rng.choice([0, 0, 0, 0.02, 0.6, 1])
            values[is_damaged] = rng.choice([np.nan, 0, 1e30])
        records.append(replace(record, **signals))
    result = analyse_plant(summarise_records(records, STICKY))
    members = [member for group in result.groups for member in group.members]
    assert len({member.key for member in members}) == len(members)
    assert np.isfinite([member[2:] for member in members]).all()
