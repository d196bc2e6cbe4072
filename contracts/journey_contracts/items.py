"""The exam item, and the events that carry it."""

from enum import StrEnum
from typing import Self
from uuid import UUID

from pydantic import AwareDatetime, Field, model_validator

from journey_contracts.base import Event, Model
from journey_contracts.concepts import TeachingLink
from journey_contracts.documents import Place
from journey_contracts.reports import ProgressReported, Subject


class ItemStyle(StrEnum):
    VIGNETTE = "vignette"
    RECALL = "recall"


class ItemStatus(StrEnum):
    DRAFT = "draft"
    APPROVED = "approved"
    REJECTED = "rejected"
    RETIRED = "retired"


class Option(Model):
    text: str = Field(min_length=1)
    correct: bool
    reason: str
    """Why this option is right, or why it is wrong."""


class Source(Place):
    chunk: UUID
    document: UUID
    document_title: str
    quote: str
    """Letter for letter from the chunk."""


class FlagCause(StrEnum):
    PASSAGE_CHANGED = "passage_changed"
    DOCUMENT_WITHDRAWN = "document_withdrawn"
    LINK_UNVERIFIED = "link_unverified"


class SourceFlag(Model):
    """A source that no longer supports its item."""

    chunk: UUID
    document: UUID
    cause: FlagCause
    reason: str
    since: AwareDatetime
    kept_by: UUID | None = None
    """Who has decided to keep the item in use all the same."""


class ItemContent(Model):
    """A single-best-answer question."""

    style: ItemStyle
    vignette: str = ""
    """The case or statement that comes before the question."""
    lead_in: str = Field(min_length=1)
    options: tuple[Option, ...] = Field(min_length=3)
    sources: tuple[Source, ...]

    @property
    def stem(self) -> str:
        return f"{self.vignette}\n\n{self.lead_in}".strip()

    def mentions(self, name: str) -> bool:
        texts = [self.stem, *(f"{option.text}\n{option.reason}" for option in self.options)]
        return name.casefold() in "\n".join(texts).casefold()

    @model_validator(mode="after")
    def _has_one_key_among_distinct_options(self) -> Self:
        keys = sum(option.correct for option in self.options)
        if keys != 1:
            raise ValueError(f"an item has exactly one key, and this one has {keys}")
        texts = {" ".join(option.text.casefold().split()) for option in self.options}
        if len(texts) < len(self.options):
            raise ValueError("two options are the same")
        return self


class ItemDrafted(Event):
    """A generation run has written an item."""

    event_type = "journey.item.drafted.v1"

    item: UUID
    run: UUID
    course: UUID
    concept: UUID
    concept_name: str
    requested_by: str
    provider: str
    """Who wrote it: "builtin", or a model's name."""
    content: ItemContent
    related: tuple[TeachingLink, ...] = ()
    """The links of other concepts that it draws on, as for its distractors."""

    @property
    def key(self) -> str:
        return str(self.item)

    def refusal(self, service: str, cause: str) -> Event:
        return ProgressReported.failed(Subject(kind="run", id=self.run), service, cause)


class ItemChanged(Event):
    """The state of one version of an item in the bank."""

    event_type = "journey.item.changed.v1"

    item: UUID
    item_version: int
    revision: int
    """Rises with each change of this version's status, concept or flags."""
    status: ItemStatus
    course: UUID
    concept: UUID
    """After every merge and split."""
    original_concept: UUID | None = None
    """The one that it was drafted on."""
    run: UUID | None = None
    content: ItemContent
    flags: tuple[SourceFlag, ...] = ()
    decided_by: UUID | None = None
    """Who approved or rejected this version."""
    decided_at: AwareDatetime | None = None

    @property
    def key(self) -> str:
        return str(self.item)
