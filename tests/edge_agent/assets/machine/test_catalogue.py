from dataclasses import astuple

import pytest

from edge_agent.assets.machine.catalogue import BUILT_IN_CATALOGUE, estimate_bearing, find_bearing
from edge_agent.assets.machine.catalogue_file import read_catalogue
from tests.support.machines import ORDERS
from tests.support.plant import EngineHarness


@pytest.mark.parametrize("number", ["6205", "6205-2RS", "skf 6205-2RS1/C3", "62052rs", "6205ZZ"])
def test_maker_and_suffixes_are_ignored(number):
    entry = find_bearing(number, {})
    assert astuple(entry.orders) == pytest.approx(astuple(ORDERS), abs=1e-3)
    assert not entry.is_estimated


@pytest.mark.parametrize("number", ["62205", "NU205", "6905", "", "620"])
def test_unlisted_number_is_refused(number):
    with pytest.raises(ValueError, match="not in the catalogue"):
        find_bearing(number, {})


@pytest.mark.parametrize(
    ("number", "dimensions"), [("6203", (17, 40, 8)), ("6205", (25, 52, 9)), ("6309", (45, 100, 8))]
)
def test_estimated_race_orders_are_within_two_percent_of_known_ones(number, dimensions):
    expected, estimated = BUILT_IN_CATALOGUE[number].orders, estimate_bearing(*dimensions).orders
    assert astuple(estimated)[:2] == pytest.approx(astuple(expected)[:2], rel=0.02)


def test_site_catalogue_extends_and_overrides_the_built_in_one(tmp_path):
    path = tmp_path / "bearings.csv"
    path.write_text(
        "Bearing;BPFO;BPFI;BSF;FTF;balls;ball_diameter;pitch_diameter;bore;outside_diameter\n"
        "NU 210;6,8;9,2;3,3;0,42\n6310;;;;;8;20;80\n6405;;;;;7;;;25;80\n"
    )
    points = [
        {"id": name, "waveform": f"plant/vib/{name}"} | ({"bearing": number} if number else {})
        for name, number in {"a": "nu210", "b": "6310-2Z", "c": 6405, "d": None}.items()
    ]
    machine = {"id": "P7", "bearing": 6309, "points": points}
    plant = EngineHarness(bearing_catalogue=path, machines=[machine])
    buffers = plant.engine.monitors["P7"].buffers
    windows = [point.create_window(None) for point in buffers.points.values()]
    assert [window.orders.bpfo for window in windows] == pytest.approx([6.8, 3.0, 2.4, 3.048])
    assert [window.is_geometry_estimated for window in windows] == [False, False, True, False]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("X1,107,162,70,11.9", "not Hz"),
        ("X1,3.1,abc,2,0.4", "bpfi is 'abc'"),
        ("X1,3.1,4.9,,0.4", "give bpfo, bpfi, bsf, ftf"),
        ("X1,3.1,4.9,2,0.4\nx-1,3.2,4.8,2,0.4", "listed twice"),
    ],
)
def test_invalid_row_is_named(tmp_path, rows, message):
    (tmp_path / "bearings.csv").write_text(f"bearing,bpfo,bpfi,bsf,ftf\n{rows}\n")
    with pytest.raises(ValueError, match=message):
        read_catalogue(tmp_path / "bearings.csv")


def test_unlisted_bearing_fails_configuration_with_its_machine():
    with pytest.raises(ValueError, match="machine P7: bearing '7777'"):
        EngineHarness(machines=[{"id": "P7", "waveform": "plant/vib/P7", "bearing": 7777}])
