"""A real agent and a real hub."""

import pytest
import trustme

from edge_agent.config.hub import HubClientConfig
from edge_agent.core.errors import PlantwatchError
from edge_agent.models.bundle import Bundle
from edge_agent.settings.load import validate_settings
from tests.support.agent import AgentProcess, Scada
from tests.support.broker import wait_until
from tests.support.hub import HubProcess, register_starter_copy
from tests.support.plant import make_loop_messages, make_settings


def is_model_live(agent, model):
    return agent.get_metric("model_info", kind="loop", model=model) == 1


def test_notes_are_delivered_once_after_either_process_is_killed(mosquitto, tmp_path):
    hub = HubProcess(tmp_path / "hub")
    agent = AgentProcess(
        tmp_path / "agent", make_settings(mosquitto.url, hub=hub.enrol_agent(every="20ms"))
    )
    texts = [f"note {number}" for number in range(60)]

    def post_notes(batch):
        for text in batch:
            assert agent.request("/api/annotations", {"asset": "P7", "text": text})[0] == 201

    with agent, Scada(mosquitto.port) as scada:
        post_notes(texts[:20])
        scada.publish_all(make_loop_messages("stiction", 900))
        wait_until(lambda: scada.get_events("raised"))  # detection does not need the hub
        wait_until(lambda: agent.get_metric("degraded", part="hub"))
        with hub:
            post_notes(texts[20:40])
            hub.kill()
            post_notes(texts[40:])
            hub.start()
            agent.kill()
            agent.start()
            wait_until(lambda: hub.get("/api/hub")["notes"] and not agent.get_metric("hub_waiting"))
            wait_until(lambda: not agent.get_metric("degraded", part="hub"))
            assert [note["text"] for note in hub.get("/api/notes")["notes"]] == texts
            with hub.open_store() as store:
                assert sorted(
                    metadata.evidence for metadata in store.recordings.list_metadata()
                ) == [0, 1]


def test_promoted_model_is_activated_persists_and_rolls_back(mosquitto, tmp_path):
    hub = HubProcess(tmp_path / "hub")
    agent = AgentProcess(tmp_path / "agent", make_settings(mosquitto.url, hub=hub.enrol_agent()))
    starter = Bundle.load_starter("loop").id

    def get_agent_report():
        return hub.get("/api/hub")["agents"][0]

    with hub, agent, hub.open_store() as store:
        register_starter_copy(store, preprocessing={"front_end": "of a later release"})
        wait_until(lambda: "does not suit" in get_agent_report()["problem"])
        assert is_model_live(agent, starter)

        model = register_starter_copy(store)
        wait_until(lambda: get_agent_report()["models"]["loop"]["shadow"] == model)
        assert is_model_live(agent, starter)
        hub.post("/api/models/promote", {"id": model})
        wait_until(lambda: is_model_live(agent, model))

        hub.kill()
        agent.kill()
        assert is_model_live(agent.start(), model)

        agent.kill()
        next(agent.directory.glob("state/models/*/classifier.onnx")).write_bytes(b"bit rot")
        assert is_model_live(agent.start(), starter)
        assert agent.get_metric("degraded", part="hub_models")
        hub.start()
        wait_until(lambda: is_model_live(agent, model) and not agent.get_metric("degraded_parts"))

        assert starter in hub.run_command("rollback", "loop").output
        wait_until(lambda: is_model_live(agent, starter))


def test_the_hubs_certificate_is_verified_and_no_secret_is_logged(mosquitto, tmp_path):
    authority, files = trustme.CA(), {"cert_file": str(tmp_path / "hub.pem")}
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
        files["cert_file"]
    )
    trustme.CA().cert_pem.write_to_path(tmp_path / "ca.pem")
    hub = HubProcess(tmp_path / "hub")
    hub.write_config(http={"listen": f"127.0.0.1:{hub.port}"} | files)
    hub_settings = hub.enrol_agent() | {
        "url": f"https://127.0.0.1:{hub.port}",
        "ca_file": str(tmp_path / "ca.pem"),
    }
    agent = AgentProcess(tmp_path / "agent", make_settings(mosquitto.url, hub=hub_settings))
    with hub, agent, hub.open_store() as store:
        wait_until(lambda: "certificate verify failed" in agent.log.read_text())
        assert store.agents.describe()[0]["seen_s"] is None
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        wait_until(lambda: store.agents.describe()[0]["seen_s"])
    token = (hub.directory / "edge-1.token").read_text().strip()
    assert token not in agent.log.read_text() + hub.log.read_text()


@pytest.mark.parametrize(
    ("fields", "expected_error"),
    [
        ({"url": "http://hub.example"}, "unencrypted"),
        ({"url": "https://me:secret@hub.example"}, "token_file"),
        ({"url": "hub.example"}, "https://HOST"),
        ({"url": "https://hub.example", "token_file": None}, "needs token_file"),
        ({"url": "http://localhost", "ca_file": "ca.pem"}, "not TLS"),
    ],
)
def test_insecure_hub_configuration_is_rejected(fields, expected_error):
    with pytest.raises(PlantwatchError, match=expected_error):
        validate_settings(
            HubClientConfig, {"public_key_file": "k", "token_file": "t"} | fields, "hub"
        )
