import pytest

from trainer.hub.config import HubConfig
from trainer.hub.store import open_store


@pytest.fixture
def store(tmp_path):
    with open_store(HubConfig(state_dir=tmp_path / "hub")) as store:
        store.agents.issue_token("edge-1")
        yield store
