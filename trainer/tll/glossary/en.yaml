# Abbreviations and jargon, as `replacement: the terms it replaces`. docs/notes.md has the format.
format_version: 1
language: English
terms:
  # Bearings
  bearing: bearings, brg, brgs, brng, brngs, bng, bearng, bering, berings, baring, barings, brgn, beering, bearin, berring, brg's, taper rollers, taper roller, spherical roller, sphericals, angular contact, deep groove, needle rollers, ball race, ballrace, thrust pad, thrust pads, tilting pad, white metal, whitemetal, fixed brg, fixed bearing, fixed end bearing
  bearing housing: pillow block, plummer block, pillowblock, plummerblock, plumber block, pillow blocks, plummer blocks, plummer, flange unit, cartridge unit
  bearing outer race defect: bpfo, bpor, ord, ball pass frequency outer
  bearing inner race defect: bpfi, bpir, ball pass frequency inner
  bearing ball defect: bsf, ball spin frequency, ball defect, roller defect
  bearing cage defect: ftf, fundamental train frequency
  outer race: outer ring, outer raceway
  inner race: inner ring, inner raceway
  drive end: de, ds, d/e, drive side, driveend, inboard, ib
  non drive end: nde, nds, ode, n/d/e, outboard, outbd, ob
  envelope: env, enveloping, enveloped, demod, demodulation, peakvue, spm, shock pulse, spike energy, gse, hfd
  vibration: vib, vibs, vibe, vibes, vibr, vibration*, vibrating, vibrates, vibrate, shaking, shakes, shuddering, juddering
  unbalance: imbalance, unbalanced, imbalanced, out of balance
  misalignment: misaligned, misaligning, out of alignment
  lubrication: lube, lub, lubn, lubricant
  lubricated: lubed, relubed, relubricated
  lubricate: relube, relubricate
  greased: regreased, re greased
  grease: regrease, re grease
  # Sensors
  sensor: sensors, snsr, sens, sns, snr, sensr, senser, censor, sender, pickup, transducer, transducers, xducer, xdcr, xducers, puck, pucks, initiator, load cells, loadcell, strain gauge, vib node, vibration node, wireless vib node
  accelerometer: accel, accels, accelerometers, acc sensor, de acc, nde acc, accy, acclrmtr
  transmitter: transmitters, xmtr, xmitter, tx, txr, xmttr, tmtr, trx, txmtr, dp cell, pt#, ti#, pi#, fi#, li#, qt#, zt#, lsh#, lsl#, psh#, psl#, ait#, tt#, lt#, ft#, te#, pit#, tit#, lit#, pdt#, dpt#, vt#, tt, ft, pt, lt, tts, tx's, xmtrs, xmit, dp tx, lvl tx, rosemount, fit#, pdi#, ve#, vi#, le#, fe#, ae#, dp#
  thermocouple: t/c, thermocouples, tc, tcs, skin tc
  temperature sensor: rtd, rtds, thermistor, thermometer, pyrometer, temp element, temperature element, temp probe, pt100, thermo couple, temp switch, temp sw, temp switches, temperature switch, thermostat
  flow meter: flowmeter, flowmeters, magmeter, magflow, mag meter, coriolis, vortex meter, rotameter, mag flow, weightometer, weigh belt, belt scale, belt weigher
  proximity: prox, proxy, proximitor, prox sw, prox switch, reed switch
  tachometer: tach, tacho, speedo, speedometer
  encoder: resolver
  slewing ring: slew ring, swing circle
  cable: cables, cabl, cbl, cbls, cabling, coax, pigtail, flying lead, sensor lead, signal lead
  connector: connectors, conn, bnc, conn'r, connectr, milspec
  junction box: jb, j/b, jbox, j box, jb#, terminal box, marshalling
  signal: sig, signals
  reading: rdg, rdgs, readings
  flatline: flat line, flatlined, flatlining, flat lined, flat lining, flatlines
  dropouts: dropout, drop outs, dropping out, drops out
  ski slope: skislope
  calibration: cal, calib, recalibration
  calibrate: recal, recalibrate, re calibrate, re cal
  calibrated: recalibrated, re calibrated, recald, cal'd, recal'd, rezeroed, re zeroed, zeroed, re spanned, respanned, re ranged, reranged, spanned
  # Valves
  valve: valves, vlv, vlvs, vv, v/v, vlve, valv, xv#, hv#, sv#, mov#, fv#, pv#, lv#, tv#, dampers, knife gate, knifegate, bv#, sdv#, esdv#, bdv#, av#, mov, lv, fv, tv, xv
  control valve: cv, c/v, fcv, pcv, lcv, tcv, ctrl valve, ctl valve, cntrl valve, modulating valve, reg valve, regulating valve, cvs
  relief valve: prv, psv
  check valve: nrv, non return valve
  solenoid valve: sov
  positioner: positioners, posnr, psnr, posner, dvc, i/p, sipart, fieldvue, i to p, ip converter
  actuator: actuators, actr, rotork, auma, limitorque, actuater
  stiction: stick slip, stickslip, sticktion, static friction
  deadband: dead band, dead zone
  oscillating: osc, oscillates, oscillation, oscillations, hunting, hunts, limit cycle, limit cycling, swinging, swings, surging, cycles
  sticking: sticks, sticky, hangs up, hanging up, binding, binds, stickin, hang up, hangs, notchy, juddery, grabbing, grabs
  controller output: op
  process value: pv
  setpoint: sp, set point
  # Work
  work order: wo, w/o raised, w/order, workorder, wr, work request, mwo, notif, job card, job raised, job in, raising a job, raised a job, raise a job, notification, w/r, work req
  replace: repl, rpl, rplc, rplce, r&r, r/r, c/o, c/out, change out, changeout, swap out, renew, chg, chng
  replaced: repld, rpld, rplcd, replcd, repl'd, rpl'd, replacd, changed out, swapped, swapped out, swopped, renewed, exchanged, chgd, chngd, chg'd, c/o'd, r&r'd, switched out, changed over, swaped, swappd, replced, chngd out, subbed, put in new, put new, put a new, put in a new, put on new
  replacement: replacing, repl't, replmt, renewal
  repair: rep, rpr, rectify, fix, repairs, repairing, fixing
  overhaul: o/h, ohaul, o/haul, rebuild, re build, refurbish, recondition, refurb, strip down
  repaired: rprd, rep'd, rectified, fixed, mended, sorted, rebabbitted, remetalled, relined, relagged, re lagged, regrouted, reworked, re did, redone, made good, bodged, made off, resleeved, sleeved
  overhauled: rebuilt, refurbished, reconditioned, o/hauled, o/h'd, refurbed, stripped and cleaned
  inspect: insp
  inspected: inspd, insp'd
  check: chk, chck, ck
  checked: chkd, chckd, ckd, chk'd, chked, had a look, had a listen, looked at, walked down, meggered, rang out, cross checked
  adjust: adj
  tighten: retighten, re tighten, retorque
  tightened: retightened, re tightened, retorqued, re torqued, torqued, nipped up
  reconnected: reterminated, re terminated, reseated, re seated, rewired, resoldered, spliced, remade, plugged back in
  installed: instd, fitted, refitted, remounted, reinstalled, re installed, re mounted, refit'd, put back, re fixed, refixed, reattached, re attached, bolted back, screwed back, stuck back
  scheduled: schd, schedd, booked, slated, programmed, rescheduled, pencilled in, tagged for, approved for, moved to, slips to, slipped to, lined up, earmarked, pencilled, penciled, slotted, sched'd, on the plan, in the plan, on the list, assigned to
  schedule: sched
  ordered: on order, ordrd, requisitioned, on its way, backorder, on backorder, back order, req raised, po raised, po placed, in transit, on the way, eta, reserved
  needs: need, needed, requires, require, required, req, reqd, req'd, rqd
  completed: compl, cmpl, cmplt, complete, finished, teco
  shutdown: sd, s/d, shut down, shutdwn, outage, turnaround, shutdowns, down day, downday, sdn
  service: svc, svce, serv
  preventive maintenance: pm
  maintenance: maint, mtce, mtc
  next: nxt
  week: wk, wks, weeks
  tomorrow: tmrw, tmr, tomoz, 2moro, tomorow, tomorows, tmw, tonight
  please: pls, plz
  to be: tb
  awaiting: waiting for, waiting on, await, waiting
  # Findings
  no fault found: nff, ntf, nad, no trouble found, nothing found, nothing wrong, nothing abnormal, nothing to report, nothing unusual, nothing there, nothing to fix, nothing to do, nothing to see, no wrong, nowt wrong, no faults, no problems, no issues, no probs, no defects, not reproduce, cannot reproduce, could not reproduce, couldnt reproduce, couldn't reproduce, cancel the notif, raised in error, no abnormalities, no remarks, nothing out of the ordinary, nothing untoward, no further action, false call, cant fault it, can't fault it, found nothing, found none, no anomalies, no abnormality, no trouble, no findings, nil defects, nil faults, nil found, no fault present, nothing amiss, nothing up, nothing of note, nothing to worry, no cause for concern, no dramas, no worries, couldnt fault it, couldn't fault it, could not fault, cannot fault, unable to fault, unable to reproduce, cnd, could not duplicate, couldnt replicate, could not replicate, cannot replicate, all well, clean bill of health, wild goose chase, non issue, no work required, no work needed, no repair needed
  false alarm: false positive, false alert, nuisance alarm, spurious alarm, bogus alarm, false alarms
  ok: okay, o.k, alright, aok, all good, spot on, nominal, serviceable, bang on, beautifully, nicely, sweetly, unharmed, undamaged, silent, happy days, like a dream, sweet as, good as gold, right as rain, tickety boo, in tol, within tol, accurate, innocent, all green, mint, a ok, as it should, telling the truth, purring, dead on, reads true, in limits, in range, as new
  not: isn't, isnt, wasn't, wasnt, aren't, arent, doesn't, doesnt, don't, dont, didn't, didnt, hasn't, hasnt, haven't, won't, wont, will not, would not, wouldn't, can't, cant, cannot, couldn't, could not, does not, did not, do not, unable to, not able to, fails to, fail to, failed to, failing to, havent, hadnt, couldnt, wouldnt, shouldnt, werent
  without: w/o
  with: w
  broken: n/w, u/s, us, unserviceable, inoperable, inoperative, inop, busted, bust, buggered, stuffed, knackered, kaput, cactus, fubar, broke, out of order, not working, not operational, non operational, not functioning, toast, cooked, shagged, goosed, fried, kaputt, stuffd, rooted, borked, dud, packed up, packed in, given up, gave up, on the way out, on its way out, died, smashed, wrecked, destroyed, disintegrated, sheared
  leaking: leak, leaks, leaky, leaked, leakage, weeping, seeping, dripping
  blocked: blockage, blocking, clogged, choked, plugged up, bogged
  corroded: corrosion, corroding, rusted, rusty, rusting, rust
  cracked: crack, cracks, cracking
  seized: seize, seizes, seizing, siezed
  overheating: overheated, overheats, overheat, over heating, over temp, overtemp, running hot, runs hot, cooking, smoking, glowing, red hot
  tripping: trip, trips, tripped, tripping out, tripped out, trips out
  noise: noisy, noises, racket, howling, screeching, squeaking, squeal, squeeling, clunking, clicking, ticking, rattling, rattle, rattles, humming, droning, graunching, crunchy, crackling, growl, whine
  erratic: playing up, acting up, flaky, erratically, all over the place, all over the shop, jumping, jumpy, bouncing, haywire, flickering, glitching, glitchy, wandering, comes and goes, in and out
  loose: adrift, looseness, unglued, fallen off, fell off, come off, came off, dangling
  damaged: dmg, dmgd, damage
  faulty: flty
  fault: flt, faults
  high: hi
  temperature: temp, temps, tmp
  pressure: pres, psi
  accident damage: acc damage, acc dam, acc dmg
  derating: de rating, de rate, de rated, derate, derated
  deicing: de ice, de icer, de icing
  isolated: de energised, de energized, de energise, de energize
  harness: loom, looms, harnesses, wiring harness, wiring loom
  # Machines
  motor: mtr, motors, moter
  pump: pmp, pumps
  gearbox: gbx, gb, g/box, gbox, gear box
  coupling: cplg, couplings
  compressor: comp
  conveyor: conv, cnvr
  hydraulic: hyd
  cylinder: cyl
  mechanical: mech
  electrical: elec, elect
  air conditioner: a/c, aircon, air con, hvac
  variable speed drive: vsd, vfd
  left: lh, l/h, lhs
  right: rh, r/h, rhs
  and: "&, +"
  at: "@"
  it is: it's, its
  "no": nowt
  glued: re stuck, reglued, epoxied
  loosened: eased, backed off, slackened
  problems: probs
  level transmitter: level radar, radar level
  replace bearing: rebearing, rebear
  level switch: level fork, level sw, level switches
  flow switch: flow sw, flow switches
  tolerance: tol
  alarm: alm
  turnaround scope: tar scope, outage scope, tar list
  near: adjacent to, close to, alongside, round the, around the
  not touched: untouched, left alone, leave alone, left as is, not affected, unaffected, not involved, didnt touch, didn't touch, dont touch, don't touch, not at fault, not to blame, can stay, stays in, not the problem, never the problem, not the issue, not the cause, never touched
  channel: ch#, chan
  electrician: sparky, sparkies, sparks
  limit switch: microsw, limit sw, lim sw, limit switches, microswitch, micro switch
  photo eye: photoeye, photo eyes, light curtain, light barrier
  impulse line: impulse lines, impulse leg, impulse legs, impulse piping, impulse tubing, sensing line, sensing lines, wet leg, capillary
  not closing: wont close, won't close, wont shut, won't shut, wont seat, letting by, lets by, leaking through, leaks through, leak by, leaking by
  cleaned: wiped, hosed, hosed out, blew out, blown out, blew down, blown down, blew through, blown through, dried out, scraped, degreased, backflushed, rinsed, desludged, unclogged
  adjusted: readjusted, re adjusted, tweaked, regapped, re gapped, gapped, re trimmed, retrimmed, repositioned, re tensioned, retensioned, lasered, autotuned
  freed: freed up, unstuck, unjammed, exercised, unseized
  topped up: topped off, toped up, filled up
  back in service: rts, handed back, returned to service, back online, back on line, back in auto, back in duty, back running
  going to: gonna
  will: we'll, i'll, they'll
  weekday: monday, tuesday, wednesday, thursday, friday, saturday, sunday, mon, tue, tues, wed, weds, thu, thur, thurs, fri, sat, sun
  implausible: not real, unrealistic, nonsense, bogus, impossible, lying, liar
  no signal: no comms, comms loss, bad pv, bad quality, iop, signal loss, lost signal
  open circuit: o/c, open cct, open ckt
  bearing defect: spun on the shaft
  not needs: no need, no need for, no need to, no requirement
  transmission: trans, tranny, xmsn
  pressure switch: press switch, press sw, pressure sw, press switches, pressure switches
  lubrication system: autogreaser, auto greaser, autolube, auto lube, auto grease
  light: turn signal, indicator light, beacon
# Misspellings are corrected to these words, the terms above and the keywords in rules.yaml.
words: >
  hardwire tensioner analyse fibre able about above abnormal acceleration acceptable access accumulator accurate across action actual add added
  after again against agitator ahead air alarm alarming alarms alert all almost along already also alternator
  always amp amplitude amps an analysis annual another any anything apart appears area arm around arrived as
  assembly attached attention audible audit auto axial axle back backup backward badly band bar base basket battery
  beam beating because been before behind being bell below bench between big bin bit blade blank blew block
  blow blowing blown board body boiler bolt boom both bottom bound box bracket brake breakdown breaker bridge bring
  brittle brush bucket building built bulb burner burning burst bus bush button bypass cab cabin cabinet call came
  camera can cap car card carried carry case casing caught cause caused causing center centre chamber channel
  charge charging chute circuit clamp class clear cleared clearly close closed closing clutch coal coast code coil cold
  come comes coming computer condensate condition connected constant constantly contact contaminated contamination
  continue continually contractor control controller cool coolant cooling corner could cover covered crane crew
  current cutting cycle daily data date day days deck defect degraded delivery dented detached diesel dirt dirty discharge
  dislodged display does door down drain draining drawing drill drive driver drop dropped drum dry dryer due during dust
  each early earth east edge efficient electrician emergency empty end engaging engine enough entry error even every
  everything excessive exhaust exposed extended face fall fallen falling false far fast feed feeder fell felt few field fill
  filled final fire first fit fitter fitting flange flat floor flow fluid flush flushed foot form frame free frequency
  friday from front fuel full further fuse gas gate gave gearing general get getting give gives giving glass go goes going gone
  got grade ground guard guide had half hammer hand handle hanging hard harmonic harmonics has have having head header heard
  hearing heat heater heating heavy held here hold holder holding hole holed holes hook horn hot hour hours house housing how
  idle idler if impact inboard incorrect increase increased increasing indication indicator inlet inner input inside
  instrument internal into issue it item its job joint just keep keeping keeps kept key kiln ladder large last late later
  leading least leave less level levels lever lid lift lifting like likely limit limits line liner lines lining link liquid little
  load loaded loading local lock locked log long look looking looks loop losing loss lost lot low lower machine made main
  maintain make making manual many mast material may measured measurement measuring meeting metal mill minor mirror mode module
  monday month monthly more morning most mount mounting move moves moving much must near night noisy north nothing now number
  nut occasional off old once one only open opening operating operation operator or other our out outboard outer outlet output outside over
  overflow overload pad panel paper part parts pass passed past peak peaks people per percent performing phase picked piece pin piston place plant
  plate platform play plug point poor port position possible possibly power present press probably problem process product
  production pull pulling pumping put quite rack radial radio rail range rate reach reaching read ready real really rear reason
  recent record relay release remote removal report reported reset resistance response rest restart restricted result
  return reverse right ring rising road rock rod roll roof room rope rotate rotating rotation rotor round route routine
  rubber run running runs safety same sample say says scale screen screw sealing seat second section secure seem seems send senior
  sent sequence set setting settings severe severely shaft shift shim short should shut side sign signs since site size sized
  skid sleeve slight slightly slip slipping slow slowly slurry small smell smoke smoking so some sound sounds south spare spares spectrum speed
  spill spilled split spray spraying spring stage stand standby start started starter starting starts startup state static station stator stay steam steel
  steering step steps still stock stop stopped stopping stops store stores stretched stroke strong suction sump supplier supply support surface suspect
  suspected switch system table take taken team teeth test testing than that their them then there these they this those though three through tight time times
  today too took tool tooth top torque tower track trailer train training transformer transmission travel tray trend trending truck true
  tube tuesday turn turned turning twice two type under unit until up upper use used using value values vendor vent
  ventilation ventilator very vessel view visual voltage volume wall want warm warning wash washer water waveform way we wearing weekend weekly
  well went were west wet what wheel when where whether which while whole why wide wind winding window wiper within work working works
  would wrong year yesterday yet zero zone the a is are was be to and with has left
