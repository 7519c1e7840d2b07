import pytest
import pytest_asyncio

from tests.support.opcua import PlantServer

READ_ONLY_SERVICES = {
    "GetEndpoints",
    "CreateSession",
    "ActivateSession",
    "CloseSession",
    "CloseSecureChannel",
    "Read",
    "HistoryRead",
    "Browse",
    "BrowseNext",
    "CreateSubscription",
    "CreateMonitoredItems",
    "Publish",
}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared_server():
    """Loading the standard address space takes over a second, so a module's tests share it."""
    server = await (await PlantServer().initialize()).start()
    yield server
    await server.stop()


@pytest.fixture
def server(shared_server):
    """Every test also proves, at the server, that no request could have changed anything."""
    shared_server.requests.clear()
    yield shared_server
    assert set(shared_server.requests) <= READ_ONLY_SERVICES


@pytest.fixture(autouse=True)
def shorten_intervals(monkeypatch):
    monkeypatch.setattr("edge_agent.daemon.agent.TICK_INTERVAL_S", 0.05)
    monkeypatch.setattr("edge_agent.transport.opcua.subscription.PUBLISHING_INTERVAL_S", 0.1)
    monkeypatch.setattr("edge_agent.transport.opcua.subscription.LIFETIME_INTERVALS", 600)
    monkeypatch.setattr("edge_agent.sources.opcua.feed.INITIAL_LOOKUP_DELAY_S", 0.1)
