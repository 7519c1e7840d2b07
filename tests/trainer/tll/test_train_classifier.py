import numpy as np
import torch

from trainer.tll import lexical_classifier, train_classifier
from trainer.tll.examples import (
    OUTPUT_CLASSES,
    Example,
    encode_targets,
    load_examples,
    load_normalized_examples,
)
from trainer.tll.glossary_files import load_glossaries
from trainer.tll.lexical_classifier import LexicalClassifier, LstmClassifier, encode_tokens
from trainer.tll.rules import Rules
from trainer.tll.taxonomy import Group, Phase

RULES = Rules(load_glossaries())


def test_lexical_classifier_reproduces_the_saved_network(tmp_path, monkeypatch):
    monkeypatch.setattr(train_classifier, "EPOCH_COUNT", 1)
    monkeypatch.setattr(lexical_classifier, "LINEAR_MODEL_WEIGHT", 0)
    path = tmp_path / "weights.npz"
    examples = load_normalized_examples()[::12]
    train_classifier.train_lexical_classifier(examples, path, network_count=1)
    with np.load(path) as arrays:
        token_ids = {token: token_id for token_id, token in enumerate(arrays["vocabulary"])}
        network = LstmClassifier(len(token_ids)).eval()
        network.load_state_dict({key: torch.tensor(arrays[key][0]) for key in network.state_dict()})
    results = [RULES.apply(text) for text in ("", "bearing ok , sensor broken", "zzz replaced")]
    with torch.no_grad():
        inputs = [torch.tensor([encode_tokens(result, token_ids)]) for result in results]
        expected = np.array([network(batch)[0] for batch in inputs])
    np.testing.assert_allclose(LexicalClassifier(path).predict_logits(results), expected, atol=1e-4)


def test_loading_the_lexical_classifier_preserves_the_torch_rng_state():
    expected = torch.get_rng_state()
    LexicalClassifier()
    assert torch.equal(torch.get_rng_state(), expected)


def test_synthetic_examples_never_clear_their_own_subject():
    groups = (Group.BEARING, Group.VALVE)
    healthy = [Example(f"{group} ok", Group.NO_FAULT, Phase.FOUND) for group in groups]
    faulty = [Example(f"{group} broken", group, Phase.FOUND) for group in groups]
    examples = train_classifier.generate_synthetic_examples(healthy + faulty, RULES, 200, seed=0)
    assert Example("valve ok , bearing broken", Group.BEARING, Phase.FOUND) in examples
    assert not any(f"{example.group} ok" in example.text for example in examples)


def test_shipped_weights_fit_the_examples():
    """If this fails after a glossary or rule change, run python -m trainer.tll.train_classifier."""
    examples = load_normalized_examples()
    logits = LexicalClassifier().predict_logits([RULES.apply(example.text) for example in examples])
    assert logits.shape[1] == len(OUTPUT_CLASSES)
    targets = encode_targets(examples)
    for head in train_classifier.HEAD_SLICES:
        assert np.mean(logits[:, head].argmax(1) == targets[:, head].argmax(1)) > 0.97


def test_example_texts_are_unique():
    texts = [example.text for example in load_examples()]
    assert len(set(texts)) == len(texts)
