"""extract is the one authority on which passages a person has verified as teaching a concept."""

from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model, Name
from journey_contracts.calls.endpoint import Endpoint
from journey_contracts.concepts import ConceptStanding, Confirmation, TeachingLink, VerifiedTeaching


class StandingRequest(Model):
    course: UUID
    concept: Name
    """Its id, or any of its names."""


class TeachingRequest(Model):
    course: UUID
    concept: UUID
    related: int = Field(ge=0, le=400)
    """How many other concepts to add."""
    near: tuple[UUID, ...] = ()
    """Those to take first."""


class LinkCheckRequest(Model):
    course: UUID
    links: tuple[TeachingLink, ...]
    """Those that the caller relies on. With none, the reply is only for its versions."""


class LinkCheckReply(Model):
    unverified: tuple[TeachingLink, ...]
    document_versions: dict[UUID, int]
    """ingest's latest of each document of the course, never older than what was checked."""


class ConfirmationRequest(Model):
    confirmations: tuple[Confirmation, ...]
    """As the person was shown them."""


CONCEPT_STANDING = Endpoint(
    "extract", "/internal/concept-standing", StandingRequest, ConceptStanding, ("generation",)
)
VERIFIED_TEACHING = Endpoint(
    "extract", "/internal/verified-teaching", TeachingRequest, VerifiedTeaching, ("generation",)
)
CHECK_LINKS = Endpoint(
    "extract",
    "/internal/link-checks",
    LinkCheckRequest,
    LinkCheckReply,
    ("generation", "item-bank"),
)
# In a person's name. If a task covers a passage that was not shown, nothing is confirmed.
CONFIRM_PASSAGES = Endpoint(
    "extract", "/internal/confirmations", ConfirmationRequest, type(None), ("generation",)
)
