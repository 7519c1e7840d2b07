# The rules' keywords by type, matched against a note after glossary substitution.
# The longest match is used. A site glossary can add a keyword to any type, or change its type.
format_version: 1
cues:
  # A component determines the group. A symptom (*_sign) is used only if no component is mentioned.
  bearing: >
    bearing, bearing housing, outer race, inner race, raceway, race, races, rolling element,
    rolling elements, bearing cage, bearing ball, ball bearing, roller bearing, skf, fag, nsk,
    timken, babbitt, journal, slewing ring
  bearing_sign: >
    envelope, haystack, spalling, defect tones, adapter sleeve, spalled,
    spall, flaking, brinelling, fluting, pitting, pitted, cage, rollers, balls, rumble, ball pass,
    defect frequency, defect frequencies, fault frequencies, non synchronous, drive end,
    non drive end
  sensor: >
    sensor, accelerometer, transmitter, thermocouple, probe, probes, flow meter, meter, tachometer,
    encoder, load cell, cable, connector, wiring, wire, wires, junction box, terminal, terminals,
    impulse line, analyser, analyzer, detector, gauge, proximity, limit switch, pressure switch,
    level switch, flow switch, over speed switch, inclinometer, anemometer, cable gland, shield, iepe, icp, thermowell, keyphasor, radar,
    photo eye, photocell, weigh scale, oxygen cell, tapping, tappings, mag base, vibration switch,
    electrode, conductivity cell, wireless node
  sensor_sign: >
    signal, reading, reads, flatline, dropouts, ski slope, bias, bias voltage, bov, drift, drifting,
    drifted, spikes, spiking, clipping, open circuit, ground loop, earth loop, channel, instrument,
    magnet, mounting stud, calibration, no data, plug, saturating, saturated, over range,
    offset, pegged, implausible, no signal
  valve: >
    valve, control valve, check valve, relief valve, ball valve, valve stem, positioner, actuator,
    damper, stiction, solenoid, butterfly
  valve_sign: >
    stem, packing, gland packing, trim, seat, diaphragm, hysteresis, deadband, backlash, sticking,
    oscillating, cycling, friction, controller output, travel feedback, travel deviation, linkage,
    stroke, sawtooth, saw tooth, square wave, passing, not closing
  other: >
    coupling, belt, belts, filter, filters, seal, seals, gasket, oil, impeller, bolt, bolts, pipe,
    pipes, piping, hose, hoses, light, lights, lighting, lamp, unbalance, misalignment, alignment,
    cavitation, cavitating, resonance, soft foot, gear, gears, gear mesh, chain, sprocket, pulley,
    guard, door, ladder, handrail, floor, roof, paint, tyre, tyres, tire, battery, fuse, breaker,
    contactor, winding, windings, insulation, radiator, air conditioner, strainer, nozzle,
    heat exchanger, tank, truck, wire guide, trap, chute, hopper, grating, hmi, plc, flange,
    exchanger, lagging, teeth, balancing, weld seam, cover, hatch, sump, drain, cylinder, brake,
    brakes, foundation, baseplate, power cable, hoist cable, trailing cable, wire rope,
    extension cable, cable tray, variable speed drive, warehouse, load bearing, software, scaffold,
    scaffolding, forklift, tuning, blades, bucket, extinguisher, housekeeping,
    bearing guard, platform, bracket, idler, liner, liners, rotor, stator, starter, overload,
    lubrication system, lubrication pump, grease pump, grease line, grease lines, track, tracks,
    horn, wiper, wipers, alternator, camera, radio, stairs, steps, winch, beacon, windscreen, cab,
    heater, joystick, bush, bushes, turbo, muffler, heat shield, drain plug, sump plug, glow plug,
    spark plug, pull cable, pull wire, battery cable, battery terminals, instrument panel,
    instrument air, emergency stop, cable work, cable route, bearing cover
  machine: >
    pump, motor, fan, gearbox, compressor, conveyor, roll, roller, blower, agitator, mixer, turbine,
    generator, crusher, machine, dryer, loop, shaft, engine, unit, spindle
  # States, negations and function words.
  fault: >
    fault, faulty, defect, defects, defective, damaged, broken, failed, failure, failing, fail, bad,
    worn, wear, loose, noise, leaking, cracked, seized, overheating, hot, dead, cut, crushed,
    chafed, frayed, pinched, severed, melted, corroded, stuck, jammed, blocked, erratic,
    intermittent, high, elevated, rising, problem, problems, issue, issues, abnormal, abnormality,
    anomaly, anomalies, wrong, play, squealing, grinding, knocking, rough, shot, collapsed, burnt,
    snapped, torn, bent, missing, tripping, disconnected, shorted, gone, duff, hotspots, overshoot,
    fouled, blown, sluggish, stiff, error, break, unusual, frozen, growling, rumbling, whining,
    screaming
  doubt: >
    thought, suspected, suspect, suspicion, reported, blamed, reckoned, called out, complaint,
    complained, told, supposedly, alarm, alert
  ok: >
    ok, fine, good, normal, healthy, smooth, smoothly, quiet, intact, satisfactory, acceptable,
    within limits, within range, within spec, in spec, within tolerance, stable, as expected,
    no action, no needs, no concern, like new, zero play, zero defects, zero leaking, cool, crisp,
    not touched, needs not, not needs, reuse, reused, perfect, behaving, steady, agrees, matches,
    passed, checks out, check out, came back clean, happy, sweet, works, working, correctly,
    properly, normally, well, ruled out, freely, baseline
  all_clear: no fault found, false alarm, all clear, no findings
  negation: "no, not, without, never, none, nothing, neither, nor, nil"
  place: "on, at, of, for, from, in, to, caused by, next door"
  near: >
    near, by, below, before, after, ahead of, next to, beside, behind, under, above, upstream,
    downstream
  witness: >
    shows, showing, show, showed, indicates, indicating, picked up, picks up, picking up, confirms,
    detects, sees
  contrast: but, it is, however, though, although, instead, actually, just, only
  # Phases.
  done: >
    replaced, changed, repaired, overhauled, installed, tightened, adjusted, calibrated, cleaned,
    greased, lubricated, reconnected, completed, done, already, afterwards, noise gone,
    vibration gone, oscillating gone, as planned, as scheduled, as requested, patched, drained,
    refilled, washed, shimmed, rewound, reassembled, taped, soldered, resolved, corrected, repacked,
    freed, serviced, aligned, realigned, balanced, rebalanced, welded, painted, removed, secured,
    rerouted, lapped, loosened, topped up, retuned, tuned, restored, cleared, carried out,
    performed, back in service, after repair, after replacement, after overhaul, after change,
    mounted, remounted, repulled, descaled, purged, rodded out, jetted, rebooted, crimped, glued,
    sealed, resealed, tensioned, unblocked, flushed
  new: new
  work: >
    replace, replacement, change, changing, swap, swapping, remake, repair, overhaul, install,
    tighten, adjust, calibrate, clean, grease, lubricate, repack, align, realign, balance, weld,
    remove, service, fit, refit, loosen, top up, fabricate, reconnect, retune, rewire
  plan: >
    work order, ordered, order, planned, plan, planning, scheduled, schedule, will, shall, to be,
    needs, must, should, awaiting, pending, raised, due, next, tomorrow, please, requested, request,
    upcoming, going to, due for, backlog, postponed, deferred, ticket, to do, quote, quoted,
    approved, awarded, list, turnaround scope, recommend, recommended, asap, queued
  look: >
    check, checked, inspect, inspected, inspection, investigate, investigated, tested, stroked,
    scan, survey, watched, compared, looked, find, heard, measured, verified, monitor, monitoring,
    watch, keep an eye, found, observed, noticed, detected, seen, recheck, remeasure
# A valve note labels a loop as stiction only if it contains one of these keywords.
stiction: stiction, sticking, stuck, jammed, stiff, seized, friction, hysteresis, deadband, jerky, jumps, sawtooth, oscillating, cycling, freed
