"""Notifications, against an HTTP and an SMTP server on loopback."""

import asyncio
import email
import email.policy
import json
import threading
from contextlib import asynccontextmanager
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml
from aiosmtpd.controller import Controller
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from edge_agent.commands import main
from edge_agent.config.agent import AgentConfig
from edge_agent.core.faults import STICTION
from edge_agent.core.finding import Finding, Severity, Verdict
from edge_agent.daemon.notifications import create_notification_tasks
from edge_agent.engine.engine import MonitoringEngine
from edge_agent.sinks.notifications import notifier, weekly_report
from edge_agent.sinks.notifications.channels import fill_template
from edge_agent.sinks.outbox import Outbox
from edge_agent.store.async_storage import AsyncStorage
from edge_agent.user_requests import Command
from tests.support.agent import AgentProcess, Scada
from tests.support.broker import find_free_port, wait_until
from tests.support.plant import START_S, make_capture_messages, make_loop_config, make_settings


class WebhookHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status = self.server.get_status(body)
        if status == 200:
            self.server.bodies.append(body)
            self.server.headers = self.headers
        self.send_response(status)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def webhook():
    with ThreadingHTTPServer(("127.0.0.1", 0), WebhookHandler) as server:
        server.bodies, server.get_status = [], lambda _: 200
        server.url = f"http://127.0.0.1:{server.server_port}/secret-path"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


class Mailbox:
    def __init__(self, port):
        self.url = f"mailto://127.0.0.1:{port}?from=agent@plant.example&to=team@plant.example"
        self.messages = []

    async def handle_DATA(self, _server, _session, envelope):  # noqa: N802 (aiosmtpd's name)
        self.messages.append(
            email.message_from_bytes(envelope.content, policy=email.policy.default)
        )
        return "250 OK"


@pytest.fixture
def mailbox():
    port = find_free_port()
    controller = Controller(mailbox := Mailbox(port), "127.0.0.1", port)
    controller.start()
    yield mailbox
    controller.stop()


@pytest.fixture(autouse=True)
def _shorten_delays(monkeypatch):
    monkeypatch.setattr(notifier, "COLLECTION_TIMES_S", (0.1, 5.0))
    monkeypatch.setattr(notifier, "MAX_RETRY_S", 0.01)


@asynccontextmanager
async def run_notifications(directory, *destinations, description=""):
    """Yields an engine with loops L0 to L19, in the areas A0 and A1 alternately."""
    loops = [
        make_loop_config(f"L{index}", area=f"A{index % 2}", description=description)
        for index in range(20)
    ]
    settings = make_settings(loops=loops, machines=[], notifications=destinations)
    config = AgentConfig.model_validate(settings | {"state_dir": directory})
    engine, storage = MonitoringEngine(config), AsyncStorage(directory, config.history)
    outbox = Outbox(engine.alarms, storage, engine.health, config.notifications_by_name)
    functions = [outbox.run, *create_notification_tasks(config, engine, outbox)]
    tasks = [asyncio.create_task(function()) for function in functions]
    yield engine
    for task in tasks:
        assert task.cancel()
    await asyncio.wait(tasks)
    storage.close()


def set_verdict(engine, asset, verdict=Verdict.FAULT, severity=Severity.PLAN):
    finding = Finding(STICTION, verdict, STICTION, 0.9, severity=severity)
    spec = engine.monitors[asset].asset_type.faults[STICTION]
    engine.alarms.apply_finding(asset, spec, finding, "", START_S)


async def wait_for(condition):
    await asyncio.to_thread(wait_until, condition)


def test_an_alarm_is_delivered_after_an_outage_and_a_kill(mosquitto, tmp_path, webhook):
    webhook.get_status = lambda _: 503
    settings = make_settings(mosquitto.url, notifications=[{"webhook": webhook.url}])
    with Scada(mosquitto.port) as scada, AgentProcess(tmp_path, settings) as agent:
        scada.publish_all(make_capture_messages("outer", 10))
        raised = wait_until(lambda: scada.get_events("raised"))[0]
        wait_until(lambda: agent.get("/healthz")["degraded"] == "notification_1")
        agent.kill()
        webhook.get_status = lambda _: 200
        agent.start()
        body = wait_until(lambda: webhook.bodies)[0]
    assert body.items() >= raised.items()
    assert body["url"] == f"http://127.0.0.1:{agent.port}/alarms/{raised['id']}"
    assert "secret-path" not in agent.log.read_text()


async def test_a_storm_is_one_digest(tmp_path, webhook):
    async with run_notifications(tmp_path, {"webhook": webhook.url}) as engine:
        for index in range(20):
            set_verdict(engine, f"L{index}", severity=list(Severity)[index // 9])
        await wait_for(lambda: webhook.bodies)
        set_verdict(engine, "L0", Verdict.HEALTHY)
        await wait_for(lambda: len(webhook.bodies) > 1)
    digest, cleared = webhook.bodies
    assert (digest["count"], digest["events"][0]["severity"]) == (20, "urgent")
    assert cleared["title"] == "L0: Valve stiction, cleared"


async def test_filters_select_by_area_severity_and_shelving(tmp_path, webhook):
    destination = {"webhook": webhook.url, "areas": ["A0"], "min_severity": "plan"}
    async with run_notifications(tmp_path, destination) as engine:
        engine.execute_command(Command(command="shelve", asset="L4"), START_S)
        set_verdict(engine, "L1")
        set_verdict(engine, "L2", severity=Severity.WATCH)
        set_verdict(engine, "L4")
        set_verdict(engine, "L2", Verdict.HEALTHY)
        set_verdict(engine, "L0")
        set_verdict(engine, "L0", Verdict.HEALTHY)
        await wait_for(lambda: len(webhook.bodies) > 1)
    assert [(body["asset"], body["type"]) for body in webhook.bodies] == [
        ("L0", "raised"),
        ("L0", "cleared"),
    ]


async def test_a_template_opens_one_request_an_alarm_and_skips_a_rejected_one(tmp_path, webhook):
    (tmp_path / "token").write_text("Bearer abc\n")
    destination = {
        "webhook": webhook.url,
        "header_files": {"Authorization": tmp_path / "token"},
        "body": {
            "equipment": "{asset}",
            "details": [{"score": "{score}", "text": "x {description}"}],
        },
    }
    webhook.get_status = lambda body: 422 if body["equipment"] == "L0" else 200
    async with run_notifications(tmp_path, destination, description='"}, {asset}') as engine:
        for index in range(7):
            set_verdict(engine, f"L{index}")
        await wait_for(lambda: len(webhook.bodies) == 6)
    details = [{"score": 0.9, "text": 'x "}, {asset}'}]
    assert webhook.bodies == [{"equipment": f"L{i}", "details": details} for i in range(1, 7)]
    assert webhook.headers["Authorization"] == "Bearer abc"
    assert engine.health.dropped["notification"] == 1


async def test_mail_is_sent_while_a_webhook_fails_and_keeps_text_as_text(
    tmp_path, mailbox, webhook
):
    webhook.get_status = lambda _: 500
    description = "<script>x</script>\r\nBcc: other@plant.example"
    destinations = {"webhook": webhook.url}, {"apprise": mailbox.url}
    async with run_notifications(tmp_path, *destinations, description=description) as engine:
        set_verdict(engine, "L3")
        await wait_for(lambda: mailbox.messages and engine.health.problems)
    (message,) = mailbox.messages
    assert (message["Subject"], message["Bcc"]) == ("L3: Valve stiction, raised (plan)", None)
    assert "Retuning will not cure" in message.get_body(["plain"]).get_content()
    assert message.get_content_type() == "text/plain"
    assert engine.health.problems == {"notification_1": "127.0.0.1 answered with HTTP 500"}


async def test_a_missed_weekly_report_is_sent_once(tmp_path, mailbox):
    marker = tmp_path / "notification_1.reported"
    marker.write_text("0")
    for _ in range(2):
        async with run_notifications(tmp_path, {"apprise": mailbox.url, "weekly_report": True}):
            await wait_for(lambda: marker.read_text() != "0")
            await asyncio.sleep(0.2)
    (message,) = mailbox.messages
    (attachment,) = message.iter_attachments()
    assert "week to" in message["Subject"]
    assert attachment.get_filename() == "report.html"
    assert b"<html" in attachment.get_payload(decode=True)


def test_the_notify_command_reports_each_destination(tmp_path, mailbox, webhook):
    webhook.get_status = lambda _: 404
    destinations = [{"apprise": mailbox.url, "name": "team"}, {"webhook": webhook.url}]
    (tmp_path / "agent.yaml").write_text(yaml.safe_dump(make_settings(notifications=destinations)))
    result = CliRunner().invoke(main, ["notify", "--config", str(tmp_path / "agent.yaml")])
    assert (result.exit_code, result.stdout) == (1, "notification_team: sent\n")
    assert result.stderr == "notification_2: 127.0.0.1 answered with HTTP 404\n"
    assert mailbox.messages[0]["Subject"] == "Plantwatch test message"


@pytest.mark.parametrize(
    ("destination", "message"),
    [
        ({}, "exactly one"),
        ({"apprise": "mailto://user:secret@127.0.0.1"}, "has a password"),
        ({"webhook": "http://127.0.0.1", "body": {"a": ["{aset}"]}}, "{aset} is unknown"),
        ({"webhook": "http://127.0.0.1", "areas": ["PM9"]}, "no asset has the area"),
        ({"webhook": "http://127.0.0.1", "headers": {"A": "b\r\nC: d"}}, "should match pattern"),
    ],
)
def test_an_invalid_destination_is_refused(destination, message):
    with pytest.raises(ValidationError, match=message):
        AgentConfig.model_validate(make_settings(notifications=[destination]))


@given(st.text())
def test_no_text_changes_the_structure_of_a_template(text):
    filled = fill_template({"a": ["<{comment}>", 1]}, {"comment": text, "asset": "P7"})
    assert filled == {"a": [f"<{text}>", 1]}


@given(st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1)))  # noqa: DTZ001
def test_a_report_is_due_on_the_latest_monday_morning(now):
    due = datetime.fromtimestamp(weekly_report.get_latest_due_s(now))  # noqa: DTZ006
    assert (due.weekday(), due.hour) == (0, 6)
    assert 0 <= (now - due).days < 7
