from enum import StrEnum
from uuid import UUID

from pydantic import AwareDatetime

from journey_contracts.base import Model
from journey_curriculum.plans.records import IMPORTED, Signature


class ChainNode(Model):
    label: str
    """As in the graph."""
    id: str
    name: str


class Standing(StrEnum):
    APPROVED = "approved"
    AUTOMATIC = "automatic"
    DRAFT = "draft"


class Signer(Model):
    id: UUID
    name: str | None = None
    at: AwareDatetime
    by_import: bool = False

    @classmethod
    def of(cls, signature: Signature | None) -> "Signer | None":
        if signature is None:
            return None
        is_import = signature.by.startswith(IMPORTED)
        return cls(id=signature.person, at=signature.at, by_import=is_import)


class ChainLink(Model):
    start: ChainNode
    type: str
    end: ChainNode
    standing: Standing
    """`automatic` needs no approval, though a person can overrule it. `draft` waits for one."""
    approved: Signer | None = None
    mapped: Signer | None = None
    provider: str | None = None
    confidence: float | None = None


class Chain(Model):
    links: list[ChainLink]
    """From passages to standards."""
    complete: bool
    """Whether links that are no drafts lead all the way from a passage to an LCME element."""
    gap: str | None
    """The first link that is missing."""


class ChainSubject(StrEnum):
    ITEM = "item"
    CHUNK = "chunk"
    CONCEPT = "concept"
    OBJECTIVE = "objective"
    ILO = "ilo"
