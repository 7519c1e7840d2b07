import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_agent.core.errors import PlantwatchError
from trainer.tll.glossary import Glossary
from trainer.tll.glossary_files import load_glossaries
from trainer.tll.rules import Rules

FILES = load_glossaries()
GLOSSARY, RULES = Glossary(FILES), Rules(FILES)


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("REPL NDE BRG", "replace non drive end bearing"),
        ("No. 2 pump u/s", "pump broken"),
        ("FCV-101 sticky", "control valve sticking"),
        ("AO skriven lagerbyte", "work order written bearing replacement"),
        ("Lagersensor getauscht", "bearing sensor replaced"),
        ("lozysko do wymiany", "bearing to be replaced"),
        ("已更换轴承", "replaced bearing"),
        ("baering and vavle", "bearing and valve"),
        ("LV7795 wiper", "wiper"),
        ("wornbelt", "worn belt"),
        ("senior is wearing black, low value", "senior is wearing black , low value"),
        ("defeito no rolamento", "fault at bearing"),
        ("no defect", "no defect"),
    ],
)
def test_substitute_normalizes_to_english(note, expected):
    assert GLOSSARY.substitute(note).text == expected


def test_substitute_preserves_text_in_an_unknown_language():
    normalized = GLOSSARY.substitute("mashine ya kusaga imeharibika")
    assert "kusaga imeharibika" in normalized.text
    assert normalized.coverage < 0.3


def test_site_glossary_overrides_terms_and_keywords(tmp_path):
    site_path = tmp_path / "site.yaml"
    site_path.write_text(
        "terms: {doctor blade: cv, bearing: spinny*}\ncues: {valve: 'louvre, probe'}"
    )
    files = load_glossaries([site_path])
    glossary, rules = Glossary(files), Rules(files)
    assert glossary.substitute("CV and spinnybit").text == "doctor blade and bearing"
    assert rules.apply("louvre damaged").group == "valve"
    assert rules.apply("probe damaged").group == "valve"


def test_site_glossary_with_an_unknown_key_reports_the_line(tmp_path):
    site_path = tmp_path / "site.yaml"
    site_path.write_text("format_version: 1\nterm: {bearing: spinny}")
    with pytest.raises(PlantwatchError, match=r"site.yaml:2: term: .*did you mean 'terms'"):
        load_glossaries([site_path])


@pytest.mark.parametrize(
    ("note", "group", "phase"),
    [
        ("no bearing fault found", "no_fault", "found"),
        ("bearing not ok", "bearing", "found"),
        ("replaced sensor on drive-end bearing", "sensor", "repaired"),
        ("accelerometer shows outer race damage", "bearing", "found"),
        ("bearing fine, cable chafed", "sensor", "found"),
        ("valve not replaced yet", "valve", "planned"),
        ("Ventil klemmt nicht", "no_fault", "found"),
        ("no signal", "sensor", "found"),
        ("bearing replaced, no noise now", "bearing", "repaired"),
        ("BPFO rising, will monitor", "bearing", "found"),
        ("thought the valve was stuck, but no stiction", "no_fault", "found"),
        ("new belts, bearings not touched", "other", "repaired"),
        ("fuga en la tubería antes de la válvula", "other", "found"),
        ("hose burst next to the valve", "other", "found"),
    ],
)
def test_rules_handle_negation_location_and_tense(note, group, phase):
    result = RULES.apply(GLOSSARY.substitute(note).text)
    assert (result.group, result.phase) == (group, phase)


WORDS = "sensor bearing on near shows no not ok fault , but replaced will 轴承 u/s pt1 #"


@given(st.text() | st.lists(st.sampled_from(WORDS.split())).map(" ".join))
def test_rules_return_a_result_for_any_text(text):
    normalized = GLOSSARY.substitute(text)
    assert 0 <= normalized.coverage <= 1
    assert RULES.apply(normalized.text).reason
