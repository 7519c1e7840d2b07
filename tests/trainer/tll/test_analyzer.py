from pathlib import Path

import numpy as np
import pytest

from edge_agent.core.errors import PlantwatchError
from tests.support.notes import encode_bag_of_words, get_stub_analyzer
from trainer.tll.analyzer import MAX_NOTES, NoteAnalyzer
from trainer.tll.embedding import SentenceModel, embed_texts, embed_with_disk_cache
from trainer.tll.glossary import Glossary
from trainer.tll.glossary_files import load_glossaries
from trainer.tll.labels import DAY_S, Note, Recording, label_other_faults
from trainer.tll.monitored_parts import find_recording_kinds
from trainer.tll.overrides import Overrides
from trainer.tll.rules import Rules
from trainer.tll.taxonomy import DEFAULT_MODEL, Group

MACHINES = ["pump", "fan", "motor", "mixer", "dryer", "blower"]
DOORS = [f"{machine} house door latch broken" for machine in MACHINES]
BEARINGS = [f"{machine} bearing outer race noise" for machine in MACHINES]
CABLES = [f"replaced sensor cable on {machine}" for machine in MACHINES]


@pytest.fixture(scope="module")
def analyzer():
    return get_stub_analyzer()


def test_analyze_preserves_blank_and_duplicate_notes_in_order(analyzer):
    texts = ["brg noisy", "", "cable replaced", "brg noisy", "12345"]
    notes = analyzer.analyze(texts).classifications
    assert [note.text for note in notes] == texts
    assert [note.group for note in notes] == ["bearing", "other", "sensor", "bearing", "other"]
    assert notes[0] == notes[3]


@pytest.mark.parametrize("texts", [[], [""], ["valve sticks"], ["a", "a"], ["x y", "y x"]])
def test_analyze_handles_very_few_notes(analyzer, texts):
    analysis = analyzer.analyze(texts, cluster_count=5)
    assert (
        len(analysis.classifications)
        == sum(cluster.size for cluster in analysis.clusters)
        == len(texts)
    )


def test_analyze_rejects_too_many_notes(analyzer):
    with pytest.raises(PlantwatchError, match="split them"):
        analyzer.analyze([""] * (MAX_NOTES + 1))


def test_clusters_are_named_by_their_distinctive_terms(analyzer):
    clusters = analyzer.analyze(DOORS + BEARINGS + CABLES, cluster_count=3).clusters
    assert {(cluster.name, cluster.group) for cluster in clusters} == {
        ("door, house, latch", "other"),
        ("bearing, outer race", "bearing"),
        ("sensor, cable", "sensor"),
    }


def test_a_confident_prediction_overrides_the_cluster_prior(analyzer):
    *_, note = analyzer.analyze(
        [*BEARINGS, "no bearing fault found"], cluster_count=1
    ).classifications
    assert note.group == "no_fault"


def test_override_survives_new_notes_and_other_clusters(analyzer, tmp_path):
    first = analyzer.analyze(DOORS + BEARINGS + CABLES, cluster_count=3)
    doors = first.get_cluster_texts(first.classifications[0].cluster)
    Overrides().pin(doors, name="Hatches").pin(doors, group="valve").save(tmp_path / "pins.yaml")

    filter_texts = [f"changed oil filter on {machine}" for machine in MACHINES]
    texts = ["crusher house door latch broken", *DOORS, *CABLES, *filter_texts, *BEARINGS]
    second = analyzer.analyze(texts, Overrides.load(tmp_path / "pins.yaml"), cluster_count=4)
    (pinned,) = (cluster for cluster in second.clusters if cluster.pinned)
    assert (pinned.name, pinned.group) == ("Hatches", "valve")
    assert second.get_cluster_texts(pinned.id) == texts[:7]
    assert {note.group for note in second.classifications[1:7]} == {"valve"}


def test_merge_preserves_other_clusters_and_note_groups(analyzer):
    texts = DOORS + BEARINGS + CABLES
    before = analyzer.analyze(texts, cluster_count=3).classifications
    after = analyzer.analyze(
        texts, Overrides().pin(BEARINGS + CABLES), cluster_count=3
    ).classifications
    assert after[6].cluster == after[12].cluster != after[0].cluster == before[0].cluster
    assert [note.group for note in after] == [note.group for note in before]


def test_pinning_one_note_does_not_move_its_neighbours(analyzer):
    overrides = Overrides().pin(BEARINGS[:1], group="sensor", phase="planned")
    first, *rest = analyzer.analyze(BEARINGS, overrides, cluster_count=1).classifications
    assert (first.group, first.phase) == ("sensor", "planned")
    assert {(note.group, note.phase) for note in rest} == {("bearing", "found")}
    assert overrides.unpin(BEARINGS) == Overrides()


def test_the_sample_glossary_changes_classifications(analyzer, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    sample = Path(__file__).parents[3] / "configs" / "glossary.yaml"
    texts = ["spinner noisy", "KV-204 replaced", "louvre damaged", "spinney fence painted"]
    notes = NoteAnalyzer(encode_bag_of_words, [sample]).analyze(texts).classifications
    assert [note.group for note in notes] == ["bearing", "valve", "valve", "other"]
    assert {note.group for note in analyzer.analyze(texts).classifications} == {"other"}


def test_embed_texts_approximates_beyond_max_exact_count():
    rng = np.random.default_rng(0)
    words = [f"w{number}" for number in range(30)]
    texts = list({" ".join(rng.choice(words, 4, replace=False)) for _ in range(600)})
    encoded_texts = []
    has_low_coverage = np.arange(len(texts)) < 20
    vectors = embed_texts(
        lambda batch: encoded_texts.extend(batch) or encode_bag_of_words(batch),
        texts,
        has_low_coverage,
        300,
    )
    assert len(encoded_texts) == 300
    assert set(texts[:20]) <= set(encoded_texts)
    assert np.mean(np.sum(vectors * encode_bag_of_words(texts), axis=1)) > 0.9


def test_cache_is_per_model_and_recovers_from_corruption(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    expected = embed_with_disk_cache(encode_bag_of_words, DOORS)
    (file,) = (tmp_path / "plantwatch").iterdir()
    file.write_bytes(b"")
    np.testing.assert_array_equal(embed_with_disk_cache(encode_bag_of_words, DOORS), expected)
    np.testing.assert_array_equal(
        embed_with_disk_cache(lambda texts: -encode_bag_of_words(texts), DOORS), -expected
    )


def test_default_model_classifies_a_language_without_a_glossary(monkeypatch):
    # Disable fitting, so that the test fails unless the shipped weights are loaded.
    monkeypatch.setattr("trainer.tll.kernel_ridge.KernelRidgeClassifier.fit", None)
    macedonian = ["вентилот заглавува", "вентилот ќе се замени утре", "вентилот е заменет"]
    latvian = ["sensors nedarbojas", "sensors tiks nomainīts rīt", "sensors tika nomainīts"]
    notes = NoteAnalyzer().analyze(macedonian + latvian).classifications
    assert [note.group for note in notes] == ["valve"] * 3 + ["sensor"] * 3
    assert [note.phase for note in notes] == ["found", "planned", "repaired"] * 2


def test_a_failed_model_download_suggests_the_model_option(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(PlantwatchError, match="give it as --model"):
        SentenceModel(DEFAULT_MODEL)


@pytest.mark.parametrize(
    ("group", "text", "expected_kinds"),
    [
        ("sensor", "Loose cable, sensor replaced", {"loop", "vibration"}),
        ("sensor", "DE accelerometer cable chafed", {"vibration"}),
        ("sensor", "Flow transmitter drifting", {"loop"}),
        ("sensor", "Bearing temperature sensor replaced", {"loop"}),
        ("sensor", "Fuel gauge not working", set()),
        ("sensor", "Throttle sensor replaced", set()),
        ("bearing", "Fan bearing noisy", {"vibration"}),
        ("bearing", "Replace hinge pin and bearing", set()),
        ("no_fault", "Checked, no fault found", {"loop", "vibration"}),
        ("no_fault", "Valve stroked, works fine", {"loop"}),
        ("no_fault", "Horn checked, ok", set()),
        ("no_fault", "Not running too well", set()),
    ],
)
def test_a_note_concerns_only_the_recordings_of_its_part(group, text, expected_kinds):
    files = load_glossaries(languages=["en"])
    rule_result = Rules(files).apply(Glossary(files).substitute(text).text)
    assert find_recording_kinds(Group(group), rule_result) == expected_kinds


@pytest.mark.parametrize(
    ("text", "kind", "expected_fault"),
    [
        ("Controller retuned", "loop", "performance"),
        ("Fan rotor balanced", "vibration", "vibration"),
        ("Coupling realigned", "vibration", "vibration"),
        ("Coupling realigned", "loop", None),
        ("Alignment checked, ok", "vibration", None),
    ],
)
def test_a_repair_labels_a_fault_without_a_model(analyzer, text, kind, expected_fault):
    classifications = analyzer.analyze([text]).classifications
    recordings = [Recording("a", day * DAY_S, kind) for day in (-1, 2)]
    before, after = label_other_faults([Note("1", "a", 0.0)], classifications, recordings)
    assert (before and before.label, after) == (expected_fault, None)
