"""Compares each of the paper's equations with a pure-Python reference implementation."""

import copy
import math

import numpy as np
import pytest
import torch

from edge_agent.assets.machine.features.channels import append_fft, normalize_waveform
from trainer.dclsg import Network, Settings, Views
from trainer.dclsg.clustering import MomentumClustering
from trainer.dclsg.losses import (
    build_positive_mask,
    compute_cosine_similarity,
    compute_debiased_loss,
    compute_gaussian_distance,
)
from trainer.dclsg.views import add_jitter, shuffle_segments
from trainer.dclsg.weight_exchange import exchange_weights


def compute_reference_cosine(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True)) / math.hypot(*a) / math.hypot(*b)


def compute_reference_distance(a, b, sigma):
    residual = (math.hypot(*b) - math.hypot(*a)) / math.hypot(*a)
    return math.exp(-(residual**2) / (2 * sigma**2))


def compute_reference_loss(rows, groups, similarity):
    total = 0
    for i, anchor in enumerate(rows):
        positives = [row for j, row in enumerate(rows) if j != i and groups[j] == groups[i]]
        negatives = [row for j, row in enumerate(rows) if groups[j] != groups[i]]
        denominator = sum(math.exp(similarity(anchor, row)) for row in negatives)
        terms = [math.log(math.exp(similarity(anchor, row)) / denominator) for row in positives]
        total -= sum(terms) / len(terms)
    return total / len(rows)


def make_features(row_count, width=5):
    return torch.from_numpy(np.random.default_rng(row_count).normal(size=(row_count, width)))


def test_equations_1_to_3_join_the_views_in_order():
    views = Views(weak=lambda x, _: x + 10, strong=lambda x, _: x + 20, channels=lambda x: -x)
    windows = np.arange(3.0).reshape(3, 1, 1)
    assert (-views.build_annotated_batch(windows, None)).ravel().tolist() == [
        0,
        1,
        2,
        10,
        11,
        12,
        20,
        21,
        22,
    ]
    assert (-views.build_unannotated_batch(windows, None)).ravel().tolist() == [
        10,
        11,
        12,
        20,
        21,
        22,
    ]
    assert (-views.build_mixed_batch(windows, None)).ravel().tolist() == [0, 11, 22]


def test_jitter_is_five_percent_of_channel_deviation():
    rng = np.random.default_rng(0)
    windows = rng.normal(size=(1, 2, 5000)) * [[1], [100]]
    assert (add_jitter(windows, rng) - windows).std(axis=2)[0] == pytest.approx([0.05, 5], rel=0.06)


def test_permutation_moves_whole_segments_of_all_channels_together():
    ramps = np.tile(np.arange(200), (50, 2, 1))
    shuffled = shuffle_segments(ramps, np.random.default_rng(0))
    assert (np.sort(shuffled) == ramps).all()
    assert (shuffled[:, 0] == shuffled[:, 1]).all()
    discontinuities = (np.diff(shuffled[:, 0]) != 1).sum(axis=1)
    assert discontinuities.max() <= 4
    assert discontinuities.mean() > 2


def test_equations_4_and_5_append_the_real_and_imaginary_parts():
    windows = normalize_waveform(np.random.default_rng(0).normal(size=(3, 2, 16)))
    angles = 2 * np.pi * np.outer(range(16), range(16)) / 16
    expected = [windows, windows @ np.cos(angles) / 4, -windows @ np.sin(angles) / 4]
    assert append_fft(windows) == pytest.approx(np.concatenate(expected, axis=1))


def test_equations_7_and_8_cosine_is_set_by_the_distance_on_the_unit_sphere():
    rows = make_features(4)
    unit = [[x / math.hypot(*row) for x in row] for row in rows.tolist()]
    by_angle = [[compute_reference_cosine(a, b) for b in rows.tolist()] for a in rows.tolist()]
    by_distance = [[1 - math.dist(a, b) ** 2 / 2 for b in unit] for a in unit]
    assert compute_cosine_similarity(rows).numpy() == pytest.approx(np.array(by_angle))
    assert compute_cosine_similarity(rows).numpy() == pytest.approx(np.array(by_distance))


def test_equations_9_and_10_converge_then_apply_momentum_once():
    clustering = MomentumClustering(3, momentum=0.8)
    clustering.centroids = torch.tensor([[0.0], [3.0], [100.0]])
    # 2 is first assigned to cluster 1, and reassigned after that centroid moves towards 10 and 11.
    labels = clustering.assign(torch.tensor([[0.0], [1.0], [2.0], [10.0], [11.0]]))
    assert labels.tolist() == [0, 0, 0, 1, 1]
    # The empty cluster is unchanged.
    expected = [0.8 * 0 + 0.2 * 1, 0.8 * 3 + 0.2 * 10.5, 100]
    assert clustering.centroids.ravel().tolist() == pytest.approx(expected)


def test_seeding_moves_only_the_centroids_of_labelled_classes():
    clustering = MomentumClustering(3, momentum=0.8)
    clustering.centroids = torch.tensor([[0.0], [3.0], [100.0]])
    clustering.seed_centroids(torch.tensor([[1.0], [3.0], [8.0]]), torch.tensor([2, 2, 0]))
    assert clustering.centroids.ravel().tolist() == [8, 3, 2]


def test_clustering_starts_with_fewer_features_than_clusters():
    assert len(set(MomentumClustering(10, 0.8).assign(make_features(4)).tolist())) == 4


@pytest.mark.parametrize("sigma", [0.5, 1, 2])
def test_equations_11_and_12(sigma):
    rows = make_features(4).tolist()
    expected = np.array([[compute_reference_distance(a, b, sigma) for b in rows] for a in rows])
    assert compute_gaussian_distance(make_features(4), sigma).numpy() == pytest.approx(expected)
    assert expected != pytest.approx(expected.T)


def test_symmetric_distance_uses_the_logarithm_of_the_ratio():
    rows = torch.tensor([[3.0, 4], [0, 10]])
    distance = compute_gaussian_distance(rows, 1, symmetric=True)
    assert [distance[0, 1], distance[1, 0]] == pytest.approx(
        [math.exp(-(math.log(2) ** 2) / 2)] * 2
    )


@pytest.mark.parametrize("sigma", [0.5, 2])
def test_equation_13_slopes_near_the_optimum(sigma):
    step = torch.tensor(1e-3, dtype=torch.float64, requires_grad=True)
    anchor = torch.tensor([1.0, 0], dtype=torch.float64)
    radial_similarity = compute_gaussian_distance(
        torch.stack([anchor, anchor * (1 + step)]), sigma
    )[0, 1]
    angular_similarity = compute_cosine_similarity(
        torch.stack([anchor, torch.stack([step.cos(), step.sin()])])
    )[0, 1]
    (radial,), (angular,) = (
        torch.autograd.grad(similarity, step)
        for similarity in (radial_similarity, angular_similarity)
    )
    assert (radial / angular).item() == pytest.approx(1 / sigma**2, rel=1e-4)


@pytest.mark.parametrize("clusters", [[0, 1], [0, 1, 0], [2, 0, 1, 1, 2, 2, 0]])
@pytest.mark.parametrize(("gamma", "tau", "sigma"), [(0.2, 0.2, 1), (0.7, 1.5, 0.4)])
def test_equations_14_to_16(clusters, gamma, tau, sigma):
    groups, rows = clusters * 2, make_features(2 * len(clusters))
    positive_mask = build_positive_mask(len(clusters), torch.tensor(groups))
    settings = Settings(gamma=gamma, temperature=tau, sigma=sigma)

    def compute_expected_loss(similarity):
        return compute_reference_loss(rows.tolist(), groups, similarity)

    l1 = compute_expected_loss(
        lambda a, b: (
            (
                gamma * compute_reference_cosine(a, b)
                + (1 - gamma) * compute_reference_distance(a, b, sigma)
            )
            / tau
        )
    )
    l2 = gamma * compute_expected_loss(compute_reference_cosine) + (
        1 - gamma
    ) * compute_expected_loss(lambda a, b: compute_reference_distance(a, b, sigma))
    assert compute_debiased_loss(
        rows, positive_mask, settings.copy_with(loss="l1")
    ).item() == pytest.approx(l1)
    assert compute_debiased_loss(
        rows, positive_mask, settings.copy_with(loss="l2")
    ).item() == pytest.approx(l2)


def test_angular_temperature_divides_only_the_cosine_of_equation_16():
    rows, groups = make_features(6).tolist(), [0, 1, 2] * 2
    angular_loss = compute_reference_loss(
        rows, groups, lambda a, b: compute_reference_cosine(a, b) / 0.25
    )
    radial_loss = compute_reference_loss(
        rows, groups, lambda a, b: compute_reference_distance(a, b, 1)
    )
    loss = compute_debiased_loss(
        make_features(6), build_positive_mask(3, None), Settings(angular_temperature=0.25)
    )
    assert loss.item() == pytest.approx(0.2 * angular_loss + 0.8 * radial_loss)


def test_without_pseudo_labels_and_distance_only_views_of_one_window_are_positive():
    settings = Settings(loss="l1", gaussian_distance=False, temperature=0.5)
    expected = compute_reference_loss(
        make_features(6).tolist(), [0, 1, 2] * 2, lambda a, b: compute_reference_cosine(a, b) / 0.5
    )
    loss = compute_debiased_loss(make_features(6), build_positive_mask(3, None), settings)
    assert loss.item() == pytest.approx(expected)


@pytest.mark.parametrize("clusters", [[0, 0, 0, 0], [0, 1, 0, 1]])
def test_loss_has_finite_gradients_without_negatives_or_with_a_zero_feature(clusters):
    rows = make_features(4)
    rows[0] = 0
    rows.requires_grad_()
    compute_debiased_loss(
        rows, build_positive_mask(2, torch.tensor(clusters)), Settings()
    ).backward()
    assert rows.grad.isfinite().all()


def test_equations_17_and_18_both_read_the_old_weights():
    generator, extractor = (Network((2, 64), 3, Settings()).encoder for _ in range(2))
    generator(torch.randn(4, 2, 1, 64))  # updates its normalisation statistics
    old_generator_state, old_extractor_state = (
        copy.deepcopy(encoder.state_dict()) for encoder in (generator, extractor)
    )
    exchange_weights(generator, extractor, alpha=0.2, beta=0.4)
    for name, generator_weights in old_generator_state.items():
        extractor_weights = old_extractor_state[name]
        if not name.endswith("num_batches_tracked"):
            generator_weights, extractor_weights = (
                0.2 * generator_weights + 0.8 * extractor_weights,
                0.4 * extractor_weights + 0.6 * generator_weights,
            )
        torch.testing.assert_close(generator.state_dict()[name], generator_weights)
        torch.testing.assert_close(extractor.state_dict()[name], extractor_weights)
