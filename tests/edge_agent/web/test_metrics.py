from dataclasses import replace

from prometheus_client.parser import text_string_to_metric_families

from edge_agent.core.faults import BEARING, PERFORMANCE
from edge_agent.core.finding import Finding, Severity, Verdict
from edge_agent.core.snapshots import AssetSnapshot, PointSnapshot
from edge_agent.web.asset_metrics import format_asset_metrics


def test_the_score_is_the_maximum_over_the_measurement_points():
    most_severe = Finding(BEARING, Verdict.FAULT, "outer", 0.8, severity=Severity.URGENT)
    most_certain = replace(most_severe, score=0.95, severity=Severity.WATCH)
    points = [
        PointSnapshot("DE", {BEARING: most_severe}, {}, ""),
        PointSnapshot("NDE", {BEARING: most_certain}, {}, ""),
    ]
    asset = AssetSnapshot("P7", "machine", "", {}, {}, {BEARING: most_severe}, points)
    expected = 'plantwatch_score{asset="P7",fault="bearing"} 0.950\n'
    assert expected in format_asset_metrics([asset])


def test_a_fault_without_an_alarm_has_its_impact_area_and_one_shared_action():
    area, offset = 'PM "1"\\', Finding.create_fault(PERFORMANCE, "offset", 1, "PV stays below SP")
    faulty = AssetSnapshot("L1", "loop", "", {}, {}, {PERFORMANCE: offset}, [], area, impact=20.0)
    faulty = replace(faulty, points=[PointSnapshot("", faulty.findings, {}, "")])
    unknown_findings = {PERFORMANCE: Finding(PERFORMANCE, Verdict.UNKNOWN)}
    assets = [faulty, replace(faulty, id="L2"), replace(faulty, id="L3", findings=unknown_findings)]
    samples = {
        family.name.removeprefix("plantwatch_"): family.samples
        for family in text_string_to_metric_families(format_asset_metrics(assets))
    }
    assert [sample.value for sample in samples["asset_evaluable"]] == [1, 1, 0]
    assert [(sample.labels, sample.value) for sample in samples["impact"]] == [
        ({"asset": asset_id, "area": area}, 20) for asset_id in ("L1", "L2")
    ]
    assert [sample.labels["diagnosis"] for sample in samples["fault"]] == ["offset", "offset"]
    (action,) = samples["action_info"]
    assert "integral action" in action.labels["action"]
    assert "asset" not in action.labels
