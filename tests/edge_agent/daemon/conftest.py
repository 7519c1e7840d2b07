import asyncio
from contextlib import asynccontextmanager, suppress

import pytest

from edge_agent.config.agent import AgentConfig
from edge_agent.daemon import agent as agent_module
from edge_agent.sinks import feed, mqtt, sparkplug_node
from edge_agent.transport import verification
from tests.support.broker import find_free_port
from tests.support.plant import make_settings


@pytest.fixture
def start_agent(tmp_path, monkeypatch):
    """Return a context manager that runs an agent in this process, with short intervals."""
    monkeypatch.setattr(agent_module, "TICK_INTERVAL_S", 0.1)
    monkeypatch.setattr(feed, "RETRY_INTERVAL_S", 0.3)
    monkeypatch.setattr(mqtt, "STATUS_POLL_INTERVAL_S", 0.1)
    monkeypatch.setattr(sparkplug_node, "REFUSED_RETRY_INTERVAL_S", 0.3)
    monkeypatch.setattr(verification, "READ_BACK_TIMEOUT_S", 0.2)
    monkeypatch.setattr(verification, "REFUSAL_LIFETIME_S", 0.2)

    @asynccontextmanager
    async def start(broker, directory="state", unsaved=None, **changes):
        settings = make_settings(
            broker, state_dir=tmp_path / directory, http=find_free_port(), **changes
        )
        agent = agent_module.Agent(AgentConfig.model_validate(settings), unsaved)
        task = asyncio.create_task(agent.run())
        try:
            async with asyncio.timeout(30):
                await agent.subscribed.wait()
            yield agent
        finally:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task

    return start
