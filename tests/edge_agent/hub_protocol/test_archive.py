import io
import zipfile
from pathlib import Path

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_agent.hub_protocol import archive
from edge_agent.hub_protocol.archive import (
    REQUEST_MEMBER,
    RESPONSE_MEMBER,
    Archive,
    ArchiveError,
    parse_message,
)
from edge_agent.hub_protocol.messages import SyncRequest, SyncResponse

REQUEST_FIELDS = {
    "format_version": 1,
    "agent": "edge-1",
    "id": "p1",
    "report": {"version": "0.1"},
    "bundles": [],
    "notes": [],
    "recordings": [],
}


def build_archive(text, compression=zipfile.ZIP_STORED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as zip_file:
        zip_file.writestr(REQUEST_MEMBER, text)
    return file


def read_request(file):
    return parse_message(SyncRequest, Archive(file).read(REQUEST_MEMBER), REQUEST_MEMBER)


@given(st.integers(0, 10_000), st.integers(1, 255), st.booleans())
def test_corrupt_archive_is_rejected_or_parses_unchanged(offset, xor_mask, truncate):
    original = build_archive(orjson.dumps(REQUEST_FIELDS)).getvalue()
    corrupted = bytearray(original)
    corrupted[offset % len(original)] ^= xor_mask
    try:
        sync_request = read_request(
            io.BytesIO(corrupted[: offset % len(original) if truncate else None])
        )
    except ArchiveError:
        return
    assert sync_request == read_request(io.BytesIO(original))


@pytest.mark.parametrize(
    ("text", "expected_error"),
    [
        (orjson.dumps(REQUEST_FIELDS | {"format_version": 2, "notes": 5}), "format 2.*upgrade"),
        (orjson.dumps(REQUEST_FIELDS | {"bundles": ["../x"]}), "bundles"),
        (orjson.dumps(REQUEST_FIELDS | {"agent": "a/b"}), "agent"),
        (b"[" * 100_000, "corrupt"),
        (b"[]", "corrupt"),
    ],
)
def test_invalid_request_is_rejected_with_its_cause(text, expected_error):
    with pytest.raises(ArchiveError, match=expected_error):
        read_request(build_archive(text))


def test_fault_id_is_any_string_of_bounded_length():
    def read_fault(fault):
        note = {"asset": "P7", "ts": 0, "text": "hot", "alarm": {"fault": fault, "ts_ms": 0}}
        fields = REQUEST_FIELDS | {"notes": [{"fingerprint": "f", "watches": True, "note": note}]}
        return read_request(build_archive(orjson.dumps(fields))).notes[0].note.alarm.fault

    assert read_fault("temperature") == "temperature"
    with pytest.raises(ArchiveError, match=r"alarm\.fault"):
        read_fault("x" * 201)


def test_messages_serialize_with_the_released_keys():
    comparison = {"windows": 3, "quieter": 2, "louder": 1, "assets": {}}
    report = {
        "version": "0.1",
        "problem": "",
        "models": {"loop": {"live": "a", "shadow": "b", "trial": comparison}},
    }
    sync_request = SyncRequest.model_validate(REQUEST_FIELDS | {"report": report})
    assert sync_request.report.model_dump(exclude_unset=True) == report
    released = Path(__file__).parents[2] / "fixtures/formats/0.1.0"
    for model, file_name, member in [
        (SyncRequest, "parcel.zip", REQUEST_MEMBER),
        (SyncResponse, "reply.zip", RESPONSE_MEMBER),
    ]:
        with zipfile.ZipFile(released / file_name) as zip_file:
            text = zip_file.read(member)
        serialized = parse_message(model, text, member).model_dump_json(exclude_unset=True)
        assert orjson.loads(serialized) == orjson.loads(text)


def test_compressed_archive_is_rejected():
    with pytest.raises(ArchiveError, match="compressed"):
        Archive(build_archive(bytes(10**6), zipfile.ZIP_DEFLATED))


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_MEMBER_BYTES"])
def test_archive_over_size_limit_is_rejected(monkeypatch, limit):
    monkeypatch.setattr(archive, limit, 50)
    with pytest.raises(ArchiveError, match="exceeds"):
        read_request(build_archive(orjson.dumps(REQUEST_FIELDS)))
