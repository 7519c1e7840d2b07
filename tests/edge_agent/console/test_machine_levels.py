"""The pages of a running agent's machine that has both a waveform and scalar sensors."""

import re

import orjson

from tests.support.agent import AgentProcess, Scada
from tests.support.broker import wait_until
from tests.support.machine_levels import HOUR_S, add_noise, make_rotor_messages
from tests.support.plant import START_S, make_machine_config, make_settings


def test_asset_and_alarm_pages_plot_each_point(mosquitto, tmp_path):
    machine = make_machine_config(temperature="plant/loops/P7/temperature")
    settings = make_settings(mosquitto.url, loops=[], machines=[machine])
    with AgentProcess(tmp_path, settings).start() as agent, Scada(mosquitto.port, "#") as scada:
        for topic, payload in make_rotor_messages({1: 12.0}, range(6)):
            scada.publish(topic, payload)
        for hour, value in enumerate(add_noise([110.0] * 6).tolist()):
            body = {"ts": START_S + hour * HOUR_S, "temperature": value}
            scada.publish("plant/loops/P7", orjson.dumps(body))
        wait_until(lambda: "Waterfall" in agent.request("/assets/P7?point=waveform")[1])
        wait_until(lambda: "Excessive temperature" in agent.request("/assets/P7")[1])
        page = agent.request("/assets/P7?point=temperature")[1]
        assert "Temperature trend" in page
        assert "Excessive vibration: imbalance" in page
        alarm_paths = set(re.findall(r'href="(/alarms/\w+)"', page))
        wait_until(
            lambda: all(
                any(title in agent.request(path)[1] for path in alarm_paths)
                for title in ("Velocity spectrum", "Temperature trend")
            )
        )
