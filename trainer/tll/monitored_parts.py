"""Determines which recordings a note concerns: a fuel gauge is not an accelerometer."""

from itertools import pairwise

from edge_agent.core.faults import PERFORMANCE, VIBRATION
from trainer.tll.glossary_files import KeywordType, split_entries
from trainer.tll.rules import RuleResult
from trainer.tll.taxonomy import ALL_KINDS, Group
from trainer.tll.tokenizer import SEPARATOR

LOOP_KIND, VIBRATION_KIND = frozenset({"loop"}), frozenset({"vibration"})
NO_KINDS: frozenset[str] = frozenset()

# All phrases are in the glossary's normalized English.
UNRECORDED_INSTRUMENTS = split_entries(
    "gauge, limit switch, pressure switch, level switch, flow switch, hour meter, photo eye, "
    "photocell, detector, encoder, tachometer, inclinometer"
)
VIBRATION_INSTRUMENTS = split_entries(
    "accelerometer, vibration, iepe, icp, mag base, magnet, mounting stud, ski slope, bias, bov, "
    "envelope, spectrum, waveform, wireless node"
)
PROCESS_INSTRUMENTS = split_entries(
    "transmitter, thermocouple, thermowell, impulse line, tapping, tappings, analyser, analyzer, "
    "flow, level, pressure, temperature, process value, radar, electrode, conductivity cell, "
    "oxygen cell, load cell, weigh scale, ph, consistency, density, moisture sensor"
)
NON_ROTATING_PARTS = split_entries(
    "pin, pins, hinge, hitch, cylinder, rod end, pivot, strut, linkage, articulation, door, pedal"
)
GENERIC_INSTRUMENTS = split_entries("sensor, probe, cable, connector, wiring, wire, wires")
# The words that may precede a generic instrument without saying that it belongs to another part.
NEUTRAL_MODIFIERS = frozenset(
    split_entries(
        "the, a, an, and, or, this, that, both, all, one, its, with, was, is, old, same, spare, "
        "left, right, top, bottom, front, rear, upper, lower, side, end, vertical, horizontal, "
        "axial, radial, online, wireless, permanent, possible, probably, likely, up, out, off"
    )
)
# The faults that no model is trained on, by recording kind, and the work or symptoms that name one.
OTHER_FAULT_PHRASES = {
    ("loop", PERFORMANCE): split_entries("retuned, retune, tuned, tuning, detuned"),
    ("vibration", VIBRATION): split_entries(
        "unbalance, balance, balanced, rebalanced, balancing, misalignment, align, aligned, "
        "realign, realigned, alignment, soft foot"
    ),
}


def find_recording_kinds(group: Group, rule_result: RuleResult) -> frozenset[str]:
    """Return the kinds of recording that a note of `group` is evidence about."""
    if group is Group.BEARING:
        is_unmonitored = _contains_any(rule_result.masked_text, NON_ROTATING_PARTS)
        return NO_KINDS if is_unmonitored else VIBRATION_KIND
    if group is Group.VALVE:
        return LOOP_KIND
    if group is Group.SENSOR:
        return _find_instrument_kinds(rule_result)
    if group is Group.OTHER:
        return ALL_KINDS
    if rule_result.group is not Group.NO_FAULT:  # a healthy label needs an explicit statement
        return NO_KINDS
    types = {keyword_type for _, keyword_type in rule_result.tagged_tokens}
    kinds = NO_KINDS
    if types & {KeywordType.BEARING, KeywordType.BEARING_SYMPTOM}:
        kinds |= VIBRATION_KIND
    if types & {KeywordType.VALVE, KeywordType.VALVE_SYMPTOM}:
        kinds |= LOOP_KIND
    if KeywordType.SENSOR in types:
        return kinds | _find_instrument_kinds(rule_result)
    is_about_asset = KeywordType.OTHER not in types or KeywordType.MACHINE in types
    return kinds or (ALL_KINDS if is_about_asset else NO_KINDS)  # not "horn checked, ok"


def find_other_faults(group: Group, rule_result: RuleResult) -> dict[str, str]:
    """Return the fault without a trained model that the note names, by recording kind."""
    return {
        kind: fault
        for (kind, fault), phrases in OTHER_FAULT_PHRASES.items()
        if group is rule_result.group is Group.OTHER
        and _contains_any(rule_result.masked_text, phrases)
    }


def _find_instrument_kinds(rule_result: RuleResult) -> frozenset[str]:
    tagged_tokens = rule_result.tagged_tokens
    text = " ".join(token for token, _ in tagged_tokens)
    if rule_result.first_instrument in UNRECORDED_INSTRUMENTS:
        return NO_KINDS
    if _contains_any(text, VIBRATION_INSTRUMENTS):
        return VIBRATION_KIND
    if _contains_any(text, PROCESS_INSTRUMENTS):
        return LOOP_KIND
    for (modifier, modifier_type), (token, _) in pairwise([(SEPARATOR, None), *tagged_tokens]):
        if token in GENERIC_INSTRUMENTS:
            is_neutral = modifier in NEUTRAL_MODIFIERS or not modifier.isalpha()
            is_neutral |= modifier_type not in (None, KeywordType.OTHER)
            return ALL_KINDS if is_neutral else NO_KINDS  # not "throttle sensor"
    return ALL_KINDS


def _contains_any(text: str, phrases: list[str]) -> bool:
    padded_text = f" {text} "
    return any(f" {phrase} " in padded_text for phrase in phrases)
