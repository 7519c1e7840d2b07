"""Trains the shipped note classifiers. Run it after changing the examples, glossaries or rules.

python -m trainer.tll.train_classifier
"""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from torch import nn

from edge_agent.core.signals import Floats
from trainer.tll.embedding import SentenceModel
from trainer.tll.examples import Example, encode_targets, load_normalized_examples
from trainer.tll.glossary_files import load_glossaries
from trainer.tll.kernel_ridge import KernelRidgeClassifier
from trainer.tll.lexical_classifier import (
    UNKNOWN_TOKEN_ID,
    WEIGHTS_PATH,
    EncodedNote,
    LstmClassifier,
    encode_tokens,
    extract_sparse_features,
    iter_equal_length_batches,
)
from trainer.tll.rules import Rules
from trainer.tll.subjects import GROUP_BY_KEYWORD_TYPE
from trainer.tll.taxonomy import DEFAULT_MODEL, Group, Phase

NETWORK_COUNT = 3
EPOCH_COUNT = 4
REPEATS_PER_EPOCH = 4  # of each example; an epoch has the same number of synthetic examples
BATCH_SIZE = 64
TOKEN_DROPOUT = 0.15
SYNTHETIC_SAMPLE_WEIGHT = 0.15  # in the logistic regression
MAX_FRAGMENT_TOKENS = 8  # in an example that is concatenated to another
SUSPICION_TEMPLATES = (
    "reported {}",
    "{} reported",
    "thought {}",
    "suspected {}",
    "called out for {}",
)
HEAD_SLICES = (slice(len(Group)), slice(len(Group), None))  # the group and the phase columns


def generate_synthetic_examples(
    examples: Sequence[Example], rules: Rules, count: int, seed: int
) -> list[Example]:
    """Generate `count` longer examples by concatenating pairs in label-preserving ways."""
    rng = random.Random(seed)
    # Short texts of phase FOUND by group, and no_fault texts by the group of their one component.
    found_texts, cleared_texts = defaultdict(list), defaultdict(list)
    for text, group, phase in examples:
        if len(text.split()) <= MAX_FRAGMENT_TOKENS and phase is Phase.FOUND:
            found_texts[group].append(text)
            mentioned_groups = {
                GROUP_BY_KEYWORD_TYPE[keyword_type]
                for _, keyword_type in rules.apply(text).tagged_tokens
                if keyword_type in GROUP_BY_KEYWORD_TYPE
            }
            if group is Group.NO_FAULT and len(mentioned_groups) == 1:
                cleared_texts[mentioned_groups.pop()].append(text)
    synthetic_examples = []
    for example in rng.choices(examples, k=count):
        text, group, _ = example
        add_no_fault_text = rng.random() < 0.55
        if group is Group.NO_FAULT and add_no_fault_text:  # two no_fault texts
            fragments = rng.sample([text, rng.choice(found_texts[group])], 2)
        elif group is Group.NO_FAULT:  # a suspected fault, then a text that clears it
            cleared_group = rng.choice(list(cleared_texts))
            template = rng.choice(SUSPICION_TEMPLATES)
            suspicion = template.format(rng.choice(found_texts[cleared_group]))
            fragments = [suspicion, rng.choice(cleared_texts[cleared_group])]
        elif add_no_fault_text:  # a fault, and a text that clears another component
            cleared_group = rng.choice([other for other in cleared_texts if other is not group])
            fragments = rng.sample([text, rng.choice(cleared_texts[cleared_group])], 2)
        else:  # a symptom of the same group, then the example
            fragments = [rng.choice(found_texts[group]), text]
        synthetic_examples.append(example._replace(text=" , ".join(fragments)))
    return synthetic_examples


def train_network(
    notes: Sequence[EncodedNote], targets: Floats, vocabulary_size: int, seed: int
) -> LstmClassifier:
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    batches = []
    for _ in range(EPOCH_COUNT):
        order = rng.permutation(len(notes))
        epoch_batches = list(iter_equal_length_batches([notes[row] for row in order], BATCH_SIZE))
        for batch_index in rng.permutation(len(epoch_batches)):
            shuffled_rows, inputs = epoch_batches[batch_index]
            batches.append((order[shuffled_rows], inputs))
    network = LstmClassifier(vocabulary_size)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    scheduler = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, len(batches), pct_start=0.1)
    criterion = nn.CrossEntropyLoss(label_smoothing=0.05, reduction="sum")
    for rows, inputs in batches:
        inputs[..., 0][rng.random(inputs.shape[:2]) < TOKEN_DROPOUT] = UNKNOWN_TOKEN_ID
        logits, batch_targets = network(torch.from_numpy(inputs)), torch.from_numpy(targets[rows])
        group_loss, phase_loss = (
            criterion(logits[:, head], batch_targets[:, head]) for head in HEAD_SLICES
        )
        optimiser.zero_grad()
        ((group_loss + phase_loss) / BATCH_SIZE).backward()
        optimiser.step()
        scheduler.step()
    return network.eval()


def fit_logistic_regression(examples: Sequence[Example], rules: Rules) -> dict[str, Any]:
    """Fit one model per head, and return the arrays to store in the weights file."""
    synthetic_examples = generate_synthetic_examples(examples, rules, 2 * len(examples), seed=0)
    all_examples = [*examples, *synthetic_examples]
    rule_results = [rules.apply(example.text) for example in all_examples]
    vectorizer = CountVectorizer(analyzer=extract_sparse_features, binary=True, min_df=2)
    inputs = vectorizer.fit(rule_results[: len(examples)]).transform(rule_results)
    targets = encode_targets(all_examples)
    sample_weights = np.repeat(
        [1, SYNTHETIC_SAMPLE_WEIGHT], [len(examples), len(synthetic_examples)]
    )
    models = [
        LogisticRegression(max_iter=300).fit(inputs, targets[:, head].argmax(1), sample_weights)
        for head in HEAD_SLICES
    ]
    return {
        "linear_features": vectorizer.get_feature_names_out().astype(str),
        "linear_weight": np.vstack([model.coef_ for model in models]).T.astype(np.float16),
        "linear_bias": np.concatenate([model.intercept_ for model in models]),
    }


def train_lexical_classifier(
    examples: Sequence[Example], output_path: Path, network_count: int = NETWORK_COUNT
) -> None:
    """Train on normalized `examples`, and write a weights file for LexicalClassifier."""
    rules = Rules(load_glossaries())
    counts = Counter(token for example in examples for token in set(example.text.split()))
    vocabulary = ["", *sorted(token for token, count in counts.items() if count > 1)]
    token_ids = {token: token_id for token_id, token in enumerate(vocabulary)}

    def encode_examples(batch: Sequence[Example]) -> list[EncodedNote]:
        return [encode_tokens(rules.apply(example.text), token_ids) for example in batch]

    repeated_notes = encode_examples(examples) * REPEATS_PER_EPOCH
    state_dicts = []
    for seed in range(network_count):
        synthetic_examples = generate_synthetic_examples(examples, rules, len(repeated_notes), seed)
        notes = repeated_notes + encode_examples(synthetic_examples)
        targets = encode_targets([*examples] * REPEATS_PER_EPOCH + synthetic_examples)
        state_dicts.append(train_network(notes, targets, len(vocabulary), seed).state_dict())
    arrays = fit_logistic_regression(examples, rules)
    for name in state_dicts[0]:
        arrays[name] = np.array([state_dict[name].half().numpy() for state_dict in state_dicts])
    np.savez_compressed(output_path, vocabulary=vocabulary, **arrays)


if __name__ == "__main__":
    train_lexical_classifier(load_normalized_examples(), WEIGHTS_PATH)
    encoder = SentenceModel(DEFAULT_MODEL)
    KernelRidgeClassifier.fit(encoder).save_weights(encoder)
