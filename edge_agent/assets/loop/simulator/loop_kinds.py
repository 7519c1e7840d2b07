"""The parameter ranges of kinds of loop that are common in plants."""

from edge_agent.assets.loop.simulator.plants import ParameterRanges

# Fast processes with slow integral action, where stiction shows as rare slips.
DETUNED_FLOW_RANGES = ParameterRanges(
    lag=(0.2, 4.0),
    dead_time=(0.4, 2.5),
    gain_margin=(3.0, 80.0),
    reset=(0.3, 12.0),
    slip=(0.05, 1.5),
    load=(0.02, 2.0),
    integrating_fraction=0,
    moving_sp_fraction=0.55,
)
# Integral action so slow that OP ramps for hundreds of samples before each slip.
SLOW_SLIP_RANGES = ParameterRanges(
    lag=(0.2, 10.0),
    dead_time=(0.4, 3.0),
    gain_margin=(4.0, 150.0),
    reset=(3.0, 40.0),
    slip=(0.3, 1.3),
    noise=(0.003, 0.15),
    load=(0.02, 0.8),
    integrating_fraction=0,
    moving_sp_fraction=0.3,
)
# Detuned loops with lasting load steps, which resemble rare slips.
SLUGGISH_RANGES = ParameterRanges(
    lag=(0.3, 30.0),
    dead_time=(0.4, 8.0),
    gain_margin=(15.0, 300.0),
    reset=(0.5, 8.0),
    load=(0.05, 1.0),
    load_step_fraction=1,
    load_step_spacing=(1.5, 8.0),
    load_step_decay=(10.0, 300.0),
    integrating_fraction=0,
)
# Cascade slaves, whose SP drifts slowly over several stiction bands.
SLAVE_RANGES = ParameterRanges(
    lag=(0.2, 8.0),
    dead_time=(0.4, 5.0),
    gain_margin=(1.4, 8.0),
    reset=(0.2, 4.0),
    slip=(0.3, 4.0),
    sp_amplitude=(1.0, 15.0),
    sp_time_scale=5,
    integrating_fraction=0,
    moving_sp_fraction=1,
)
LEVEL_RANGES = ParameterRanges(
    gain_margin=(2.5, 60.0), oscillation_period=(0.15, 6.0), integrating_fraction=1
)
# Mostly proportional control, so that OP follows an external oscillation in phase.
PROPORTIONAL_RANGES = ParameterRanges(
    gain_margin=(2.0, 50.0),
    reset=(1.0, 25.0),
    integrating_reset=(15.0, 400.0),
    oscillation_period=(0.05, 3.0),
)
BUMP_TEST_RANGES = ParameterRanges(
    lag=(0.2, 15.0),
    dead_time=(0.4, 4.0),
    slip=(0.01, 1.0),
    noise=(0.003, 0.2),
    load=(0.003, 0.1),
    integrating_fraction=0,
    moving_sp_fraction=0,
    is_bump_test=True,
)
