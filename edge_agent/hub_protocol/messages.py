"""The sync protocol's messages: an agent's request and the hub's response.

A field's alias is its key in the wire format and in stored documents, and must not change.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from edge_agent.settings.base import Name
from edge_agent.user_requests import MAX_LABEL_CHARACTERS, Note

FORMAT_VERSION = 1
EXCHANGE_PATH = "/agent/exchange"
MAX_ITEMS = 500_000  # maximum length of a request's `notes`, and of its `recordings`

Kind = Literal["loop", "vibration"]
KINDS: tuple[Kind, ...] = ("loop", "vibration")
# The SHA-256 of a bundle's manifest, which contains the SHA-256 of every other bundle file.
Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Text = Annotated[str, Field(max_length=1000)]
# Not an enumeration: an agent may detect faults that its hub's release does not define.
FaultId = Annotated[str, Field(max_length=MAX_LABEL_CHARACTERS)]
# A recording's row number and timestamp at the agent. The number alone is not unique, because it
# restarts in a new state directory.
RecordingKey = tuple[int, float]


class ProtocolModel(BaseModel):
    """Base class that accepts field names or aliases, and always serializes by alias."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, populate_by_name=True)

    # The `serialize_by_alias` setting would replace these overrides, but needs pydantic 2.11.
    def model_dump(self, **options: Any) -> dict[str, Any]:
        return super().model_dump(by_alias=True, **options)

    def model_dump_json(self, **options: Any) -> str:
        return super().model_dump_json(by_alias=True, **options)


class VersionedMessage(ProtocolModel):
    format_version: int = FORMAT_VERSION
    agent: Name


class AlarmReference(ProtocolModel):
    fault: FaultId | None = None
    ts_ms: float


class StoredNote(Note):
    ts: float = Field(allow_inf_nan=False)
    alarm: AlarmReference | None = None


class UploadedNote(ProtocolModel):
    """A note in a sync request.

    Every agent on a broker receives every note, so `monitors_asset` states whether the sender
    monitors the note's asset.
    """

    fingerprint: Text
    monitors_asset: Annotated[bool, Field(alias="watches")]
    note: StoredNote


class ShadowComparison(ProtocolModel):
    """Counts of the windows on which a shadow model and the live model disagree."""

    windows: int
    # Windows that only the live model classifies as faulty.
    live_only_fault_count: Annotated[int, Field(alias="quieter")]
    # Windows that only the shadow model classifies as faulty.
    shadow_only_fault_count: Annotated[int, Field(alias="louder")]
    # For the assets that differ most: (window count, live fault count, shadow fault count).
    assets: dict[Text, tuple[int, int, int]]


class ModelsInUse(ProtocolModel):
    live: Text
    shadow: Text | None = None
    shadow_comparison: Annotated[ShadowComparison | None, Field(alias="trial")] = None


class AgentStatusReport(ProtocolModel):
    version: Text
    problem: Text = ""
    models: dict[Kind, ModelsInUse] = {}
    # The next three are absent from an exported archive, and from a 0.1.0 agent's requests.
    interval_s: float | None = None
    asset_count: int | None = None
    unknown_asset_count: int | None = None  # assets with no verdict on any fault


class SyncRequest(VersionedMessage):
    """An agent's upload. Its archive also contains each recording, as `recordings/NUMBER`."""

    id: Text
    report: AgentStatusReport
    bundles: list[Digest]
    notes: list[UploadedNote] = Field(max_length=MAX_ITEMS)
    recordings: list[RecordingKey] = Field(max_length=MAX_ITEMS)
    # Earlier requests that the hub acknowledged. If it does not know one, it has lost data.
    acknowledged_ids: list[Text] = Field(default=[], max_length=100)
    # In an exported archive: the raw Ed25519 key that signs this message, in hexadecimal, and the
    # SHA-256 of the recordings' concatenated SHA-256 digests.
    public_key: Digest | None = None
    recordings_digest: Digest | None = None
    # The SHA-256 of the agent's copy of the hub's cases, or empty if it has none. None if the
    # agent does not use cases.
    cases_digest: Text | None = None


class Acknowledgement(ProtocolModel):
    """The notes and recordings of one request that the agent must not send again."""

    request_id: Annotated[str, Field(alias="parcel")] = ""
    notes: list[str] = []
    recordings: list[RecordingKey] = []
    problem: str = ""
    resend_all: bool = False  # the hub lacks items that it acknowledged earlier

    @property
    def is_logged(self) -> bool:
        """Whether both sides remember `request_id`. An empty request is not worth a write."""
        return bool(self.notes or self.recordings or self.resend_all)


class ModelSelection(ProtocolModel):
    """The bundles selected for one model kind. If `live` is None, the starter model is used."""

    live: Digest | None = None
    shadow: Digest | None = None


class ModelAssignment(VersionedMessage):
    """The models that the hub assigns to an agent."""

    issued_s: float
    models: dict[Kind, ModelSelection]

    @property
    def bundles(self) -> set[str]:
        return {
            digest
            for selection in self.models.values()
            for digest in (selection.live, selection.shadow)
            if digest
        }


class SyncResponse(VersionedMessage):
    """The hub's response.

    Its archive also contains the `signature` member, and bundles as `bundles/DIGEST/FILE`.
    """

    acknowledgement: Annotated[Acknowledgement, Field(alias="receipt")]
    assignment: Annotated[ModelAssignment, Field(alias="lineup")]
    # The SHA-256 of the member `cases.json`, which is omitted if the agent already has it.
    cases_digest: Digest | None = None
