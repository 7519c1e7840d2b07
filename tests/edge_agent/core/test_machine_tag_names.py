import pytest

from edge_agent.core.machine_tag_names import parse_scalar_name, recognize_machines


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("P7.vel_rms_mm_s", ("P7", "velocity", "", "mm/s")),
        ("wireless/P8/vel_rms", ("wireless/P8", "velocity", "", None)),
        ("Fan 2 Z-Axis RMS Velocity (in/sec)", ("Fan 2", "velocity", "z", "in/s")),
        ("P7/v-Rms", ("P7", "velocity", "", None)),
        ("P7 Vibration [mm/s]", ("P7", "velocity", "", "mm/s")),
        ("P7.accRmsX", ("P7", "acceleration", "x", None)),
        ("P7 acceleration (m/s²)", ("P7", "acceleration", "", "m/s2")),
        ("Pump_C_bearing_temp_degF", ("Pump_C", "temperature", "", "F")),
        ("Temperature (°C)", ("", "temperature", "", "C")),
        ("Accelerometer2RMS", ("", "acceleration", "2", None)),
        ("Velocity P7 (mm/s)", ("P7", "velocity", "", "mm/s")),
        ("P7.peak_velocity", None),
        ("P7.vel_peak", None),
        ("P7.temp_setpoint", None),
        ("P7.current_rms", None),
    ],
)
def test_scalar_names_give_stem_role_axis_and_unit(name, expected):
    assert parse_scalar_name(name) == expected


def test_each_axis_is_a_machine_and_a_second_unit_is_omitted():
    names = [
        "P7/x_vel_ips",
        "P7/x_vel_mm_s",
        "P7/z_vel_mm_s",
        "P7/temp",
        "room/temp",
        "air/velocity",
    ]
    machines, omitted = recognize_machines(names, require_vibration=True)
    assert machines == {
        "P7.x": {"velocity": ("P7/x_vel_mm_s", "mm/s"), "temperature": ("P7/temp", None)},
        "P7.z": {"velocity": ("P7/z_vel_mm_s", "mm/s")},
    }
    assert omitted == {"P7/x_vel_ips": "P7/x_vel_mm_s is the velocity"}
