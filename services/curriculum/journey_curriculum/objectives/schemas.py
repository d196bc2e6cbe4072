from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model, Name, Note


class NewSlo(Model):
    text: Note
    session: UUID | None = None
    code: Name | None = None


class SloTags(Model):
    """What is left out stays as it is. What a person says here outlives every new suggestion."""

    bloom: int | None = Field(default=None, ge=1, le=6)
    ume: list[Name] | None = Field(default=None, max_length=50)
    """Codes of UME subcompetencies."""
    concepts: list[UUID] | None = Field(default=None, max_length=200)


class Judgement(Model):
    ilo: UUID | None
    """The same ILO verifies the mapping, another reassigns it, and null rejects it."""
    reason: Note | None = None


class MappingPolicy(Model):
    second_person: bool
    """Whether a mapping must be verified by someone other than the one who mapped it."""


class PolicyInForce(MappingPolicy):
    etag: str


class Unmapped(Model):
    id: UUID
    code: str | None
    text: str
    drafts: int
    """Its mappings that wait to be verified."""


class MapGaps(Model):
    orphan_objectives: list[Unmapped]
    """Approved objectives with no verified mapping to an ILO."""
    unfulfilled_ilos: list[Unmapped]
    """ILOs with no verified mapping from an objective."""
