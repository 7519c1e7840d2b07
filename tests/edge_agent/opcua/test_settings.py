import uuid

import pytest

from edge_agent.config.agent import load_config
from edge_agent.core.errors import PlantwatchError
from edge_agent.settings.opcua import parse_node_tag

SERVER = "opcua: ['opc.tcp://127.0.0.1']\n"


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        ('ns=3;s="DB1"."a/b;c=d"', (None, 3, '"DB1"."a/b;c=d"')),
        ("i=2258", (None, 0, 2258)),
        ("dcs/nsu=http://example/a%3Bb;i=7", ("dcs", "http://example/a;b", 7)),
        (f"ns=1;g={uuid.UUID(int=5)}", (None, 1, uuid.UUID(int=5))),
        ("ns=1;b=YWI=", (None, 1, b"ab")),
        ("plant/loops/FIC7/pv", None),
        ("ns=2;i=4294967296", None),
        ("ns=70000;s=A", None),
    ],
)
def test_node_ids_are_parsed(tag, expected):
    assert parse_node_tag(tag) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("opcua: ['http://127.0.0.1']", "write it as opc.tcp://"),
        ("opcua: ['opc.tcp://user:secret@127.0.0.1']", "credentials in the URL"),
        ("opcua: ['opc.tcp://127.0.0.1', 'opc.tcp://127.0.0.1:4840']", "two opcua servers"),
        ("opcua: [{url: 'opc.tcp://127.0.0.1', server_fingerprint: ab}]", "64 hexadecimal"),
        (f"{SERVER}sources: [{{topic: a, format: json}}]", "broker: this key is required"),
        (f"{SERVER}machines: [{{id: P7, waveform: a/b}}]", "P7 waveform: a/b is not a node id"),
        (f"{SERVER}machines: [{{id: P7, waveform: dcs/i=1}}]", "no opcua server is named dcs"),
    ],
)
def test_an_error_names_its_cause(tmp_path, text, message):
    (tmp_path / "agent.yaml").write_text(text)
    with pytest.raises(PlantwatchError, match=message):
        load_config(tmp_path / "agent.yaml")
