"""The alarm page of a real agent, with its own cases and with a real hub's."""

from edge_agent.cases import hub_cases
from tests.support import plant
from tests.support.agent import AgentProcess
from tests.support.broker import find_free_port, wait_until
from tests.support.cases import populate_hub_cases, write_agent_alarms
from tests.support.hub import HubProcess
from trainer.hub.case_indexing import index_cases

ALARMS = [
    ("past", "LIC7", "stiction", 3, 0, ["Stem <i>binds</i>", "Repacked the gland"]),
    ("noisy", "FIC9", "noise", 1, 0, []),
    ("current", "FIC101", "stiction", 4, 30, []),
]


def create_agent(directory, **settings):
    write_agent_alarms(directory / "state", ALARMS)
    broker = f"mqtt://127.0.0.1:{find_free_port()}"
    settings = plant.make_settings(broker, state_dir=str(directory / "state"), **settings)
    return AgentProcess(directory, settings).start(connected=False)


def get_cases_section(agent, event_id):
    status, page = agent.request(f"/alarms/{event_id}")
    assert status == 200
    return page.partition("Similar past cases")[2].partition("</section>")[0]


def test_an_agent_without_a_hub_shows_its_own_cases(tmp_path):
    with create_agent(tmp_path) as agent:
        wait_until(lambda: get_cases_section(agent, "current"))
        section = get_cases_section(agent, "current")
        for text in ("/alarms/past", "Stem &lt;i&gt;binds", "Work done:</b> <bdi>Repacked the"):
            assert text in section
        assert "No annotated case has signals like these" in get_cases_section(agent, "noisy")
        assert get_cases_section(agent, "past") == ""
        note = {"asset": "FIC101", "event_id": "current", "text": "Air leak at the actuator"}
        assert agent.request("/api/annotations", note)[0] < 300
        wait_until(lambda: "Air leak" in get_cases_section(agent, "past"))
        assert "Air leak" not in get_cases_section(agent, "current")


def test_the_hubs_cases_are_shown_once_and_remain_while_it_is_unreachable(tmp_path):
    hub = HubProcess(tmp_path / "hub")
    with hub.open_store() as store:
        populate_hub_cases(store)
    hub_settings = hub.enrol_agent()
    with hub, create_agent(tmp_path / "agent", agent="edge-1", hub=hub_settings) as agent:
        with hub.open_store() as store:
            wait_until(lambda: store.recordings.count_by_agent().get("edge-1") == len(ALARMS))
            index_cases(store)
        wait_until(lambda: "Another agent" in get_cases_section(agent, "current"))
        hub.kill()
        section = get_cases_section(agent, "current")
        assert "Replaced the positioner" in section
        assert section.count("Repacked the gland") == 1
        assert "Added a filter" not in section
        (tmp_path / "agent" / "state" / hub_cases.FILE_NAME).write_text("damaged")
        wait_until(lambda: "Repacked the gland" in get_cases_section(agent, "current"))
