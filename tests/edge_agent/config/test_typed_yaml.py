"""Configuration files as people type and paste them."""

import pytest

from edge_agent.config.agent import load_config
from edge_agent.core.errors import PlantwatchError

TEXT = """\
broker: mqtt://127.0.0.1
sources:
  - {topic: t, format: json}
loops:
  - id: FIC1
    period: 1s
    op: t/op
    pv: t/pv
"""


def load_text(tmp_path, text):
    (tmp_path / "agent.yaml").write_text(text, encoding="utf-8")
    return load_config(tmp_path / "agent.yaml")


@pytest.mark.parametrize(
    "text",
    [
        TEXT + "    description:\nmachines:\n",
        TEXT.replace(": ", ":\xa0", 1),
        TEXT.replace(" ", "\xa0"),
        TEXT.replace("\n", "\xa0\n"),
    ],
)
def test_empty_keys_and_no_break_spaces_change_nothing(tmp_path, text):
    assert load_text(tmp_path, text).model_dump() == load_text(tmp_path, TEXT).model_dump()


def test_an_empty_required_key_is_named(tmp_path):
    with pytest.raises(PlantwatchError, match=r":8: loops\[0\].pv: this key is required"):
        load_text(tmp_path, TEXT.replace(" t/pv", ""))
