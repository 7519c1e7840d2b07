"""Maps signatures into the vector space of the notes' words, by kernel ridge regression."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import scipy
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.metrics.pairwise import rbf_kernel

from edge_agent.core.signals import Floats
from trainer.tll.glossary import Glossary
from trainer.tll.glossary_files import load_glossaries

KERNEL_LENGTH = 0.4  # a distance between signatures
RIDGE_PENALTY = 1.0
STEM_LENGTH = 5  # characters, so that "sticks", "sticky" and "sticking" are one term
MIN_TEXT_SCORE = 0.1
BATCH_ROWS = 1000
_WORD = re.compile(r"\w{2,}")


class TermExtractor:
    """Translates a text with the glossaries, and returns its word stems."""

    def __init__(self, site_glossaries: Sequence[Path] = ()) -> None:
        self._glossary = Glossary(load_glossaries(site_glossaries))

    def __call__(self, text: str) -> list[str]:
        words = _WORD.findall(self._glossary.substitute(text).text)
        return [word[:STEM_LENGTH] for word in words if word not in ENGLISH_STOP_WORDS]


class TextSpace:
    """The TF-IDF vectors of `texts`. A word that none of them contains matches nothing."""

    def __init__(self, extract_terms: TermExtractor, texts: Sequence[str]) -> None:
        self._vectorizer = TfidfVectorizer(analyzer=lambda terms: terms, binary=True)
        self._extract_terms = extract_terms
        # The extra document keeps the vocabulary from being empty, which sklearn refuses.
        self.vectors = self._vectorizer.fit_transform([*map(extract_terms, texts), [""]])[:-1]

    def score_phrase(self, phrase: str) -> Floats:
        """The cosine similarity of `phrase` with each text, or 0 below `MIN_TEXT_SCORE`."""
        vector = self._vectorizer.transform([self._extract_terms(phrase)])
        scores = (self.vectors @ vector.T).toarray().ravel()
        return np.where(scores < MIN_TEXT_SCORE, 0.0, scores)


class SignalProjection:
    """Predicts a function of a recording's note, such as its text vector, from its features.

    `background` are the features of unannotated normal recordings, whose target is zero. The
    prediction is also zero far from all training rows.
    """

    def __init__(self, annotated: Floats, background: Floats) -> None:
        self._features = np.concatenate([annotated, background])
        kernel = self._compute_kernel(self._features) + RIDGE_PENALTY * np.eye(len(self._features))
        self._factor = scipy.linalg.cho_factor(kernel, overwrite_a=True)

    def predict(self, targets: Floats, features: Floats) -> Floats:
        """One prediction for each row of `features`, given one target for each annotated row."""
        padded = np.zeros((len(self._features), *targets.shape[1:]))
        padded[: len(targets)] = targets
        weights = scipy.linalg.cho_solve(self._factor, padded)
        batches = np.array_split(features, -(-len(features) // BATCH_ROWS))
        return np.concatenate([self._compute_kernel(batch) @ weights for batch in batches])

    def _compute_kernel(self, features: Floats) -> Floats:
        kernel: Floats = rbf_kernel(features, self._features, gamma=0.5 / KERNEL_LENGTH**2)
        return kernel
