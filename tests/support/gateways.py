"""Simulated gateways that publish loop values, one per scalar payload format.

A gateway provides its source and loop configuration entries. It encodes a time and values such as
{"FIC101": {"op": ..., "pv": ..., "sp": ...}} as lists of (topic, payload) birth or data messages.
"""

import json
from datetime import UTC, datetime

from edge_agent.decode.encode import encode_waveform
from tests.support import sparkplug_wire as wire

ROLES = ("op", "pv", "sp")


def _encode_json(body):
    return json.dumps(body).encode()


def _format_iso_time(time_s):
    return datetime.fromtimestamp(time_s, UTC).isoformat().replace("+00:00", "Z")


def _flatten_values(values):
    return [(name, role, value) for name, loop in values.items() for role, value in loop.items()]


class Gateway:
    source: dict
    tag: str

    def build_loop_config(self, name, period_s=1.0):
        tags = {role: self.tag.format(name, role=role, ROLE=role.upper()) for role in ROLES}
        return {"id": name, "period": period_s} | tags

    def encode_births(self, time_s, values):
        return []


class Json(Gateway):
    tag = "plant/loops/{}/{role}"

    def __init__(self):
        self.source = {"topic": "plant/loops/#", "format": "json"}

    def encode_data(self, time_s, values):
        return [
            (f"plant/loops/{name}", _encode_json({"ts": time_s} | loop))
            for name, loop in values.items()
        ]


class Value(Gateway):
    tag = "plant/tags/{}/{ROLE}"

    def __init__(self):
        self.source = {"topic": "plant/tags/#", "format": "value"}

    def encode_data(self, time_s, values):
        return [
            (f"plant/tags/{name}/{role.upper()}", _encode_json(value))
            for name, role, value in _flatten_values(values)
        ]


class Kepware(Gateway):
    tag = "DCS.U1.{}_{ROLE}"

    def __init__(self):
        self.source = {"topic": "kep/#", "format": "kepware"}

    def encode_data(self, time_s, values):
        ms = round(time_s * 1000)
        entries = [
            {"id": f"DCS.U1.{name}_{role.upper()}", "v": value, "q": True, "t": ms}
            for name, role, value in _flatten_values(values)
        ]
        return [("kep/u1", _encode_json({"timestamp": ms + 400, "values": entries}))]


class OpcUa(Gateway):
    tag = "gw/1/{}.{ROLE}"

    def __init__(self):
        self.source = {"topic": "opcua/#", "format": "opcua"}

    def encode_data(self, time_s, values):
        fields = {
            f"{name}.{role.upper()}": {"Value": value, "SourceTimestamp": _format_iso_time(time_s)}
            for name, role, value in _flatten_values(values)
        }
        data_set = {"DataSetWriterId": 1, "MessageType": "ua-deltaframe", "Payload": fields}
        body = {"MessageType": "ua-data", "PublisherId": "gw", "Messages": [data_set]}
        return [("opcua/json/data/gw", _encode_json(body))]


class Telegraf(Gateway):
    tag = "dcs/edge/{}/{role}"

    def __init__(self):
        self.source = {"topic": "telegraf/#", "format": "telegraf"}

    def encode_data(self, time_s, values):
        common = {"name": "dcs", "timestamp": round(time_s * 1e9)}
        metrics = [
            common | {"tags": {"host": "edge", "loop": name}, "fields": loop}
            for name, loop in values.items()
        ]
        return [("telegraf/edge/dcs", _encode_json({"metrics": metrics}))]


class Custom(Gateway):
    """Modelled on AVEVA's VTQ payloads."""

    tag = "vtq/{}.{ROLE}"

    def __init__(self):
        paths = {"value": "d", "time": "ts", "quality": "q"}
        self.source = {"topic": "vtq/#", "format": "custom", "paths": paths, "quality": "opcda"}

    def encode_data(self, time_s, values):
        return [
            (
                f"vtq/{name}.{role.upper()}",
                _encode_json({"d": value, "ts": _format_iso_time(time_s), "q": 192}),
            )
            for name, role, value in _flatten_values(values)
        ]


class Sparkplug(Gateway):
    """One device per loop. Data messages carry only aliases."""

    tag = "U1/gw/{}/{ROLE}"

    def __init__(self):
        self.source = {"topic": "spBv1.0/U1/#", "format": "sparkplug"}
        self._aliases = {}
        self._seq = 0

    def encode_births(self, time_s, values):
        self._aliases = {
            (name, role): i for i, (name, role, _) in enumerate(_flatten_values(values))
        }
        self._seq = 0
        node = self._encode_message(
            "NBIRTH/gw", time_s, [wire.encode_metric("bdSeq", 0, kind=wire.INT64)]
        )
        return [node, *self._encode_device_messages("DBIRTH", time_s, values)]

    def encode_data(self, time_s, values):
        return list(self._encode_device_messages("DDATA", time_s, values))

    def _encode_device_messages(self, message_type, time_s, values):
        for name, loop in values.items():
            metrics = [
                wire.encode_metric(
                    role.upper(), value, alias=self._aliases[name, role], kind=wire.DOUBLE
                )
                if message_type == "DBIRTH"
                else wire.encode_metric(None, value, alias=self._aliases[name, role], wide=True)
                for role, value in loop.items()
            ]
            yield self._encode_message(f"{message_type}/gw/{name}", time_s, metrics)

    def _encode_message(self, levels, time_s, metrics):
        seq, self._seq = self._seq, (self._seq + 1) % 256
        return f"spBv1.0/U1/{levels}", wire.encode_payload(
            *metrics, seq=seq, ms=round(time_s * 1000)
        )


GATEWAYS = (Json, Value, Kepware, OpcUa, Telegraf, Custom, Sparkplug)


def _encode_json_capture(capture):
    return [("v/P7", encode_waveform(capture))]


def _encode_binary_capture(capture):
    return [("v/P7", capture.samples.astype("<f4").tobytes())]


def _encode_chunked_capture(capture):
    raw = capture.samples.astype("<f4").tobytes()
    starts = enumerate(range(0, len(raw), 9999))
    return [(f"v/P7/{capture.time_s}/{i}", raw[offset : offset + 9999]) for i, offset in starts]


def _encode_sparkplug_capture(capture):
    array = wire.encode_metric(
        "wave", capture.samples.astype("<f4").tobytes(), kind=wire.FLOAT_ARRAY
    )
    return [("spBv1.0/v/NDATA/P7", wire.encode_payload(array, ms=round(capture.time_s * 1000)))]


def build_waveform_formats(sample_count):
    """Return (encoder, tag, source) by format name, for 12 kHz captures of `sample_count`."""
    source = {"topic": "v/#", "rate_hz": 12000}
    binary = source | {"format": "binary"}
    chunks = {"chunk_topic": "{tag}/{capture}/{index}", "samples": sample_count}
    sparkplug = source | {"format": "sparkplug", "topic": "spBv1.0/v/#"}
    return {
        "waveform": (_encode_json_capture, "v/P7", source | {"format": "waveform"}),
        "binary": (_encode_binary_capture, "v/P7", binary),
        "binary in chunks": (_encode_chunked_capture, "v/P7", binary | {"binary": chunks}),
        "sparkplug array": (_encode_sparkplug_capture, "v/P7/wave", sparkplug),
    }
