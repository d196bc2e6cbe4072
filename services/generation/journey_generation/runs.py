"""A run, and what its steps have produced so far."""

from datetime import datetime
from enum import StrEnum
from uuid import UUID

from journey_contracts.base import Model, derived_id
from journey_contracts.concepts import TeachingLink, VerifiedTeaching
from journey_contracts.items import ItemContent, ItemDrafted
from journey_contracts.reports import Subject


class RunStatus(StrEnum):
    RUNNING = "running"
    DRAFTED = "drafted"
    DECLINED = "declined"
    FAILED = "failed"


class RunState(Model):
    teaching: VerifiedTeaching | None = None
    content: ItemContent | None = None
    provider: str | None = None
    related: tuple[TeachingLink, ...] = ()


class StoredRun(Model):
    id: UUID
    course: UUID
    concept: UUID
    concept_name: str
    requested_by: str
    status: RunStatus
    error: str | None
    waiting: str | None
    state: RunState
    steps_done: tuple[str, ...]
    trace_id: str | None
    created_at: datetime

    @property
    def item(self) -> UUID:
        return derived_id(self.id, "item")

    @property
    def subject(self) -> Subject:
        return Subject(kind="run", id=self.id)

    def draft(self) -> ItemDrafted:
        return ItemDrafted(**dict(self), **dict(self.state), run=self.id, item=self.item)
