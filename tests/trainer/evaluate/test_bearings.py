from dataclasses import replace

import pytest

from edge_agent.models.bundle import Bundle
from tests.support.machines import ORDERS, RATES, get_evaluator, make_capture
from trainer.evaluate.bearings_envelope_rule import apply_envelope_rule
from trainer.evaluate.bearings_lives import score_femto, score_ims
from trainer.evaluate.bearings_rigs import (
    score_data_set,
    score_records,
    score_sensors,
    score_without_geometry,
)
from trainer.evaluate.bearings_thresholds import count_errors, select_depth
from trainer.evaluate.vibration_data import Record, read_rig


def make_record(label, simulated_defect, time_s=0.0):
    capture = replace(make_capture(round(time_s), order=RATES.get(simulated_defect)), time_s=time_s)
    return Record(simulated_defect, label, capture, ORDERS, development=True, group="life")


@pytest.mark.parametrize("detect", [apply_envelope_rule, get_evaluator().evaluate_record])
def test_detections_and_correct_diagnoses_are_counted_separately(detect):
    cwru = [make_record(label, label) for label in ("normal", "inner", "outer", "ball")]
    scores = score_records(
        detect, cwru, [make_record("inner", "outer"), make_record("inner", "normal")]
    )
    assert scores["CWRU inner and outer named right"] == 2
    assert scores["CWRU macro AUROC, by piece"] == 1
    assert (scores["Harbin faults found, of 2"], scores["Harbin faults named right"]) == (1, 0)


def test_scores_without_geometry_and_with_sensor_faults():
    detect, records = (
        get_evaluator().evaluate_record,
        [make_record(label, label) for label in ("normal", "outer")],
    )
    assert list(score_without_geometry(detect, records).values()) == [1, 1]
    assert score_sensors(detect, records) == {
        "Records called a sensor fault, of 2": 0,
        "Injected sensor faults named right, of 14": 14,
    }


def test_lead_time_starts_at_vote_not_at_first_faulty_capture():
    run_to_failure = [
        make_record(None, "outer" if minute >= 15 else "normal", 60 * minute)
        for minute in range(30)
    ]
    scores = score_femto(get_evaluator().evaluate_record, run_to_failure, has_geometry=True)
    quiet_count, alarm_count, cleared_count, start_percent = scores.values()
    assert (quiet_count, alarm_count, cleared_count) == (1, 1, 0)
    assert round(start_percent * 29 / 100) in (18, 19)


def test_the_left_out_data_set_does_not_influence_the_selected_depth():
    data_sets = {
        "damaged": [make_record("outer", "outer")],
        "sound": [make_record("imbalance", "outer")],
    }
    bundle = Bundle.load_starter("vibration")
    counts = {depth: count_errors(depth, bundle, data_sets) for depth in (0.2, 5.0)}
    assert (select_depth(counts, "sound"), select_depth(counts, "damaged")) == (0.2, 5.0)


@pytest.mark.parametrize("name", ["adi", "bosch_cnc", "gearbox"])
def test_real_sound_records_have_no_fault(real_data, name):
    records = read_rig(real_data, name, benchmark=False)
    scores = score_data_set(get_evaluator().evaluate_record, name, records)
    assert next(iter(scores.values())) == 0


@pytest.mark.parametrize("has_geometry", [True, False])
def test_the_failing_ims_bearing_alarms_late_and_stays_in_alarm(real_data, has_geometry):
    records = read_rig(real_data, "ims", benchmark=False)
    life = [record for record in records if record.group == "ims_bearing1"]
    scores = score_ims(get_evaluator().evaluate_record, life, has_geometry=has_geometry)
    quiet_count, start_snapshot = scores.values()
    assert quiet_count == 1
    assert start_snapshot <= 650


def test_harbin_development_records_are_those_at_900_rpm(real_data):
    harbin = read_rig(real_data, "hit_mfs", benchmark=False)
    assert [record.capture.rpm for record in harbin] == [900] * 7
