import pytest

from trainer.datasets.training_set import Example
from trainer.evaluate import unlabelled_sites


def list_groups(examples):
    return {example.group for example in examples}


@pytest.mark.parametrize("seed", range(3))
def test_split_labels_one_group_per_class_and_shares_no_group(seed):
    examples = [
        Example(f"{label}{group} load {load}", None, label, f"{label}{group}")
        for label in ("normal", "outer")
        for group in range(5)
        for load in range(2)
    ]
    site = unlabelled_sites.split_site(examples, seed)
    groups = [list_groups(part) for part in (site.labelled, site.unlabelled, site.unseen)]
    assert [len(part) for part in groups] == [2, 4, 4]
    assert set.union(*groups) == list_groups(examples)
    assert {example.label for example in site.labelled} == {"normal", "outer"}
    assert {example.label for example in site.unlabelled} == {None}


def test_simulated_site_has_two_labelled_machines(monkeypatch):
    monkeypatch.setattr(unlabelled_sites, "UNLABELLED_ASSET_COUNT", 2)
    monkeypatch.setattr(unlabelled_sites, "UNSEEN_ASSET_COUNT", 3)
    site = unlabelled_sites.simulate_machine_site(0)
    assert len(list_groups(site.labelled)) == 2
    assert len(list_groups(site.labelled + site.unlabelled + site.unseen)) == 7
    assert [example.label for example in site.unlabelled] == [None, None]
