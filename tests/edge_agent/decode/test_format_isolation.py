"""Only `edge_agent.decode` may depend on which payload format a source has."""

import ast
from pathlib import Path

import pytest

REPOSITORY_ROOT = Path(__file__).parents[3]
DECODE_DIRECTORY = REPOSITORY_ROOT / "edge_agent" / "decode"


def find_format_reads(code):
    """Return the lines that read a `.format` attribute, as any read can lead to a comparison.

    `str.format` and namespaces such as `np.lib.format.read_array` are unrelated.
    """
    nodes = list(ast.walk(ast.parse(code)))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    return [
        node.lineno
        for node in nodes
        if isinstance(node, ast.Attribute)
        and node.attr == "format"
        and node not in called
        and not isinstance(node.value, ast.Constant)
        and not ast.unparse(node).endswith(".lib.format")
    ]


@pytest.mark.parametrize(
    ("code", "expected_lines"),
    [
        ("source.format == 'json'", [1]),
        ("sources[0].format in ('waveform', 'binary')", [1]),
        ("source.format.startswith('spark')", [1]),
        ("formats.add(source.topic, source.format)", [1]),
        ("match source.format:\n    case 'json': pass", [1]),
        ("template.format(1), '{:.0%}'.format, np.lib.format.read_array(file)", []),
    ],
)
def test_find_format_reads_reports_only_source_formats(code, expected_lines):
    assert find_format_reads(code) == expected_lines


def test_no_module_outside_decode_reads_a_source_format():
    violations = [
        f"{path.relative_to(REPOSITORY_ROOT)}:{line}"
        for package in ("edge_agent", "trainer")
        for path in sorted((REPOSITORY_ROOT / package).rglob("*.py"))
        if not path.is_relative_to(DECODE_DIRECTORY)
        for line in find_format_reads(path.read_text(encoding="utf-8"))
    ]
    assert violations == []
