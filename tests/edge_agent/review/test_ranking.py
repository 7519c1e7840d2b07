from dataclasses import replace

import pytest

from edge_agent.core.faults import PERFORMANCE, STICTION
from edge_agent.core.finding import Finding, Verdict
from edge_agent.core.reasons import Reason, ReasonCode
from edge_agent.engine.snapshots import SnapshotBuilder
from edge_agent.review.ranking import AssetRanking, RankingQuery
from tests.support.plant import EngineHarness, make_loop_config, make_machine_config

RAISED = {"active": True, "acknowledged": False, "diagnosis": STICTION}
STICKING = Finding.create_fault(STICTION, STICTION, 0.9, "the valve sticks")
OFFSET = Finding.create_fault(PERFORMANCE, "offset", 1, "PV stays below SP")
NO_DATA = Finding.create_unknown(STICTION, Reason(ReasonCode.STALE_DATA, "no data"))
LEARNING = Finding.create_unknown(STICTION, Reason(ReasonCode.LEARNING, "learning"))
HEALTHY = Finding(STICTION, Verdict.HEALTHY)
# Worst first: the state, the stiction alarm's fields, one finding, and the snapshot's impact.
CASES = [
    ("fault", {}, OFFSET, 95),
    ("alarm", RAISED, NO_DATA, 0),
    ("shelved", RAISED | {"shelved_until_s": 1.0}, HEALTHY, 0),
    ("fault", {}, OFFSET, 20),
    ("returned", {"acknowledged": False}, HEALTHY, 0),
    ("shelved", {"shelved_until_s": 1.0}, HEALTHY, 0),
    ("unknown", {}, NO_DATA, 0),
    ("learning", {}, LEARNING, 0),
    ("healthy", {}, replace(HEALTHY, reason="limited sensitivity"), 0),
    ("healthy", {}, HEALTHY, 0),
]


def list_snapshots(loops, machines=()):
    return SnapshotBuilder(EngineHarness(loops=loops, machines=machines).engine).list_assets()


def change_snapshot(asset, finding, alarm_fields=None, impact=0):
    """`asset` with `finding`, and all its other findings healthy."""
    findings = {fault: Finding(fault, Verdict.HEALTHY) for fault in asset.findings}
    alarms = dict(asset.alarms)
    if alarm_fields:
        alarms[STICTION] = replace(alarms[STICTION], **alarm_fields)
    findings[finding.fault] = finding
    return replace(asset, alarms=alarms, findings=findings, impact=impact)


def list_rows(ranking, note_matches=None, **query):
    selection = ranking.select_assets(RankingQuery(**query), note_matches or {})
    return ranking.list_rows(selection.statuses)


def test_assets_are_ranked_by_impact_and_follow_changes():
    ids = [f"L{number}" for number in reversed(range(len(CASES)))]
    assets, ranking = list_snapshots(list(map(make_loop_config, ids))), AssetRanking()
    ranking.update_assets(assets)
    assert ranking.select_assets(RankingQuery(), {}).state_counts == {"unknown": len(CASES)}
    ranking.update_assets(
        [
            change_snapshot(asset, finding, alarm_fields, impact)
            for asset, (_, alarm_fields, finding, impact) in zip(assets, CASES, strict=True)
        ]
    )
    rows = list_rows(ranking)
    assert [row["id"] for row in rows] == ids
    assert [row["state"] for row in rows] == [case[0] for case in CASES]
    impacts = [row["impact"] for row in rows]
    assert impacts == sorted(impacts, reverse=True)
    assert (rows[1]["title"], rows[1]["reason"]) == ("Valve stiction", "no data")


def test_a_row_lists_every_fault_with_its_action():
    (asset,), ranking = list_snapshots([make_loop_config()]), AssetRanking()
    asset = change_snapshot(asset, STICKING, RAISED)
    ranking.update_assets([replace(asset, findings=asset.findings | {PERFORMANCE: OFFSET})])
    (row,) = list_rows(ranking, state="fault")
    assert (row["state"], row["fault"]) == ("alarm", STICTION)
    assert [fault["diagnosis"] for fault in row["faults"]] == [STICTION, "offset"]
    assert "integral action" in row["faults"][1]["action"]


def test_filters_combine_and_search_covers_notes():
    loops = [
        make_loop_config(f"FIC{number}", description=f"Unit {number % 2}x", area=f"PM{number % 3}")
        for number in range(6)
    ]
    ranking = AssetRanking()
    ranking.update_assets(list_snapshots(loops, [make_machine_config()]))

    def list_ids(**query):
        return [row["id"] for row in list_rows(ranking, {"packing": {"FIC1", "FIC2"}}, **query)]

    assert list_ids(q="1X fic") == ["FIC1", "FIC3", "FIC5"]
    assert list_ids(q="Packing 1x") == ["FIC1"]
    assert list_ids(area="PM1") == ["FIC1", "FIC4"]
    assert list_ids(area="PM1", q="0x") == ["FIC4"]
    assert (
        list_ids(q="plant/vib") == list_ids(kind="vibration") == list_ids(kind="machine") == ["P7"]
    )
    assert list_ids(state="healthy") == []


@pytest.mark.parametrize(
    ("sort", "expected_ids"),
    [
        ("harris_index", "bca"),
        ("-harris_index", "cba"),
        ("-id", "cba"),
        ("-impact_change", "cab"),
        ("no_such_column", "abc"),
    ],
)
def test_assets_without_a_value_are_sorted_last(sort, expected_ids):
    ranking = AssetRanking(impact_changes={"a": -5.0, "c": 12.0})
    indicators = [{}, {"harris_index": 0.1}, {"harris_index": 0.9}]
    ranking.update_assets(
        [
            change_snapshot(asset, replace(HEALTHY, indicators=values))
            for asset, values in zip(
                list_snapshots(list(map(make_loop_config, "abc"))), indicators, strict=True
            )
        ]
    )
    assert "".join(row["id"] for row in list_rows(ranking, sort=sort)) == expected_ids
