"""`plantwatch discover`."""

from pathlib import Path
from typing import Any

import click

from edge_agent.commands._listen_option import listen_option
from edge_agent.core.errors import PlantwatchError

_EXISTING_FILE = click.Path(exists=True, dir_okay=False, resolve_path=True)
_MQTT_KEYS = ("topics", "request_rebirth", "ca_file", "protocol")
_OPCUA_KEYS = ("opcua_security", "opcua_fingerprint", "opcua_root", "state_dir")


@click.command("discover")
@click.option(
    "--broker",
    "url",
    metavar="URL",
    help="mqtt://HOST:1883, or mqtts://HOST:8883 for TLS.",
)
@click.option(
    "--opcua", "opcua_url", metavar="URL", help="opc.tcp://HOST:4840, in place of --broker."
)
@click.option(
    "--opcua-security",
    type=click.Choice(["sign_and_encrypt", "sign", "none"], case_sensitive=False),
    help="[default: sign_and_encrypt]",
)
@click.option(
    "--opcua-fingerprint",
    metavar="SHA256",
    help="Trust this server certificate. The first attempt prints the value.",
)
@click.option("--opcua-root", metavar="NODE_ID", help="Browse only below this node.")
@click.option(
    "--state-dir",
    type=click.Path(file_okay=False, resolve_path=True),
    help="The agent's state_dir, which holds its OPC UA client certificate.  [default: state]",
)
@listen_option
@click.option(
    "--topic",
    "topics",
    multiple=True,
    metavar="FILTER",
    help="Listen to this only; may be repeated.  [default: #]",
)
@click.option(
    "--request-rebirth",
    is_flag=True,
    help="Ask Sparkplug nodes to announce their tags. Without it nothing is published.",
)
@click.option("--username")
@click.option("--password-file", type=_EXISTING_FILE, help="A file that holds the password.")
@click.option(
    "--ca-file", type=_EXISTING_FILE, help="The certificate authority, if not one of the system's."
)
@click.option("--cert-file", type=_EXISTING_FILE, help="A client certificate.")
@click.option("--key-file", type=_EXISTING_FILE, help="The client certificate's key.")
@click.option(
    "--protocol", type=click.Choice(["3.1.1", "5"]), help="MQTT version.  [default: 3.1.1]"
)
def command(duration_s: float, **options: Any) -> None:
    """Listen to a broker or browse an OPC UA server, and print a configuration for its plant.

    The configuration goes to standard output, and remarks to standard error.
    """
    given = {key: value for key, value in options.items() if value}
    if ("url" in given) == ("opcua_url" in given):
        raise click.UsageError("give either --broker or --opcua")
    origin, foreign_keys = ("--broker", _OPCUA_KEYS) if "url" in given else ("--opcua", _MQTT_KEYS)
    for parameter in click.get_current_context().command.params:
        if parameter.name in foreign_keys and parameter.name in given:
            raise click.UsageError(f"{parameter.opts[0]} does not apply to {origin}")
    if "url" in given:
        _discover_broker(duration_s, **given)
    else:
        _discover_server(duration_s, **given)


def _discover_server(
    duration_s: float,
    opcua_url: str,
    opcua_security: str | None = None,
    opcua_fingerprint: str | None = None,
    opcua_root: str | None = None,
    state_dir: str | None = None,
    **credentials: Any,
) -> None:
    from edge_agent.commission.formatting import escape_control_characters
    from edge_agent.commission.opcua.discover import discover_server
    from edge_agent.settings.load import validate_settings
    from edge_agent.settings.opcua import OpcUaServerConfig

    def print_remark(remark: str) -> None:
        click.echo(escape_control_characters(remark), err=True)

    fields = {"url": opcua_url, "security": opcua_security, "server_fingerprint": opcua_fingerprint}
    settings = {key: value for key, value in fields.items() if value} | credentials
    server = validate_settings(OpcUaServerConfig, settings, "--opcua")
    proposal, namespaces = discover_server(
        server, Path(state_dir or "state"), opcua_root, duration_s, print_remark
    )
    for remark in proposal.remarks:
        print_remark(remark)
    if not (proposal.loops or proposal.machines):
        raise PlantwatchError(
            "recognised no loop or machine: check that this user may browse the plant's nodes, "
            "or write the node ids in the configuration"
        )
    connections = {"opcua": [settings | {"namespaces": namespaces}], "state_dir": state_dir}
    click.echo(
        proposal.to_yaml(**{key: item for key, item in connections.items() if item}), nl=False
    )


def _discover_broker(
    duration_s: float, topics: tuple[str, ...] = (), request_rebirth: bool = False, **settings: Any
) -> None:
    from edge_agent.commission.discover import propose_config
    from edge_agent.commission.formatting import escape_control_characters, format_names
    from edge_agent.commission.traffic_capture import capture_traffic
    from edge_agent.decode.config import SourceConfig
    from edge_agent.decode.sparkplug.topics import SPARKPLUG_ROOT, STORED_BIRTHS
    from edge_agent.settings.connections import BrokerConfig
    from edge_agent.settings.load import validate_settings

    broker = validate_settings(BrokerConfig, settings, "--broker")
    filters = [
        validate_settings(SourceConfig, {"topic": topic, "format": "json"}, "--topic").topic
        for topic in topics
    ]
    sparkplug = SourceConfig(
        topic=f"{SPARKPLUG_ROOT}/#",
        format="sparkplug",
        request_rebirth=request_rebirth,
        stored_births=True,
    )
    click.echo(f"Listening to {broker.url} for {duration_s:g} s; Ctrl-C ends it early.", err=True)
    traffic = capture_traffic(
        broker, filters or [f"{STORED_BIRTHS}#", "#"], duration_s, [sparkplug]
    )
    proposal = propose_config(traffic.messages, request_rebirth=request_rebirth)
    if refused := [
        topic for topic in traffic.refused_filters if not topic.startswith(STORED_BIRTHS)
    ]:
        proposal.remarks.insert(
            0, f"The broker refused {format_names(refused)}: name others with --topic."
        )
    if traffic.is_full:
        proposal.remarks.insert(
            0, f"Stopped after {traffic.duration_s:.0f} s, at the memory limit."
        )
    for remark in proposal.remarks:
        click.echo(escape_control_characters(remark), err=True)
    if traffic.messages and not proposal.sources:
        raise PlantwatchError(
            f"received no plant data in {len(traffic.messages):,} messages: see the remarks above, "
            "and the payload formats in the documentation"
        )
    if not proposal.sources:
        raise PlantwatchError(
            f"received no plant data in {traffic.duration_s:.0f} s: check that the gateway "
            "publishes to this broker and that this user may read its topics, or try a longer "
            "--listen"
        )
    click.echo(proposal.to_yaml(broker=settings if len(settings) > 1 else broker.url), nl=False)
