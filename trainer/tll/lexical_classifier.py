"""Classifies notes from their normalized tokens. train_classifier.py produces the weights."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer
from torch import Tensor, nn

from edge_agent.core.signals import Floats
from trainer.tll.examples import OUTPUT_CLASSES
from trainer.tll.glossary_files import DATA_DIRECTORY, KeywordType
from trainer.tll.rules import RuleResult

WEIGHTS_PATH = DATA_DIRECTORY / "lexical_classifier.npz"
UNKNOWN_TOKEN_ID = 0
KEYWORD_TYPE_IDS = {keyword_type: index for index, keyword_type in enumerate([None, *KeywordType])}
MAX_TOKENS = 80
EMBEDDING_SIZE = 48
HIDDEN_SIZE = 64
BATCH_SIZE = 256
LINEAR_MODEL_WEIGHT = 0.6  # the mean of the networks' logits has weight 1

EncodedNote = list[tuple[int, int]]  # (token id, keyword type id) for each token


class LstmClassifier(nn.Module):
    """A bidirectional LSTM with max pooling over the tokens."""

    def __init__(self, vocabulary_size: int) -> None:
        super().__init__()
        self.token_embedding = nn.Embedding(vocabulary_size, EMBEDDING_SIZE)
        self.keyword_embedding = nn.Embedding(len(KEYWORD_TYPE_IDS), EMBEDDING_SIZE)
        # At initialization, the keyword type dominates the sum of the two embeddings.
        nn.init.normal_(self.token_embedding.weight, std=0.1)
        nn.init.normal_(self.keyword_embedding.weight, std=0.5)
        self.lstm = nn.LSTM(EMBEDDING_SIZE, HIDDEN_SIZE, batch_first=True, bidirectional=True)
        self.head = nn.Linear(2 * HIDDEN_SIZE, len(OUTPUT_CLASSES))
        self.dropout = nn.Dropout(0.25)

    def forward(self, inputs: Tensor) -> Tensor:
        """Map encoded notes of shape [note, token, 2] to logits of shape [note, class]."""
        embeddings = self.token_embedding(inputs[..., 0]) + self.keyword_embedding(inputs[..., 1])
        hidden_states, _ = self.lstm(self.dropout(embeddings))
        return self.head(self.dropout(hidden_states.amax(dim=1)))


class LexicalClassifier:
    """An ensemble of LSTMs on the token sequence and a logistic regression on sparse features."""

    def __init__(self, weights_path: Path = WEIGHTS_PATH) -> None:
        with np.load(weights_path) as archive:
            arrays = dict(archive)
        self._token_ids = {
            token: token_id for token_id, token in enumerate(arrays["vocabulary"].tolist())
        }
        self._vectorizer = CountVectorizer(
            analyzer=extract_sparse_features,
            vocabulary=arrays["linear_features"].tolist(),
            binary=True,
            dtype=np.float32,
        )
        self._linear_weight = arrays["linear_weight"].astype(np.float32)
        self._linear_bias = arrays["linear_bias"].astype(np.float32)
        self._networks = [_load_network(arrays, index) for index in range(len(arrays["head.bias"]))]

    @torch.inference_mode()
    def predict_logits(self, rule_results: Sequence[RuleResult]) -> Floats:
        """Return one row per note, with one column per entry of OUTPUT_CLASSES."""
        sparse_features = self._vectorizer.transform(rule_results)
        linear_logits = sparse_features @ self._linear_weight + self._linear_bias
        network_logits = np.empty((len(rule_results), len(OUTPUT_CLASSES)), np.float32)
        notes = [encode_tokens(result, self._token_ids) for result in rule_results]
        for rows, inputs in iter_equal_length_batches(notes, BATCH_SIZE):
            outputs = [network(torch.from_numpy(inputs)) for network in self._networks]
            network_logits[rows] = torch.stack(outputs).mean(dim=0).numpy()
        return network_logits + LINEAR_MODEL_WEIGHT * linear_logits


def _load_network(arrays: Mapping[str, Floats], index: int) -> LstmClassifier:
    """Load network `index`. `arrays` stacks each parameter of all networks along axis 0."""
    with torch.random.fork_rng(devices=[]):  # initialization must not advance the global RNG
        network = LstmClassifier(len(arrays["vocabulary"]))
    network.load_state_dict(
        {name: torch.from_numpy(arrays[name][index]) for name in network.state_dict()}
    )
    return network.eval()


def extract_sparse_features(result: RuleResult) -> list[str]:
    """Return the rule features, and the unigrams and bigrams of the masked text."""
    tokens = result.masked_text.split()
    rule_features = [f"rule:{feature}" for feature in result.features]
    return [*rule_features, *tokens, *map(" ".join, pairwise(tokens))]


def encode_tokens(result: RuleResult, token_ids: Mapping[str, int]) -> EncodedNote:
    """Encode up to MAX_TOKENS tokens. An empty note is encoded as one unknown token.

    An out-of-vocabulary token retains its keyword type, so site keywords need no retraining.
    """
    encoded = [
        (token_ids.get(token, UNKNOWN_TOKEN_ID), KEYWORD_TYPE_IDS[keyword_type])
        for token, keyword_type in result.tagged_tokens[:MAX_TOKENS]
    ]
    return encoded or [(UNKNOWN_TOKEN_ID, KEYWORD_TYPE_IDS[None])]


def iter_equal_length_batches(
    notes: Sequence[EncodedNote], batch_size: int
) -> Iterator[tuple[list[int], NDArray[np.intp]]]:
    """Yield (indices in `notes`, inputs of shape [note, token, 2]), so no padding is needed."""
    rows_by_length = defaultdict(list)
    for row, note in enumerate(notes):
        rows_by_length[len(note)].append(row)
    for rows in rows_by_length.values():
        for start in range(0, len(rows), batch_size):
            batch_rows = rows[start : start + batch_size]
            yield batch_rows, np.array([notes[row] for row in batch_rows])
