"""The model-labelled example notes that the classifiers are trained on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import yaml

from edge_agent.core.signals import Floats
from trainer.tll.glossary import Glossary
from trainer.tll.glossary_files import DATA_DIRECTORY, load_glossaries
from trainer.tll.taxonomy import Group, Phase

OUTPUT_CLASSES = (*Group, *Phase)  # the column order of every classifier's logits
MIN_ENGLISH_COVERAGE = 0.5  # a note with less coverage by the English glossary is non-English


class Example(NamedTuple):
    text: str
    group: Group
    phase: Phase


def load_examples() -> list[Example]:
    document = yaml.load((DATA_DIRECTORY / "examples.yaml").read_bytes(), yaml.CSafeLoader)
    return [
        Example(text, Group(group), Phase(phase))
        for group, lines_by_phase in document["examples"].items()
        for phase, lines in lines_by_phase.items()
        for text in lines.splitlines()
    ]


def load_normalized_examples() -> list[Example]:
    glossary = Glossary(load_glossaries())
    return [
        example._replace(text=glossary.substitute(example.text).text) for example in load_examples()
    ]


def load_untranslated_examples() -> list[Example]:
    """Return the non-English examples, normalized with only the English glossary."""
    glossary = Glossary(load_glossaries(languages=["en"]))
    return [
        example._replace(text=normalized.text)
        for example in load_examples()
        if (normalized := glossary.substitute(example.text)).coverage < MIN_ENGLISH_COVERAGE
    ]


def encode_targets(examples: Sequence[Example]) -> Floats:
    """Return one row per example: its one-hot group, followed by its one-hot phase."""
    rows = [
        [output_class in (example.group, example.phase) for output_class in OUTPUT_CLASSES]
        for example in examples
    ]
    return np.array(rows, np.float32)
