"""The hub's configuration file."""

from pathlib import Path

from pydantic import Field, PositiveFloat, field_validator

from edge_agent.core.durations import parse_duration
from edge_agent.settings.base import LocalPath, Seconds, Section
from edge_agent.settings.connections import HttpConfig, SecretPath
from edge_agent.settings.load import load_yaml
from trainer.tll.taxonomy import DEFAULT_MODEL


class HubHttpConfig(HttpConfig):
    listen: str = "127.0.0.1:9465"


class NotesConfig(Section):
    """The sentence model's name or directory, and glossaries that extend the built-in ones."""

    model: str = DEFAULT_MODEL
    glossaries: list[LocalPath] = Field(default_factory=list)


class HubConfig(Section):
    state_dir: LocalPath = Field(Path("hub"), validate_default=True)
    http: HubHttpConfig = HubHttpConfig()
    signing_key_file: SecretPath | None = None
    retrain_every: Seconds | None = 86400
    quota_mb: PositiveFloat = 20_000
    share_cases: bool = True
    notes: NotesConfig = NotesConfig()

    @field_validator("retrain_every", mode="before")
    @classmethod
    def _parse_retrain_interval(cls, interval: object) -> float | None:
        return None if interval in (None, "never") else parse_duration(interval)


def load_config(path: Path) -> HubConfig:
    return load_yaml(path, HubConfig)
