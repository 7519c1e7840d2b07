"""Fuzzes every decoder with atheris, guided by coverage. Arguments go to libFuzzer.

An input is one byte that selects a source, then messages: each a topic line and a payload.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["edge_agent"]):
    from edge_agent.decode import make_decoder
    from tests.edge_agent.decode.test_formats import (
        CASES,
        assert_valid_output,
        encode_case_payload,
        load_case_source,
        read_json_lines,
    )

    SOURCES = [load_case_source(case) for case in CASES]
    for source_config in SOURCES:
        make_decoder(source_config)  # imports the decoder's module, which must be instrumented

SEPARATOR = b"\n--\n"
# A timeout or excessive memory use also fails the run.
DEFAULT_OPTIONS = ["-timeout=10", "-rss_limit_mb=1000", "-max_len=4096", "-runs=300000"]


def decode_input(data: bytes) -> None:
    if not data:
        return
    decoder = make_decoder(SOURCES[data[0] % len(SOURCES)])
    for message in data[1:].split(SEPARATOR):
        topic, _, raw = message.partition(b"\n")
        assert_valid_output(decoder, topic.decode(errors="replace"), raw)


def write_seeds(directory: Path) -> None:
    for number, case in enumerate(CASES):
        messages = [
            message["topic"].encode() + b"\n" + encode_case_payload(message)
            for message in read_json_lines(case / "input.jsonl")
        ]
        for index, seed in enumerate([SEPARATOR.join(messages), *messages]):
            (directory / f"{case.name}-{index}").write_bytes(bytes([number]) + seed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        write_seeds(Path(corpus))
        atheris.Setup([sys.argv[0], *DEFAULT_OPTIONS, *sys.argv[1:], corpus], decode_input)
        atheris.Fuzz()
