from hypothesis import given
from hypothesis import strategies as st

from trainer.datasets.training_set import Example, list_classes
from trainer.validation import build_grouped_folds, cross_validate


def make_examples(pairs):
    return [Example("", None, label, group) for label, group in pairs]


@given(st.lists(st.tuples(st.sampled_from(["normal", "a", "b", None]), st.sampled_from("pqrstuv"))))
def test_folds_are_disjoint_and_never_hold_out_a_whole_class(pairs):
    examples = make_examples(pairs)
    folds = build_grouped_folds(examples)
    assert sum(map(len, folds)) == len(set().union(*folds))
    for fold in folds:
        assert list_classes(
            example for example in examples if example.group not in fold
        ) == list_classes(examples)


def test_every_group_is_held_out_except_the_only_group_of_a_class():
    folds = build_grouped_folds(make_examples(zip("nbbccccc", "12345678", strict=True)))
    assert set().union(*folds) == set("2345678")


def test_one_group_per_class_returns_reason_instead_of_score():
    scores = cross_validate(make_examples([("normal", "p"), ("normal", "p"), ("a", "q")]), None)
    assert list(scores) == ["reason"]
