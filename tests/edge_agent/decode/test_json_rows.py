import orjson
import pytest

from edge_agent.decode.base import DecodeError
from tests.support.decoding import NOW_S, RecordingDecoder


def decode_samples(body):
    decoder = RecordingDecoder("json")
    return [sample[:3] for sample in decoder("t", orjson.dumps(body))], decoder.skipped


def test_senml_base_fields_apply_to_later_records():
    records = [
        {"bn": "FIC1/", "bt": 1790000000, "n": "op", "v": 41.5},
        {"n": "pv", "t": 1, "v": 3.5},
        {"bn": "FIC2/", "bt": 0, "bv": 10, "n": "op", "t": -2, "v": 0.5},
        {"n": "mode", "vs": "AUTO"},
    ]
    assert decode_samples(records) == (
        [
            ("t/FIC1/op", 1790000000, 41.5),
            ("t/FIC1/pv", 1790000001, 3.5),
            ("t/FIC2/op", NOW_S - 2, 10.5),
            ("t/FIC2/mode", NOW_S, "AUTO"),
        ],
        [],
    )


def test_columns_are_read_as_rows():
    rows = [{"ts": 1790000000 + index, "pv": index / 2, "sp": 1.5} for index in range(3)]
    columns = {key: [row[key] for row in rows] for key in ("ts", "pv")} | {"sp": 1.5}
    assert decode_samples(columns) == decode_samples(rows)
    assert len(decode_samples(columns)[0]) == 6


@pytest.mark.parametrize(
    "body", [{"ts": [1790000000], "pv": [1, 2]}, [{"bn": 1, "n": "a", "v": 1}]]
)
def test_inconsistent_rows_are_malformed(body):
    with pytest.raises(DecodeError) as raised:
        decode_samples(body)
    assert raised.value.reason == "malformed"
