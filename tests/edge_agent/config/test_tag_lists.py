import pytest

from edge_agent.config.agent import AgentConfig, load_config
from edge_agent.core.errors import PlantwatchError

CONFIG_HEADER = (
    "broker: mqtt://127.0.0.1\nsources: [{topic: 'kep/#', format: kepware}]\ntag_lists:\n"
)


@pytest.fixture
def load_tag_lists(tmp_path):
    def load_tag_lists(entries, table=""):
        (tmp_path / "tags.csv").write_bytes(table if isinstance(table, bytes) else table.encode())
        (tmp_path / "agent.yaml").write_text(CONFIG_HEADER + entries)
        return load_config(tmp_path / "agent.yaml")

    return load_tag_lists


def test_a_pattern_gives_a_loop_for_each_id(load_tag_lists):
    config = load_tag_lists(
        "- ids: [FIC098..FIC100, TIC7]\n"
        "  loop: {id: 'U1.{id}', period: 5s, op: 'DCS.{id}_OP', pv: 'DCS.{id}_PV'}\n"
        "loops: [{id: LIC1, period: 1s, op: a, pv: b}]"
    )
    ids = ["LIC1", "U1.FIC098", "U1.FIC099", "U1.FIC100", "U1.TIC7"]
    assert [loop.id for loop in config.loops] == ids
    assert config.loops[-1].tags == {"op": "DCS.TIC7_OP", "pv": "DCS.TIC7_PV"}
    assert AgentConfig.model_validate(config.model_dump()).loops == config.loops


def test_cells_override_the_template_and_fill_its_placeholders(load_tag_lists):
    config = load_tag_lists(
        "- {file: tags.csv, loop: {period: 1s, op: '{Area}.{id}.OP', pv: '{area}.{id}.PV'}}",
        "\ufeffID;Area;Period;PV;Owner\r\n007;U1;;;Kim\r\n;;;;\r\nFIC2;U2;10s;{FT2};\r\n",
    )
    assert [(loop.id, loop.period, loop.op, loop.pv) for loop in config.loops] == [
        ("007", 1, "U1.007.OP", "U1.007.PV"),
        ("FIC2", 10, "U2.FIC2.OP", "{FT2}"),
    ]


@pytest.mark.parametrize("heading", ["tag", "Tag Name"])
def test_a_flat_list_of_tags_is_grouped_by_suffix(load_tag_lists, heading):
    tags = "U1.FIC7.PV,Feed\nU1.FIC7.MV,\nU1.FIC7.SV,\nU1.TI3.PV,\nU1.PUMP_STOP,\n"
    [loop] = load_tag_lists(
        "- {file: tags.csv, loop: {period: 1s}}", f"{heading},description\n{tags}"
    ).loops
    assert (loop.id, loop.description) == ("FIC7", "Feed")
    assert loop.tags == {"op": "U1.FIC7.MV", "pv": "U1.FIC7.PV", "sp": "U1.FIC7.SV"}


@pytest.mark.parametrize(
    "table",
    [
        "id,rpm,bpfo,bpfi,bsf,ftf\nP7,1797,3.58,5.42,2.36,0.4\nTotal,1797,3.58,5.42,2.36,0.4\n",
        "sep=;\nPumps, line 2\n\nID;rpm;bpfo;bpfi;bsf;ftf\nP7;1797;3,58;5,42;2,36;0,4\n",
    ],
)
def test_machines_take_their_orders_from_columns(load_tag_lists, table):
    [machine] = load_tag_lists(
        "- {file: tags.csv, machine: {waveform: 'vib/{id}'}}", table
    ).machines
    assert (machine.waveform, machine.rpm, machine.fault_orders.bpfi) == ("vib/P7", 1797, 5.42)


@pytest.mark.parametrize(
    ("entry", "table", "message"),
    [
        ("{file: tags.csv}", "id,period,op,pv\nA,1s,a,b\nB,fast,c,d\n", "tags.csv line 3: period"),
        ("{file: tags.csv}", "id,period,op,pv\nA,1,5,a,b\n", "line 2: more cells"),
        ("{file: tags.csv}", "id,period,op,pv\nA,1s,a,b\nA,1s,c,d\n", "two assets have the id"),
        ("{file: tags.csv}", b"id\n\xb5\n", "UTF-8"),
        ("{file: tags.csv}", "id;rpm\nP7;1.797\n", "line 2: write rpm 1.797 with no thousands"),
        ("{file: tags.csv}", "", "1 to 50,000 assets"),
        ("{file: gone.csv}", "", "No such file"),
        ("{ids: [A], loop: {period: 1s, op: '{unit}', pv: b}}", "", "nothing fills {unit}"),
        ("{ids: [A1, A2], loop: {period: 1s, op: a, pv: b}}", "", "A1 and A2 .* same tags"),
        ("{ids: [A1..B9]}", "", "like FIC101..FIC140"),
        ("{ids: [A1..A999999999]}", "", "1 to 50,000 assets"),
        ("{loop: {}}", "", "either ids or file"),
    ],
)
def test_an_invalid_list_reports_the_location_and_the_cause(load_tag_lists, entry, table, message):
    with pytest.raises(PlantwatchError, match=message):
        load_tag_lists(f"- {entry}", table)
