import asyncio
import time

import pytest
import yaml
from asyncua import ua
from click.testing import CliRunner

from edge_agent.commands import main
from edge_agent.config.agent import load_config
from tests.support.opcua import NAMESPACE_URI, make_node_loop_config
from tests.support.plant import simulate_record

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def run_command(*arguments):
    return await asyncio.to_thread(CliRunner().invoke, main, list(map(str, arguments)))


async def run_discover(server, *arguments):
    options = ("--opcua", server.url, "--opcua-security", "none", "--listen", "0.5s")
    return await run_command("discover", *options, *arguments)


async def test_discover_prints_a_configuration_that_passes_the_live_check(
    server, tmp_path, monkeypatch
):
    monkeypatch.setattr("edge_agent.transport.opcua.session.MAX_REFERENCES_PER_RESPONSE", 2)
    await server.add_loop("Plant.FIC7")
    await server.add_variable("Plant.FIC7.POS", 47.0)
    await server.add_variable("Plant.FIC7.MODE", "AUTO")
    await server.add_variable("Plant.P7.Waveform", [0.0] * 100)
    await server.add_variable("Plant.P7.SampleRate", 12000)
    await server.add_variable("Plant.P7.Spectrum", [0.0] * 100)
    await server.add_variable("Plant.P8.VelocityRms", 2.0)
    await server.add_variable("Plant.P8.Temperature", 60.0)
    await server.add_variable("Plant.P9.Samples", [0.0] * 100)
    await server.add_loop("Plant._Statistics")
    await server.nodes["Plant.FIC7"].add_reference(  # a cycle
        server.nodes["Plant"].nodeid, ua.NodeIds.Organizes
    )
    discovery = asyncio.create_task(run_discover(server))
    start_s, index = time.time(), 0
    while not discovery.done():
        for role in ("OP", "PV"):
            await server.write_value(f"Plant.FIC7.{role}", float(index), start_s + 2 * index)
        index += 1
        await asyncio.sleep(0.02)
    result = discovery.result()
    assert result.exit_code == 0, result.output
    assert server.requests["BrowseNext"]
    assert "ns=2;s=Plant.P9.Samples, with no sample rate" in result.stderr
    roles = {"op": "OP", "pv": "PV", "sp": "SP", "position": "POS", "mode": "MODE"}
    loop = {role: f"ns=2;s=Plant.FIC7.{name}" for role, name in roles.items()}
    assert yaml.safe_load(result.stdout) == {
        "opcua": [server.settings | {"namespaces": {2: NAMESPACE_URI}}],
        "loops": [{"id": "FIC7", "period": "2s"} | loop],
        "machines": [
            {"id": "P7", "waveform": "ns=2;s=Plant.P7.Waveform"},
            {
                "id": "P8",
                "velocity": "ns=2;s=Plant.P8.VelocityRms",
                "temperature": "ns=2;s=Plant.P8.Temperature",
            },
        ],
    }
    (path := tmp_path / "agent.yaml").write_text(result.stdout)
    assert load_config(path).broker is None
    check = await run_command("check", "--config", path, "--live", "--listen", "0.2s")
    assert check.exit_code == 0, check.output


@pytest.mark.parametrize(("limit", "value"), [("MAX_DEPTH", 2), ("MAX_NODES", 6)])
async def test_browsing_stops_at_a_limit(server, monkeypatch, limit, value):
    monkeypatch.setattr(f"edge_agent.commission.opcua.browse.{limit}", value)
    await server.add_loop(f"{limit}.Near")
    await server.add_loop(f"{limit}.Unit.Area.Far")
    result = await run_discover(server, "--opcua-root", f"ns=2;s={limit}")
    assert "Stopped browsing at the limit" in result.stderr
    assert [loop["id"] for loop in yaml.safe_load(result.stdout)["loops"]] == ["Near"]


async def test_the_live_check_names_each_unusable_node(server, tmp_path):
    await server.add_loop("checked")
    await server.write_value("checked.OP", 1.0, status=ua.StatusCodes.BadSensorFailure)
    loop = make_node_loop_config("checked", pv="ns=2;s=checked.PW", sp="ns=2;s=checked")
    (path := tmp_path / "agent.yaml").write_text(
        yaml.safe_dump({"opcua": [server.settings], "loops": [loop]})
    )
    result = await run_command("check", "--config", path, "--live", "--listen", "0.2s")
    assert result.exit_code == 1
    assert "checked pv: ns=2;s=checked.PW (BadNodeIdUnknown)" in result.stdout
    assert "checked sp: ns=2;s=checked (not a variable)" in result.stdout
    assert "checked op: ns=2;s=checked.OP had no usable value" in result.stdout


async def test_replay_needs_no_connection(server, tmp_path):
    record = simulate_record("stiction")
    rows = (f"{index},{record.op[index]},{record.pv[index]}\n" for index in range(900))
    (tmp_path / "loop.csv").write_text("time,op,pv\n" + "".join(rows))
    (path := tmp_path / "agent.yaml").write_text(
        yaml.safe_dump({"opcua": [server.url], "loops": [make_node_loop_config()]})
    )
    result = await run_command(
        "replay", tmp_path / "loop.csv", "--config", path, "--asset", "FIC101"
    )
    assert "ALARM raised: FIC101 stiction" in result.stdout, result.output
    assert not server.requests
