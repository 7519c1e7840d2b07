"""The note pipeline: substitution, embedding, clustering, and group and phase classification."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import softmax

from edge_agent.core.errors import PlantwatchError
from edge_agent.core.signals import Floats
from trainer.tll.classifier import SUFFICIENT_COVERAGE, NoteFeatures, combine_logits
from trainer.tll.clusters import (
    UNPINNED,
    Indices,
    apply_pins,
    build_cluster_name,
    build_cluster_vectors,
    run_k_means,
)
from trainer.tll.embedding import Encoder, SentenceModel, embed_texts
from trainer.tll.glossary import Glossary, NormalizedText
from trainer.tll.glossary_files import load_glossaries
from trainer.tll.kernel_ridge import KernelRidgeClassifier
from trainer.tll.lexical_classifier import LexicalClassifier
from trainer.tll.monitored_parts import find_other_faults, find_recording_kinds
from trainer.tll.overrides import Overrides, Pin
from trainer.tll.rules import RuleResult, Rules
from trainer.tll.taxonomy import ALL_KINDS, DEFAULT_MODEL, Group, NoteClassification, Phase

MAX_NOTES = 250_000
NO_OVERRIDES = Overrides()
NO_PIN = Pin(notes=())
# Small enough to change only low-confidence predictions: "no bearing fault" is clustered with
# bearing faults, but must stay no_fault.
CLUSTER_PRIOR_WEIGHT = 0.25
PIN_PRIOR_LOGIT = 3.0  # added to the pinned class for every note of a pinned cluster
EXAMPLES_PER_CLUSTER = 5
# In a cluster's name, relative to equipment and symptoms. A state or work term is "replace".
STATE_TERM_WEIGHT, OTHER_WORD_WEIGHT = 0.2, 0.6


@dataclass(frozen=True, slots=True)
class Cluster:
    """`group` is the most frequent one, and `examples` are the texts nearest to the centroid."""

    id: int
    name: str
    group: Group
    size: int
    examples: list[str]
    pinned: bool


@dataclass(frozen=True, slots=True)
class Analysis:
    """The clusters, and each note's classification and clustering vector, in input order."""

    classifications: list[NoteClassification]
    clusters: list[Cluster]
    vectors: Floats

    def get_cluster_texts(self, *cluster_ids: int) -> list[str]:
        if unknown_ids := set(cluster_ids) - {cluster.id for cluster in self.clusters}:
            raise PlantwatchError(f"there is no cluster {min(unknown_ids)} among these notes")
        return [note.text for note in self.classifications if note.cluster in cluster_ids]


class NoteAnalyzer:
    """Clusters and classifies notes. Construction loads the sentence model, so reuse instances."""

    def __init__(
        self,
        model: str | Encoder = DEFAULT_MODEL,
        glossaries: Sequence[Path] = (),
        languages: Sequence[str] = (),
    ) -> None:
        files = load_glossaries(glossaries, languages)
        self._glossary, self._rules = Glossary(files), Rules(files)
        self._encoder = SentenceModel(model) if isinstance(model, str) else model
        self._lexical = LexicalClassifier()
        self._kernel_ridge = KernelRidgeClassifier.load_or_fit(self._encoder)

    def analyze(
        self,
        texts: Sequence[str],
        overrides: Overrides = NO_OVERRIDES,
        cluster_count: int | None = None,
    ) -> Analysis:
        """Analyze `texts`. Texts that are equal after substitution are processed once."""
        if len(texts) > MAX_NOTES:
            raise PlantwatchError(f"{len(texts):,} notes are more than {MAX_NOTES:,}: split them")
        if not texts:
            return Analysis([], [], np.empty((0, 1)))
        normalized_by_text = {text: self._glossary.substitute(text) for text in sorted(set(texts))}
        unique_notes = {normalized.text: normalized for normalized in normalized_by_text.values()}
        features = self._extract_features(list(unique_notes.values()))
        terms = [result.terms for result in features.rule_results]
        vectors = build_cluster_vectors(features.embeddings, terms)

        pin_index_by_text = {
            self._glossary.substitute(text).text: index
            for index, pin in enumerate(overrides.pins)
            for text in pin.notes
        }
        pin_indices = np.array([pin_index_by_text.get(text, UNPINNED) for text in unique_notes])
        cluster_ids, cluster_pins = apply_pins(run_k_means(vectors, cluster_count), pin_indices)
        pins = {cluster_id: overrides.pins[index] for cluster_id, index in cluster_pins.items()}
        pinned_groups = {cluster_id: pin.group for cluster_id, pin in pins.items()}
        pinned_phases = {cluster_id: pin.phase for cluster_id, pin in pins.items()}

        group_logits, phase_logits = combine_logits(features, self._lexical, self._kernel_ridge)
        group_probabilities = _apply_prior(group_logits, cluster_ids, list(Group), pinned_groups)
        phase_probabilities = _apply_prior(phase_logits, cluster_ids, list(Phase), pinned_phases)
        row_by_text = {text: row for row, text in enumerate(unique_notes)}
        rows = [row_by_text[normalized_by_text[text].text] for text in texts]
        classifications = [
            _classify_note(
                text,
                normalized_by_text[text],
                features.rule_results[row],
                int(cluster_ids[row]),
                group_probabilities[row],
                phase_probabilities[row],
                NO_PIN if pin_indices[row] == UNPINNED else overrides.pins[pin_indices[row]],
            )
            for text, row in zip(texts, rows, strict=True)
        ]
        clusters = _summarize_clusters(classifications, rows, features, vectors, pins)
        return Analysis(classifications, clusters, vectors[rows])

    def _extract_features(self, normalized_texts: list[NormalizedText]) -> NoteFeatures:
        texts = [normalized.text for normalized in normalized_texts]
        rule_results = [self._rules.apply(text) for text in texts]
        has_low_coverage = [
            normalized.coverage < SUFFICIENT_COVERAGE for normalized in normalized_texts
        ]
        embeddings = embed_texts(self._encoder, texts, has_low_coverage)
        return NoteFeatures(normalized_texts, rule_results, embeddings)


def _apply_prior(
    logits: Floats,
    cluster_ids: Indices,
    classes: Sequence[str],
    pinned_classes: Mapping[int, str | None],
) -> Floats:
    """Return class probabilities after adding each note's cluster prior to `logits`.

    The prior is the cluster's entry in `pinned_classes` if set, or else the smoothed class
    distribution of the cluster's other notes.
    """
    probabilities = softmax(logits, axis=1)
    cluster_totals = np.zeros((cluster_ids.max() + 1, len(classes)))
    np.add.at(cluster_totals, cluster_ids, probabilities)
    counts = cluster_totals[cluster_ids] - probabilities + 1  # leave-one-out, add-one smoothing
    prior = CLUSTER_PRIOR_WEIGHT * np.log(counts / counts.sum(axis=1, keepdims=True) + 0.05)
    for cluster_id, pinned_class in pinned_classes.items():
        if pinned_class:
            prior[cluster_ids == cluster_id] = PIN_PRIOR_LOGIT * (np.array(classes) == pinned_class)
    return softmax(logits + prior, axis=1)


def _classify_note(
    text: str,
    normalized: NormalizedText,
    rule_result: RuleResult,
    cluster_id: int,
    group_probabilities: Floats,
    phase_probabilities: Floats,
    pin: Pin,
) -> NoteClassification:
    """Select the most probable group and phase, unless a site keyword or `pin` overrides them."""
    group = list(Group)[group_probabilities.argmax()]
    phase = list(Phase)[phase_probabilities.argmax()]
    confidence, reason = float(group_probabilities.max()), rule_result.reason
    if rule_result.is_site_keyword_match:
        group, confidence = rule_result.group, 1.0
    if group is Group.NO_FAULT:
        phase = Phase.FOUND
    if not normalized.text:
        group, phase, confidence, reason = Group.OTHER, Phase.FOUND, 1.0, "no words to read"
    elif (group, phase) != (rule_result.group, rule_result.phase):
        reason = f"by likeness to example notes, over the rules ({rule_result.reason})"
    if pin.group or pin.phase:
        group, phase, reason = pin.group or group, pin.phase or phase, "set by an override"
        confidence = 1.0 if pin.group else confidence
    is_set_by_user = pin.group or rule_result.is_site_keyword_match
    return NoteClassification(
        text,
        normalized.text,
        cluster_id,
        group,
        phase,
        confidence,
        reason,
        rule_result.mentions_stiction,
        ALL_KINDS if is_set_by_user else find_recording_kinds(group, rule_result),
        find_other_faults(group, rule_result),
    )


def _list_name_terms(result: RuleResult) -> dict[str, float]:
    """Return the terms that may name the note's cluster, with their weights."""
    other_words = (token for token, kind in result.tagged_tokens if not kind and len(token) > 3)
    return (
        dict.fromkeys(result.terms, STATE_TERM_WEIGHT)
        | dict.fromkeys(other_words, OTHER_WORD_WEIGHT)
        | dict.fromkeys(result.topic_terms, 1.0)
    )


def _summarize_clusters(
    classifications: list[NoteClassification],
    rows: list[int],
    features: NoteFeatures,
    vectors: Floats,
    pins: dict[int, Pin],
) -> list[Cluster]:
    """`rows` has the index of each classification in `features` and `vectors`."""
    members_by_cluster = defaultdict(list)
    for classification, row in zip(classifications, rows, strict=True):
        members_by_cluster[classification.cluster].append((classification, row))
    terms = [_list_name_terms(result) for result in features.rule_results]
    term_counts = Counter(term for note_terms in terms for term in note_terms)
    clusters = []
    for cluster_id, members in sorted(members_by_cluster.items()):
        pin = pins.get(cluster_id, NO_PIN)
        text_by_row = {row: classification.text for classification, row in members}
        member_rows = list(text_by_row)
        centroid = vectors[member_rows].mean(axis=0)
        nearest_indices = np.argsort(-vectors[member_rows] @ centroid)[:EXAMPLES_PER_CLUSTER]
        name = pin.name or build_cluster_name([terms[row] for row in member_rows], term_counts)
        group_counts = Counter(classification.group for classification, _ in members)
        group = pin.group or group_counts.most_common(1)[0][0]
        examples = [text_by_row[member_rows[index]] for index in nearest_indices]
        clusters.append(
            Cluster(cluster_id, name, group, len(members), examples, cluster_id in pins)
        )
    return clusters
