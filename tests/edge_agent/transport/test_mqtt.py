"""The `Connection` contract, for each client library and protocol version.

Tests use Mosquitto, or a stub server for packets that Mosquitto never sends.
"""

import asyncio
import itertools
import logging
import signal
import subprocess
import threading
from contextlib import asynccontextmanager, suppress

import psutil
import pytest
import trustme

from edge_agent.settings.connections import BrokerConfig
from edge_agent.transport import mqtt, stream
from edge_agent.transport.mqtt import BrokerError, Connection, OutgoingMessage, run_with_reconnect
from tests.support.broker import Mosquitto, find_free_port

pytestmark = pytest.mark.timeout(60)

WILL = OutgoingMessage("will", b"offline")


class ConnectionFactory:
    """Creates `on_message` connections that use one library. They share `received`."""

    def __init__(self, library, protocol):
        self.library = library
        self.protocol = protocol
        self.received = asyncio.Queue()

    def create(self, url, *, client_id="", on_message=None, **settings):
        return Connection(
            BrokerConfig(url=url, protocol=self.protocol, **settings),
            client_id=client_id,
            on_message=on_message or self.received.put_nowait,
            will=WILL if self.library == "paho" else None,
        )


@pytest.fixture(params=["3.1.1", "5"])
def protocol(request):
    return request.param


@pytest.fixture(params=["gmqtt", "paho"])
def factory(request, protocol):
    return ConnectionFactory(request.param, protocol)


@pytest.fixture
def broker_config(mosquitto, protocol):
    return BrokerConfig(url=mosquitto.url, protocol=protocol)


@pytest.fixture(autouse=True)
async def check_resource_leaks(caplog):
    sockets, threads = get_socket_descriptors(), get_threads()
    yield
    await wait_until(lambda: get_socket_descriptors() <= sockets)
    assert asyncio.all_tasks() == {asyncio.current_task()}
    assert get_threads() <= threads
    records = caplog.get_records("call")
    assert not [
        record for record in records if record.name == "asyncio" and record.levelname == "ERROR"
    ]


@pytest.fixture
def tls_broker(program, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    certificate = authority.issue_cert("127.0.0.1")
    certificate.private_key_and_cert_chain_pem.write_to_path(tmp_path / "server.pem")
    settings = (
        f"allow_anonymous true\ncertfile {tmp_path}/server.pem\nkeyfile {tmp_path}/server.pem"
    )
    with Mosquitto(program("mosquitto"), tmp_path / "mosquitto", settings) as broker:
        yield broker


def get_socket_descriptors():
    return {connection.fd for connection in psutil.Process().net_connections("tcp")}


def get_threads():
    """Excludes the event loop's default executor, which resolves names and loads certificates."""
    return {thread for thread in threading.enumerate() if not thread.name.startswith("asyncio_")}


async def wait_until(condition):
    async with asyncio.timeout(10):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def read_packet(reader):
    """Return the body of a packet that is shorter than 128 bytes."""
    _, length = await reader.readexactly(2)
    return await reader.readexactly(length)


def encode_packet(header, body):
    return bytes([header, len(body)]) + body


def encode_properties(protocol):
    return b"\0" if protocol == "5" else b""


def encode_connack(protocol):
    return encode_packet(0x20, b"\0\0" + encode_properties(protocol))


@asynccontextmanager
async def run_stub_server(response, handle_client=None):
    """Send `response` to each CONNECT. Yields the URL and the list of CONNECT bodies."""
    connect_bodies, tasks = [], []

    async def serve_client(reader, writer):
        tasks.append(asyncio.current_task())
        with suppress(ConnectionError, asyncio.IncompleteReadError):
            connect_bodies.append(await read_packet(reader))
            writer.write(response)
            await (handle_client(reader, writer) if handle_client else reader.read())
        writer.close()

    async with await asyncio.start_server(serve_client, "127.0.0.1", 0) as server:
        yield f"mqtt://127.0.0.1:{server.sockets[0].getsockname()[1]}", connect_bodies
        await asyncio.gather(*tasks)


def test_session_type_selects_library(factory):
    client = factory.create("mqtt://127.0.0.1:1")._client
    assert type(client).__name__.lower() == f"{factory.library}client"


@pytest.mark.parametrize("qos", [0, 1])
async def test_publish_preserves_order_without_logging(factory, mosquitto, caplog, qos):
    caplog.set_level(logging.DEBUG)
    expected = [(f"température/{index}", b"%d" % index) for index in range(600)]
    async with factory.create(mosquitto.url, client_id="é") as connection:
        assert await connection.subscribe(["température/#"], qos=qos) == []
        await connection.publish(OutgoingMessage(*fields, qos=qos) for fields in expected)
        messages = [await factory.received.get() for _ in expected]
    assert [(message.topic, message.payload) for message in messages] == expected
    assert {type(message.payload) for message in messages} == {bytes}
    assert not connection.is_connected
    assert not [record for record in caplog.records if record.name != "asyncio"]


async def test_retain_flag_is_set_for_stored_messages_only(factory, mosquitto):
    async with factory.create(mosquitto.url) as connection:
        await connection.publish([OutgoingMessage("a", b"stored", retain=True)])
        await connection.subscribe(["a"])
        await connection.publish([OutgoingMessage("a", b"", retain=True)])
        stored, live = await factory.received.get(), await factory.received.get()
    assert (stored.payload, stored.retain) == (b"stored", True)
    assert (live.payload, live.retain) == (b"", False)


async def test_large_payload_is_received(factory, mosquitto):
    payload = bytes(range(256)) * 2**16
    async with factory.create(mosquitto.url) as connection:
        await connection.subscribe(["a"])
        await connection.publish([OutgoingMessage("a", payload, qos=0)])
        assert (await factory.received.get()).payload == payload


async def test_subscribe_sends_every_batch(factory, mosquitto):
    async with factory.create(mosquitto.url) as connection:
        assert await connection.subscribe([f"a/{index}" for index in range(2550)]) == []
        await connection.publish([OutgoingMessage("a/2549", b"")])
        assert (await factory.received.get()).topic == "a/2549"


async def test_subscribe_returns_refused_filters(factory):
    async def refuse_second_filter(reader, writer):
        packet_id = (await read_packet(reader))[:2]
        body = packet_id + encode_properties(factory.protocol) + b"\x00\x80\x00"
        writer.write(encode_packet(0x90, body))
        await read_packet(reader)

    async with (
        run_stub_server(encode_connack(factory.protocol), refuse_second_filter) as (url, _),
        factory.create(url) as connection,
    ):
        assert await connection.subscribe(["a", "b", "c"]) == ["b"]


async def test_publish_rejects_wildcard_topic(factory, mosquitto):
    async with factory.create(mosquitto.url) as connection:
        with pytest.raises(BrokerError, match="cannot publish"):
            await connection.publish([OutgoingMessage("a/#", b"")])
        await connection.publish([OutgoingMessage("a", b"")])


async def test_on_message_exception_does_not_close_connection(factory, mosquitto, caplog):
    def parse_message(message):
        factory.received.put_nowait(int(message.payload))

    async with factory.create(mosquitto.url, on_message=parse_message) as connection:
        await connection.subscribe(["a"])
        await connection.publish([OutgoingMessage("a", b"invalid"), OutgoingMessage("a", b"1")])
        assert await factory.received.get() == 1
    assert "on_message failed" in caplog.text


async def test_tls_verifies_certificate(factory, tls_broker, tmp_path):
    url, ca_file = f"mqtts://127.0.0.1:{tls_broker.port}", tmp_path / "ca.pem"
    async with factory.create(url, ca_file=ca_file) as connection:
        await connection.subscribe(["a"])
        await connection.publish([OutgoingMessage("a", bytes(2**20))])
        assert (await factory.received.get()).payload == bytes(2**20)
    with pytest.raises(BrokerError, match="CERTIFICATE_VERIFY_FAILED"):
        await factory.create(url).__aenter__()
    with pytest.raises(BrokerError, match="mismatch"):
        await factory.create(f"mqtts://localhost:{tls_broker.port}", ca_file=ca_file).__aenter__()


async def test_password_and_acl_are_enforced(factory, program, tmp_path):
    passwords, acl, secret = tmp_path / "passwords", tmp_path / "acl", tmp_path / "secret"
    command = [program("mosquitto_passwd"), "-b", "-c", passwords, "agent", "sécret"]
    await asyncio.to_thread(subprocess.run, command, check=True)
    acl.write_text("user agent\ntopic allowed\n")
    credentials = {"username": "agent", "password_file": secret}
    settings = f"password_file {passwords}\nacl_file {acl}"
    with Mosquitto(program("mosquitto"), tmp_path / "mosquitto", settings) as broker:
        secret.write_text("sécret")
        async with factory.create(broker.url, **credentials) as connection:
            await connection.publish([OutgoingMessage("allowed", b"")])
            if factory.protocol == "5":  # an MQTT 3.1.1 PUBACK has no reason code
                with pytest.raises(BrokerError, match="0x87"):
                    await connection.publish([OutgoingMessage("denied", b"")])
        secret.write_text("incorrect")
        with pytest.raises(BrokerError, match=r"cannot connect .*[Nn]ot authori"):
            await factory.create(broker.url, **credentials).__aenter__()


async def test_connect_fails_on_closed_port(factory):
    with pytest.raises(BrokerError, match="cannot connect"):
        await factory.create(f"mqtt://127.0.0.1:{find_free_port()}").__aenter__()


async def test_connect_fails_on_close_before_connack(factory):
    async with run_stub_server(b"", lambda *_: asyncio.sleep(0)) as (url, _):
        with pytest.raises(BrokerError, match="closed by the broker"):
            await factory.create(url).__aenter__()


async def test_connect_does_not_downgrade_protocol(factory):
    async with run_stub_server(encode_packet(0x20, b"\0\x01")) as (url, connect_bodies):
        with pytest.raises(BrokerError, match="cannot connect"):
            await factory.create(url).__aenter__()
    assert [body[6] for body in connect_bodies] == [5 if factory.protocol == "5" else 4]


@pytest.mark.parametrize("scheme", ["mqtt", "mqtts"])
async def test_connect_times_out(factory, mosquitto, monkeypatch, scheme):
    monkeypatch.setattr(mqtt, "CONNECT_TIMEOUT_S", 0.1)
    mosquitto.process.send_signal(signal.SIGSTOP)
    with pytest.raises(BrokerError, match="TimeoutError"):
        await factory.create(f"{scheme}://127.0.0.1:{mosquitto.port}").__aenter__()


async def test_cancellation_at_any_stage_releases_resources(factory, tls_broker, tmp_path):
    async def run_session():
        url = f"mqtts://127.0.0.1:{tls_broker.port}"
        async with factory.create(url, ca_file=tmp_path / "ca.pem") as connection:
            await connection.subscribe(["a"])
            await connection.publish([OutgoingMessage("a", b"")])

    for iteration_count in itertools.count():
        task = asyncio.create_task(run_session())
        for index in range(iteration_count):
            await asyncio.sleep(0.005 if index % 2 else 0)
        is_cancel_requested = task.cancel()
        with suppress(asyncio.CancelledError):
            await task
        assert task.cancelled() == is_cancel_requested
        if not is_cancel_requested:
            break


@pytest.mark.parametrize(
    "packet",
    [
        pytest.param(encode_packet(0x30, b"\0\x02\xff\xfe\0"), id="invalid_utf8_topic"),
        pytest.param(encode_packet(0x30, b"\0"), id="truncated_publish"),
        pytest.param(b"\x30" + b"\x80" * 5 + b"\0", id="invalid_remaining_length"),
        pytest.param(encode_packet(0xE0, b"\x8b\0"), id="disconnect"),
    ],
)
async def test_fatal_packet_closes_connection(factory, packet):
    async with (
        run_stub_server(encode_connack(factory.protocol) + packet) as (url, _),
        factory.create(url) as connection,
    ):
        with pytest.raises(BrokerError, match="lost"):
            await asyncio.wait_for(connection.wait_for_disconnect(), 3)
    assert factory.received.empty()


async def test_lost_connection_fails_calls_and_does_not_reconnect(factory, mosquitto):
    async with factory.create(mosquitto.url) as connection:
        mosquitto.process.send_signal(signal.SIGSTOP)
        publish_task = asyncio.create_task(connection.publish([OutgoingMessage("a", b"")]))
        await asyncio.sleep(0.05)
        assert not publish_task.done()
        mosquitto.kill()
        for call in (publish_task, connection.wait_for_disconnect(), connection.subscribe(["a"])):
            with pytest.raises(BrokerError):
                await call
        assert not connection.is_connected
        # A reconnect requires a task, a timer or a thread. `check_resource_leaks` checks threads.
        assert asyncio.all_tasks() == {asyncio.current_task()}
        assert all(timer.cancelled() for timer in asyncio.get_running_loop()._scheduled)


async def test_keepalive_detects_dead_peer_with_full_write_buffer(factory, mosquitto, monkeypatch):
    monkeypatch.setattr(stream, "MIN_PING_TIMEOUT_S", 0)
    async with factory.create(mosquitto.url, keepalive=1) as connection:
        mosquitto.process.send_signal(signal.SIGSTOP)
        with pytest.raises(BrokerError, match="keepalive timeout"):
            await connection.publish([OutgoingMessage("a", bytes(2**20), qos=0)] * 64)


async def test_keepalive_maintains_idle_connections(mosquitto, protocol, monkeypatch):
    monkeypatch.setattr(stream, "MIN_PING_TIMEOUT_S", 1)
    async with (
        ConnectionFactory("gmqtt", protocol).create(mosquitto.url, keepalive=1) as first,
        ConnectionFactory("paho", protocol).create(mosquitto.url, keepalive=1) as second,
    ):
        await asyncio.sleep(2.6)
        assert first.is_connected
        assert second.is_connected


@pytest.mark.parametrize("library", ["gmqtt", "paho"])
async def test_connack_limits_are_applied(library):
    """Server Keep Alive is 1 s and Receive Maximum is 1, so PINGREQ follows the first PUBLISH."""
    connack = encode_packet(0x20, b"\0\0\x06" + b"\x13\0\x01" + b"\x21\0\x01")
    bodies = []

    async def read_two_packets(reader, _writer):
        bodies.extend([await read_packet(reader), await read_packet(reader)])

    async with (
        run_stub_server(connack, read_two_packets) as (url, _),
        ConnectionFactory(library, "5").create(url, keepalive=600) as connection,
    ):
        with pytest.raises(BrokerError):
            await connection.publish([OutgoingMessage("a", b"")] * 2)
    assert bodies[1] == b""


@pytest.mark.parametrize("is_aborted", [False, True])
async def test_will_is_published_once(broker_config, is_aborted):
    async with Connection(broker_config) as subscriber:
        await subscriber.subscribe([WILL.topic])
        async with Connection(broker_config, will=WILL) as connection:
            if is_aborted:
                connection._stream.abort("test")
        messages = subscriber.receive_messages()
        assert (await anext(messages)).payload == WILL.payload
        await subscriber.publish([OutgoingMessage(WILL.topic, b"marker")])
        assert (await anext(messages)).payload == b"marker"
    assert [message async for message in messages] == []


async def test_persistent_session_redelivers_unacknowledged_messages(broker_config):
    async with Connection(broker_config, client_id="agent") as connection:
        await connection.subscribe(["notes"], qos=1)
    async with Connection(broker_config) as publisher:
        await publisher.publish([OutgoingMessage("notes", b"1"), OutgoingMessage("notes", b"2")])
    for expected in (b"1", b"2"):
        async with Connection(broker_config, client_id="agent") as connection:
            messages = connection.receive_messages()
            message = await anext(messages)
            assert message.payload == expected
            await connection.acknowledge_message(message)
            await connection.publish([OutgoingMessage("marker", b"")])
        await messages.aclose()
    with pytest.raises(BrokerError, match="cannot acknowledge"):
        await connection.acknowledge_message(message)


async def test_on_message_session_is_clean(factory, mosquitto):
    async with factory.create(mosquitto.url, client_id="agent") as connection:
        await connection.subscribe(["a"], qos=1)
    async with factory.create(mosquitto.url, client_id="agent") as connection:
        await connection.subscribe(["b"], qos=1)
        await connection.publish([OutgoingMessage("a", b""), OutgoingMessage("b", b"")])
        assert (await factory.received.get()).topic == "b"


async def test_full_message_queue_pauses_reading(broker_config, monkeypatch):
    monkeypatch.setattr(mqtt, "MAX_QUEUED_BYTES", 2**18)
    async with Connection(broker_config) as subscriber, Connection(broker_config) as publisher:
        await subscriber.subscribe(["a"])
        await publisher.publish([OutgoingMessage("a", bytes(2**16))] * 50)
        await asyncio.sleep(0.1)
        assert len(subscriber._queue) < 10
        messages = subscriber.receive_messages()
        for _ in range(50):
            await anext(messages)
        await messages.aclose()


async def test_run_with_reconnect_retries_and_logs_repeated_error_once(monkeypatch, caplog):
    monkeypatch.setattr(mqtt, "INITIAL_RETRY_DELAY_S", 0.001)
    errors = [BrokerError("refused"), BrokerError("refused"), OSError("reset"), KeyError()]

    async def raise_next_error():
        raise errors.pop(0)

    with pytest.raises(KeyError):
        await run_with_reconnect("data", raise_next_error)
    messages = [record.message for record in caplog.records if record.name != "asyncio"]
    assert messages == ["data: refused; retrying", "data: reset; retrying"]


async def test_partly_overlapping_filters_deliver_each_match_once(factory, mosquitto):
    async with factory.create(mosquitto.url) as connection:
        await connection.subscribe(["a/+/c", "a/b/+"])
        topics = ["a/b/c", "a/x/y", "a/b/d"]
        await connection.publish(OutgoingMessage(topic, b"") for topic in topics)
        assert [(await factory.received.get()).topic for _ in range(2)] == ["a/b/c", "a/b/d"]


async def test_a_client_id_is_generated_where_none_is_given(factory, program, tmp_path):
    settings = "allow_anonymous true\nallow_zero_length_clientid false"
    with Mosquitto(program("mosquitto"), tmp_path, settings) as broker:
        async with factory.create(broker.url) as first, factory.create(broker.url) as second:
            assert await first.subscribe(["a"]) == await second.subscribe(["a"]) == []


async def test_max_publish_rate_spaces_the_messages(mosquitto):
    get_time_s = asyncio.get_running_loop().time
    async with Connection(BrokerConfig(url=mosquitto.url, max_publish_rate=100)) as connection:
        started_s = get_time_s()
        await connection.publish([OutgoingMessage("a", b"")] * 21)
        assert get_time_s() - started_s >= 0.199
