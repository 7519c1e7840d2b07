import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from edge_agent.core.tag_names import derive_asset_ids, group_loops, recognize_loops
from edge_agent.settings.base import Name


def test_group_loops_recognizes_conventional_suffixes():
    tags = ["A_PV", "A_MV", "A_OP", "u/B/PV.CV", "u/B/OUT.CV", "C7co", "PUMP_STOP"]
    assert group_loops(tags) == {
        "A": {"pv": "A_PV", "op": "A_OP", "position": "A_MV"},
        "u/B": {"pv": "u/B/PV.CV", "op": "u/B/OUT.CV"},
        "C7": {"op": "C7co"},
    }


def test_asset_ids_use_the_shortest_unique_suffix():
    stems = ["U1/FIC1", "U2/FIC1", "DCS.U1.TIC2", "U1/LIC/101"]
    assert derive_asset_ids(stems) == ["U1.FIC1", "U2.FIC1", "TIC2", "LIC.101"]


@given(st.lists(st.text("a1./+ \0", max_size=5), max_size=6))
def test_asset_ids_are_valid_and_distinct(stems):
    assert len(set(TypeAdapter(list[Name]).validate_python(derive_asset_ids(stems)))) == len(stems)


@pytest.mark.parametrize(
    "names",  # op, pv, sp, position, mode
    [
        "F1.PIDA.OP F1.DACA.PV F1.PIDA.SP - F1.PIDA.MODE",
        "F-1/PID1/OUT.CV F-1/AI1/OUT.CV F-1/PID1/SP.CV F-1/AO1/READBACK.CV F-1/PID1/MODE.ACTUAL",
        "F1-OUT.UNIT1@NET0 F1-PV.UNIT1@NET0 F1-STPT.UNIT1@NET0 F1-POS.UNIT1@NET0 -",
        "F1.MV F1.PV F1.SV - F1.MODE",
        "F1:OUT F1:MV F1:WSP F1:ACTPOS -",
        "F1.OP F1.PV F1.SP F1.MV -",
        "F1.LMN F1.PV_IN F1.SP F1.LMNR_IN F1.QMAN_AUT",
        "F1/PID.MV#Value F1/PID.PV_Out#Value F1/PID.SP#Value F1/PID.Rbk#Value -",
        "C:F1.OUT C:F1.MEAS C:F1.SPT - -",
        "F1.CV F1.PV F1.SP - -",
        "F1.MV F1.CV F1.SP - -",
        "F1.Val_CV F1.Val_PV F1.Val_SP - -",
        "F1:con F1:me F1:spa F1:pos -",
        "F1:pos F1:me F1:spa - -",
        "F1.Stellgröße F1.Istwert F1.Sollwert - F1.Betriebsart",
        "flowOutput flowPV flowSetpoint - -",
        "Controller_Output Controller_PV - - Controller_Mode",
        "controller_output process_value set_point valve_position mode",
        "f1.op F1.PV - - -",
    ],
)
def test_vendor_conventions_give_one_loop(names):
    roles = zip(("op", "pv", "sp", "position", "mode"), names.split(), strict=True)
    expected = {role: name for role, name in roles if name != "-"}
    loops, omitted = recognize_loops(expected.values())
    assert (list(loops.values()), omitted) == ([expected], {})


def test_an_ambiguous_loop_is_omitted_alone_and_its_signals_are_listed():
    names = ["A.PV", "A.OP", "A.OUT", "B.PV", "B.CVEU", "B.CV", "C.SP", "C.PV", "TI1.PV", "TimeOut"]
    loops, omitted = recognize_loops(names)
    assert loops == {"B": {"op": "B.CVEU", "pv": "B.PV"}}
    assert omitted == (
        dict.fromkeys(["A.PV", "A.OP", "A.OUT"], "A.OP and A.OUT could each be the OP")
        | {"B.CV": "B.CVEU is the OP"}
        | dict.fromkeys(["C.SP", "C.PV"], "its loop has no OP")
    )


def test_input_and_output_blocks_are_not_loops():
    blocks = ("F1/AI1", "F1/AO1", "F1/PID1", "T2/AI1")
    loops, _ = recognize_loops(f"{block}/{key}.CV" for block in blocks for key in ("PV", "OUT"))
    assert loops == {"F1/PID1": {"op": "F1/PID1/OUT.CV", "pv": "F1/PID1/PV.CV"}}


@given(st.lists(st.from_regex(r"[aA](/AI1)?[._](PV|OP|MV|CV|SP|me|pos)", fullmatch=True)))
def test_no_signal_is_used_twice_or_both_used_and_omitted(names):
    loops, omitted = recognize_loops(names)
    listed = [name for roles in loops.values() for name in roles.values()] + list(omitted)
    assert len(listed) == len(set(listed))
