"""An annotated case, as agents and the hub store it and as the hub's response carries it."""

from typing import Annotated

from pydantic import Field

from edge_agent.hub_protocol.messages import ProtocolModel, Text, VersionedMessage

CASES_MEMBER = "cases.json"
MAX_CASES = 2000
MAX_CASE_TEXT_CHARACTERS = 1000
MAX_FEATURES = 100

CaseText = Annotated[str, Field(max_length=MAX_CASE_TEXT_CHARACTERS)]


class Signature(ProtocolModel):
    """A recording's features by name. An absent feature is 0.

    Signatures are comparable only if they have the same `space`.
    """

    space: Text
    features: dict[Text, float] = Field(max_length=MAX_FEATURES)
    # The main finding of the starter model's detectors, or empty if they found no fault.
    fault: Text = ""
    diagnosis: Text = ""


class Case(ProtocolModel):
    """The notes on one problem of one asset. `asset` is empty if another agent monitors it."""

    asset: Text = ""
    event_id: Text = ""  # the first alarm that the notes refer to
    first_note_s: float
    last_note_s: float
    verdict: Text = ""
    found: CaseText = ""
    fixed: CaseText = ""
    signature: Signature


class CaseList(VersionedMessage):
    """The `CASES_MEMBER` of a sync response."""

    cases: list[Case] = Field(max_length=MAX_CASES)
