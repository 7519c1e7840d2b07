import pytest

from edge_agent.core.errors import PlantwatchError
from edge_agent.models.bundle import Bundle
from tests.support.hub import register_starter_copy


def list_states(store):
    return [model["state"] for model in reversed(store.models.describe("loop")["history"])]


def test_rollbacks_undo_promotions_in_reverse_order(store):
    promoted = []
    for _ in range(2):
        promoted.append(register_starter_copy(store))
        store.models.promote(promoted[-1])
    register_starter_copy(store)
    assert list_states(store) == ["retired", "current", "candidate"]
    assert store.models.roll_back("loop", promoted[0]) == promoted[0]
    with pytest.raises(PlantwatchError, match=f"not {promoted[0]}"):
        store.models.roll_back("loop", promoted[0])
    assert list_states(store) == ["current", "rolled_back", "superseded"]
    assert store.models.roll_back("loop") == Bundle.load_starter("loop").id
    with pytest.raises(PlantwatchError, match="no earlier model"):
        store.models.roll_back("loop")
    store.models.promote(promoted[1])
    assert Bundle(store.models.get_live_directory("loop")).id == promoted[1]
    assert store.models.describe("vibration")["history"] == []


def test_rejected_model_is_neither_assigned_nor_promoted(store):
    candidate, rejected = register_starter_copy(store), register_starter_copy(store, passed=False)
    with pytest.raises(PlantwatchError, match="rejected"):
        store.models.promote(rejected)
    assert store.models.describe("loop")["candidate"]["id"] == candidate
    assert store.models.bundle_store.list_valid_digests() == [
        store.models.get_selections()["loop"].shadow
    ]


def test_model_compared_with_a_replaced_model_is_superseded(store):
    store.models.promote(register_starter_copy(store))
    starter = Bundle.load_starter("loop")
    store.models.add(starter, starter.id, "", {"gate": [{"passed": True}]})
    assert list_states(store) == ["current", "superseded"]


def test_corrupt_candidate_is_not_promoted(store):
    candidate = register_starter_copy(store)
    next(store.models.bundle_store.directory.glob("*/classifier.onnx")).write_bytes(b"")
    with pytest.raises(PlantwatchError, match="onnx differs"):
        store.models.promote(candidate)
    assert list_states(store) == ["candidate"]
