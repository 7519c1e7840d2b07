import numpy as np
import pytest

from edge_agent.assets.machine.simulator.levels import simulate_sound_trend
from edge_agent.assets.machine.trends.history import MAX_BUCKETS, LevelHistory
from edge_agent.assets.record_options import DEFAULT_RECORD_OPTIONS
from edge_agent.assets.recording import Recording
from edge_agent.core.signals import Quality
from edge_agent.core.sources import GatewayInfo
from edge_agent.decode.dispatch import SOURCE_NAME
from edge_agent.offline.records import aggregate_by_fault
from tests.support.machine_levels import HOUR_S, add_noise, get_full_evaluator, make_trend_record
from tests.support.plant import START_S, EngineHarness

TOPIC = "plant/loops/P8"


def diagnose_trend(**values):
    record = make_trend_record(**values)
    windows = get_full_evaluator().evaluate_record(record)
    asset_type = get_full_evaluator().asset_type
    return asset_type.apply_final_window(record, aggregate_by_fault(windows), windows[-1])


def create_plant(*quantities, **settings):
    machine = {"id": "P8"} | {name: f"{TOPIC}/{name}" for name in quantities} | settings
    return EngineHarness(loops=[], machines=[machine])


def send_readings(plant, first=0, period_s=HOUR_S, **columns):
    for index, row in enumerate(zip(*columns.values(), strict=True), first):
        values = [value if value is None else float(value) for value in row]
        body = {"ts": START_S + index * period_s} | dict(zip(columns, values, strict=True))
        plant.wait(period_s - 1)
        plant.send([(TOPIC, body)])


def get_finding(plant, fault="vibration"):
    return plant.engine.monitors["P8"].get_voted_finding(fault)


def test_file_reports_the_present_level_and_rise():
    findings = diagnose_trend(
        velocity=add_noise(np.geomspace(3, 14, 500)), temperature=np.linspace(50, 83, 500)
    )
    assert {item.diagnosis for item in findings.values()} == {"rising_level"}
    assert findings["vibration"].indicators["velocity_rms_mm_s"] == pytest.approx(14, rel=0.05)
    assert findings["temperature"].severity == "plan"
    rise_c_per_day = findings["temperature"].indicators["temperature_rise_c_per_day"]
    assert rise_c_per_day == pytest.approx(33 / 500 * 24, rel=0.02)


@pytest.mark.parametrize(
    ("quantity", "levels", "diagnosis"),
    [
        ("velocity", [9.0] * 60, "high_level"),
        ("velocity", [1.3] * 40 + [3.5] * 20, "rising_level"),
        ("velocity", [0.6] * 40 + [1.6] * 20, "normal"),
        ("velocity", [2.0] * 40 + [9.0] + [2.0] * 3, "normal"),
        ("velocity", [0.1] * 40 + [3.0] * 20, "normal"),
        ("velocity", [2.0] * 30 + [9.0] * 30 + [2.0] * 30, "normal"),
        ("acceleration", [0.2] * 40 + [0.6] * 20, "rising_level"),
        ("acceleration", [0.2] * 40 + [0.3] * 20, "normal"),
        ("temperature", [110.0] * 60, "high_level"),
        ("temperature", [20.0] * 40 + [48.0] * 20, "normal"),
    ],
)
def test_file_and_live_data_agree(quantity, levels, diagnosis):
    columns = {quantity: add_noise(levels)}
    ((fault, finding),) = diagnose_trend(**columns).items()
    plant = create_plant(quantity)
    send_readings(plant, **columns)
    assert list(plant.alarms) == [("P8", fault)]
    assert finding.diagnosis == get_finding(plant, fault).diagnosis == diagnosis


@pytest.mark.parametrize("seed", range(4))
def test_daily_cycles_stops_and_outliers_raise_no_alarm(seed):
    record = simulate_sound_trend(np.random.default_rng(seed), 500)
    voted = get_full_evaluator().simulate_votes(get_full_evaluator().evaluate_record(record))
    verdicts = [finding.verdict for findings in voted for finding in findings.values()]
    assert "fault" not in verdicts
    assert verdicts.count("healthy") > len(verdicts) / 2


@pytest.mark.parametrize(
    ("levels", "reason_code"),
    [
        ([2.013] * 25, "stale_data"),
        ([-9999.0], "bad_quality"),
        ([32767.0], "bad_quality"),
        ([None], "bad_quality"),
        ([0.05] * 3, "stopped"),
    ],
)
def test_unusable_readings_are_never_healthy(levels, reason_code):
    plant = create_plant("velocity")
    send_readings(plant, velocity=add_noise([2.0] * 30))
    assert get_finding(plant).verdict == "healthy"
    send_readings(plant, 30, velocity=levels)
    assert get_finding(plant).reason_code == reason_code
    send_readings(plant, 60, velocity=add_noise([2.0] * 3))
    assert get_finding(plant).verdict == "healthy"


@pytest.mark.parametrize("indices", [[9] * 3, [8, 9] * 5])
def test_repeated_timestamps_time_out(indices):
    plant = create_plant("velocity")
    send_readings(plant, velocity=add_noise([2.0] * 10))
    plant.wait(2 * HOUR_S)
    assert get_finding(plant).verdict == "healthy"
    for index, level in zip(indices, add_noise([2.0] * len(indices)), strict=True):
        send_readings(plant, index, velocity=[level])
        assert get_finding(plant).reason_code == "no_data" or plant.monotonic_s < 13.1 * HOUR_S
    assert get_finding(plant).reason_code == "no_data"


def test_readings_resume_after_the_clock_steps_back():
    plant = create_plant("velocity")
    send_readings(plant, 1000, velocity=add_noise([2.0] * 10))
    send_readings(plant, velocity=add_noise([9.0] * 10))
    assert plant.alarms["P8", "vibration"].active


@pytest.mark.parametrize(("value", "reason_code"), [(np.nan, "bad_quality"), (2.0, "stale_data")])
def test_file_that_ends_with_unusable_readings_is_unknown(value, reason_code):
    finding = diagnose_trend(velocity=np.append(add_noise([2.0] * 99), [value] * 25))["vibration"]
    assert finding.reason_code == reason_code


def test_value_reported_by_exception_is_held_and_raises_but_does_not_clear():
    plant = create_plant("temperature")
    gateway = GatewayInfo(SOURCE_NAME, "server", by_exception=True)

    def report_and_wait(values):
        for value in values:
            sample = f"{TOPIC}/temperature", START_S + plant.monotonic_s, value, Quality.GOOD
            plant.engine.signals.add_samples(gateway, [sample])
            plant.wait(10)
        for _ in range(60):
            plant.engine.signals.add_samples(gateway, ())
            plant.wait(60)

    report_and_wait([60.0, 61.0, 60.0, 61.0])
    assert get_finding(plant, "temperature").verdict == "healthy"
    report_and_wait([110.0])
    report_and_wait([60.0])
    assert plant.event_types == ["raised"]


def test_polled_outlier_counts_once():
    plant, levels = create_plant("velocity"), add_noise([2.0] * 10 + [9.0] + [2.0] * 2)
    send_readings(plant, period_s=120, velocity=np.repeat(levels, 10))
    assert "raised" not in plant.event_types


def test_stop_neither_clears_an_alarm_nor_enters_the_temperature_baseline():
    plant = create_plant("velocity", "temperature")
    running = {"velocity": add_noise([9.0] * 30), "temperature": add_noise([70.0] * 30)}
    stopped = {"velocity": add_noise([0.1] * 30), "temperature": add_noise([20.0] * 30)}
    for first, columns in ((0, stopped), (30, running), (60, stopped)):
        send_readings(plant, first, **columns)
    assert plant.event_types == ["raised"]
    assert plant.alarms["P8", "vibration"].active
    assert get_finding(plant, "temperature").reason_code == "stopped"


def test_baseline_survives_a_restart_and_relearn_discards_it():
    plant = create_plant("acceleration")
    send_readings(plant, acceleration=add_noise([0.2] * 30))
    plant = plant.restart()
    assert get_finding(plant).verdict == "unknown"
    send_readings(plant, 30, acceleration=add_noise([0.6] * 8))
    assert plant.alarms["P8", "vibration"].diagnosis == "rising_level"
    plant.engine.monitors["P8"].relearn_baseline()
    send_readings(plant, 38, acceleration=add_noise([0.6] * 25))
    assert not plant.alarms["P8", "vibration"].active


def test_units_and_limits_come_from_the_configuration():
    settings = {"velocity_unit": "in/s", "temperature_unit": "F", "temperature_limit_c": 60}
    plant = create_plant("velocity", "temperature", foundation="rigid", **settings)
    send_readings(plant, velocity=add_noise([0.14] * 6), temperature=add_noise([149.0] * 6))
    assert get_finding(plant).indicators["zone"] == "C"
    assert plant.alarms["P8", "temperature"].diagnosis == "high_level"


def test_scalar_point_alarms_beside_a_silent_waveform():
    plant = create_plant("velocity", waveform="plant/vib/P8")
    send_readings(plant, velocity=add_noise([9.0] * 6))
    assert plant.alarms["P8", "vibration"].point == "velocity"
    assert not plant.alarms["P8", "bearing"].evaluable


def test_forecast_range_contains_the_crossing_and_a_step_gives_none():
    levels = np.geomspace(2, 7, 600)
    indicators = diagnose_trend(velocity=add_noise(levels[:280]))["vibration"].indicators
    expected_days = (np.argmax(levels > 4.5) - 279) / 24
    assert indicators["next_zone_min_days"] < expected_days < indicators["next_zone_max_days"]
    step = diagnose_trend(velocity=add_noise([2.4] * 150 + [3.6] * 130))["vibration"]
    assert "next_zone" not in step.indicators


def test_history_is_bounded_and_ordered():
    history = LevelHistory()
    for time_s in [*range(0, 50_000_000, 3600), 49_000_000]:
        history.add_level(time_s, 1.0)
    assert MAX_BUCKETS / 2 < len(history.levels) <= MAX_BUCKETS
    assert history.times_s == sorted(history.times_s)
    assert history.duration_s > 100 * 86400


def test_stored_window_gives_the_same_findings():
    record = make_trend_record(velocity=np.geomspace(2, 4, 100), temperature=np.full(100, 50.0))
    *_, window = get_full_evaluator().asset_type.iter_windows(record, DEFAULT_RECORD_OPTIONS)
    restored = Recording.from_bytes(Recording("machine", "P8", "", window).to_bytes()).window
    original_findings, restored_findings = get_full_evaluator().evaluate_windows([window, restored])
    assert restored_findings == original_findings
    assert restored_findings["temperature"].reason_code == "stale_data"
