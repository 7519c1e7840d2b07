import sqlite3
from contextlib import closing

import numpy as np
import pytest

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.summaries import DAY_S, HOUR_S, SummaryUpdate, list_fault_shares
from edge_agent.store.history import HistoryConfig
from edge_agent.store.impact_trends import load_impact_trends
from edge_agent.store.summaries import SummaryStore
from edge_agent.store.summary_format import FILE_NAME, decode_values, encode_values
from edge_agent.store.summary_reader import open_summary_reader

TODAY = 20_000
NOW_S = (TODAY + 1) * DAY_S - 1.0


def make_summary(impact=0.0, observed=1.0, **indicators):
    fractions = ["observed", "evaluated", "evaluated:stiction"]
    fractions += ["fault:stiction:stiction:watch"] if impact else []
    means = {f"indicator:{name}:": value for name, value in indicators.items()}
    return dict.fromkeys(fractions, observed) | means | {"impact": impact}


def save_hours(store, hours, asset_id="A"):
    store.save_updates([SummaryUpdate(asset_id, hours, (max(hours) + 1) * HOUR_S - 1)], NOW_S)


@pytest.fixture
def store(tmp_path):
    store = SummaryStore(tmp_path, HistoryConfig())
    with closing(store.database):
        yield store


def test_values_of_any_magnitude_round_trip_within_half_a_percent():
    rng = np.random.default_rng(0)
    values = (rng.normal(size=(7, 24)) * 10.0 ** rng.integers(-30, 30, (7, 24))).astype("f4")
    values[0, :3] = np.nan, 0, 1
    np.testing.assert_allclose(decode_values(encode_values(values), 7), values, rtol=0.004)


@pytest.mark.parametrize("seed", range(5))
def test_any_range_equals_the_weighted_mean_of_its_hours(tmp_path, store, seed):
    rng, first_hour = np.random.default_rng(seed), (TODAY - 5) * 24
    impacts, observed = rng.uniform(10, 90, 120) * (rng.random(120) < 0.6), rng.uniform(0.1, 1, 120)
    for indices in np.array_split(rng.permutation(120), 7):
        hours = {first_hour + int(i): make_summary(impacts[i], observed[i]) for i in indices}
        save_hours(store, hours)
    start, stop = int(rng.integers(50)), int(rng.integers(60, 120))
    with open_summary_reader(tmp_path) as reader:
        summary = reader.load_summary("A", first_hour + start, first_hour + stop)
        plant = reader.load_plant_series(["absent", "A"], [first_hour + start, first_hour + stop])
    impacts, observed = impacts[start:stop], observed[start:stop]
    expected_impact = pytest.approx(np.average(impacts, weights=observed), rel=0.01)
    assert summary["impact"] == expected_impact
    assert plant.compute_impacts()[1, 0] == expected_impact
    assert plant.evaluated_s[:, 0] == pytest.approx([0, observed.sum() * HOUR_S], rel=0.01)
    (share,) = list_fault_shares(summary)
    assert share.fraction == pytest.approx(np.average(impacts > 0, weights=observed), rel=0.01)


def test_a_repeated_hour_replaces_only_one_with_less_observed_time(tmp_path, store):
    for impact, observed in [(10, 0.25), (20, 0.5), (20, 0.5), (90, 0.1)]:
        save_hours(store, {TODAY * 24: make_summary(impact, observed)})
    with open_summary_reader(tmp_path) as reader:
        assert reader.load_summary("A", TODAY * 24, TODAY * 24 + 1) == make_summary(20, 0.5)


def test_400_days_are_kept_whatever_another_asset_s_clock_reads(tmp_path, store):
    save_hours(store, {(TODAY - age) * 24: make_summary(30) for age in range(410)})
    save_hours(store, {(TODAY + 9000 + day) * 24: make_summary() for day in range(50)}, "B")
    with open_summary_reader(tmp_path) as reader:
        impacts = reader.load_days("A", TODAY - 409, TODAY + 1).get_column("impact")
        assert reader.find_end_s(NOW_S) == NOW_S
    assert np.isnan(impacts[:9]).all()
    assert (impacts[9:] == 30).all()


def test_the_quota_evicts_old_hours_before_any_day(tmp_path):
    store, rng = SummaryStore(tmp_path, HistoryConfig(quota_mb=0.2)), np.random.default_rng(0)
    for day in range(TODAY - 59, TODAY + 1):
        hours = {
            day * 24 + hour: make_summary(30, **{f"x{n}": rng.normal() for n in range(50)})
            for hour in range(24)
        }
        save_hours(store, hours)
    with closing(store.database), open_summary_reader(tmp_path) as reader:
        assert store.get_size_bytes() <= 160_000
        hourly = reader.load_hours("A", (TODAY - 59) * 24, (TODAY + 1) * 24).get_column("impact")
        daily = reader.load_days("A", TODAY - 59, TODAY + 1).get_column("impact")
    assert np.isnan(hourly).sum() == 24 * store.evicted_count > 0
    assert (hourly[24 * store.evicted_count :] == 30).all()
    assert (daily == 30).all()


def test_trends_compare_the_last_week_with_the_one_before(tmp_path, store):
    save_hours(store, {(TODAY - age) * 24: make_summary(50 - age // 7 * 20) for age in range(14)})
    save_hours(store, {TODAY * 24: make_summary()}, "new")
    for now_s in (NOW_S, NOW_S + 100 * DAY_S):  # old data is shown up to its own end
        trends = load_impact_trends(tmp_path, ["new", "A"], now_s)
        np.testing.assert_allclose(trends.changes, [np.nan, 20], rtol=1e-5)
        np.testing.assert_allclose(trends.daily[1], [np.nan] * 14 + [30] * 7 + [50] * 7, rtol=1e-5)


def test_trends_are_unknown_without_a_readable_file(tmp_path):
    assert np.isnan(load_impact_trends(tmp_path, ["A"], NOW_S).daily).all()
    (tmp_path / FILE_NAME).write_bytes(b"bad sector" * 1000)
    assert np.isnan(load_impact_trends(tmp_path, ["A"], NOW_S).daily).all()


def test_a_damaged_row_is_skipped_and_a_later_format_is_refused(tmp_path, store):
    save_hours(store, {TODAY * 24 - 1: make_summary(30), TODAY * 24: make_summary(40)})
    with closing(sqlite3.connect(tmp_path / FILE_NAME, isolation_level=None)) as database:
        database.execute("UPDATE days SET data = x'ff00' WHERE key = (SELECT min(key) FROM days)")
        with open_summary_reader(tmp_path) as reader:
            impacts = reader.load_days("A", TODAY - 1, TODAY + 1).get_column("impact")
        np.testing.assert_equal(impacts, [np.nan, 40])
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(PlantwatchError, match="format 99"), open_summary_reader(tmp_path):
        pass
