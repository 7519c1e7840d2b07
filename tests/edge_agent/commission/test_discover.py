import json

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from edge_agent.commission.discover import propose_config
from edge_agent.commission.routes import build_source_index
from edge_agent.commission.traffic_capture import ReceivedMessage
from edge_agent.config.agent import AgentConfig
from edge_agent.decode.config import SourceConfig
from edge_agent.decode.topic_filters import build_covering_filters
from tests.support.gateways import GATEWAYS, Json, Kepware, Sparkplug, Value

START_S = 1_790_000_000
VALUES = {name: {"op": 41.5, "pv": 7.25, "sp": 8.0} for name in ("FIC101", "TIC7")}
SAMPLES = [0.5, -0.5] * 50


def build_traffic(gateway, times_s, values=VALUES):
    messages = [
        ReceivedMessage(*message, START_S, False)
        for message in gateway.encode_births(START_S - 0.3, values)
    ]
    return messages + [
        ReceivedMessage(*message, START_S + offset_s, False)
        for offset_s in times_s
        for message in gateway.encode_data(START_S + offset_s, values)
    ]


def make_message(topic, body, time_s=START_S):
    return ReceivedMessage(
        topic, body if isinstance(body, bytes) else json.dumps(body).encode(), time_s, False
    )


def discover_config(messages):
    proposal = propose_config(messages)
    config = AgentConfig.model_validate(yaml.safe_load(proposal.to_yaml(broker="mqtt://127.0.0.1")))
    return config, "\n".join(proposal.remarks)


@pytest.mark.parametrize(
    "gateway",
    [gateway_class() for gateway_class in GATEWAYS],
    ids=lambda gateway: type(gateway).__name__,
)
def test_every_format_is_detected(gateway):
    config, _ = discover_config(build_traffic(gateway, [0, 5, 10]))
    [source] = config.sources
    assert (source.format, source.quality) == (
        gateway.source["format"],
        gateway.source.get("quality"),
    )
    assert [loop.model_dump(exclude_defaults=True) for loop in config.loops] == [
        gateway.build_loop_config(name, 5) for name in VALUES
    ]


@pytest.mark.parametrize(
    ("gateway", "times_s", "period_s"),
    [
        (Value(), np.arange(20) + np.random.default_rng(0).uniform(0, 0.3, 20), 1),
        (Kepware(), [0, 2, 8, 10, 14, 16, 30], 2),
        (Json(), [0, 0.5, 1, 1.5, 86400, 2], 0.5),
        (Json(), [0, 1.1, 2.2, 3.3], 1.1),
        (Json(), [0, 125], 125),
    ],
    ids=["jitter", "by exception", "outlier time", "odd", "slow"],
)
def test_the_period_is_measured(gateway, times_s, period_s):
    assert discover_config(build_traffic(gateway, times_s))[0].loops[0].period == period_s


def test_a_period_that_could_not_be_measured_is_marked():
    proposal = propose_config(build_traffic(Json(), [0]))
    assert proposal.to_yaml(broker="mqtt://127.0.0.1").count("# period assumed") == 2
    assert "Assumed the period of FIC101, TIC7" in proposal.remarks[0]


def test_mode_tags_are_used_only_if_their_values_are_known():
    values = {"A": VALUES["TIC7"] | {"mode": "MAN"}, "B": VALUES["TIC7"] | {"mode": 4}}
    config, remarks = discover_config(build_traffic(Json(), [0, 1], values))
    assert [loop.mode for loop in config.loops] == ["plant/loops/A/mode", None]
    assert "plant/loops/B/mode" in remarks


def test_waveforms_become_machines():
    config, _ = discover_config(
        [
            make_message(
                "plant/vib/P7", {"ts": START_S, "rate_hz": 12000, "rpm": 1797, "samples": SAMPLES}
            ),
            make_message(
                "fans/F2/waveform", {"meta": {"samplingInterval": 1e-4}, "value": SAMPLES}
            ),
            make_message("fans/F2/RPM", 1480),
        ]
    )
    assert [(machine.id, machine.waveform, machine.speed) for machine in config.machines] == [
        ("F2", "fans/F2/waveform", "fans/F2/RPM"),
        ("P7", "plant/vib/P7", None),
    ]
    assert {source.format for source in config.sources} == {"waveform", "value"}


@pytest.mark.parametrize(
    ("topic", "entry", "quality"),
    [
        (
            "uns/FIC1/{}",
            {"name": "{}", "dataType": "Float", "value": 1, "qualityCode": 192},
            "ignition",
        ),
        ("umh/FIC1/{}", {"value": 1, "timestamp_ms": START_S * 1000}, None),
        ("plc", {"seq": 9, "vals": [{"id": "FIC1_{}", "val": 1, "qc": 3}]}, "siemens"),
        ("all", [{"tag": "FIC1.{}", "value": 1, "quality": "Good"}], "boolean"),
        ("json/FIC1", {"ts": START_S, "{}": 1, "quality": 192}, "opcda"),
    ],
)
def test_other_json_gets_its_paths_and_dialect(topic, entry, quality):
    text = json.dumps(entry)
    config, _ = discover_config(
        [
            make_message(topic.format(role), text.replace("{}", role).encode())
            for role in ("PV", "OP")
        ]
    )
    assert ([loop.id for loop in config.loops], config.sources[0].quality) == (["FIC1"], quality)


def test_skipped_topics_are_explained():
    node_without_birth = Sparkplug()
    config, remarks = discover_config(
        [
            *build_traffic(Json(), [0, 1]),
            *build_traffic(node_without_birth, [0])[3:],
            make_message("plantwatch/alarms/A/stiction", {"op": 1, "pv": 2}),
            make_message("telegraf/edge/dcs", b"dcs,loop=A pv=1 1790000000480000000"),
            make_message("raw/P7", bytes(range(256)) * 4),
            make_message("dcs/LIC3", {"pv": 1, "sp": 2}),
        ]
    )
    assert [loop.id for loop in config.loops] == ["FIC101", "TIC7"]
    assert [source.topic for source in config.sources] == ["plant/loops/#"]
    for cause in (
        "line protocol",
        "binary source",
        "dcs/LIC3/sp: its loop has no OP",
        "--request-rebirth",
    ):
        assert cause in remarks


def test_special_characters_in_names_are_preserved():
    name = 'a: {b}, "c" #\n\x1b[2J µ'
    [loop] = discover_config(build_traffic(Kepware(), [0, 1], {name: VALUES["TIC7"]}))[0].loops
    assert loop.pv == f"DCS.U1.{name}_PV"


@given(
    st.recursive(
        st.none() | st.floats() | st.sampled_from([0, 192, "PV", SAMPLES]),
        lambda inner: (
            st.lists(inner, max_size=2)
            | st.dictionaries(
                st.sampled_from(["value", "values", "id", "v", "q", "fs", "{.id", ""]), inner
            )
        ),
        max_leaves=8,
    )
)
def test_an_arbitrary_payload_on_another_topic_does_not_affect_the_loops(body):
    config, _ = discover_config([*build_traffic(Json(), [0, 1]), make_message("plant/other", body)])
    assert len(config.loops) == 2


def test_covering_filters_use_wildcards_where_formats_are_mixed():
    included, excluded = ([f"plant/{n}/{leaf}" for n in "abc"] for leaf in ("data", "status"))
    assert build_covering_filters(included, excluded) == ["plant/+/data"]
    assert build_covering_filters(included, ["office/a"]) == ["plant/#"]


@given(
    st.dictionaries(
        st.lists(st.sampled_from("abc"), min_size=1, max_size=3).map("/".join),
        st.booleans(),
    )
)
def test_covering_filters_match_included_topics_once_and_no_others(topics):
    filters = build_covering_filters(
        [topic for topic in topics if topics[topic]],
        [topic for topic in topics if not topics[topic]],
    )
    trees = [
        build_source_index([SourceConfig(topic=topic_filter, format="json")])
        for topic_filter in filters
    ]
    for topic, is_included in topics.items():
        assert sum(bool(tree.match(topic)) for tree in trees) == is_included
