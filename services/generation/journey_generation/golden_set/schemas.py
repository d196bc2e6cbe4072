from datetime import datetime
from uuid import UUID

from pydantic import Field, computed_field

from journey_contracts.base import Model
from journey_generation.golden_set.regression import ScoringResult
from journey_generation.runs.run import Specification
from journey_runtime.http import etag_of

_SIZE = 50


class GoldenItem(Model):
    course: UUID
    specification: Specification


class GoldenSet(Model):
    edition: UUID
    items: tuple[GoldenItem, ...]


class Scoring(Model):
    batch: UUID
    started_at: datetime
    result: ScoringResult | None
    """Null while it runs."""


class GoldenChoice(Model):
    items: tuple[UUID, ...] = Field(max_length=_SIZE)
    """Generated items of the bank. With none, the nightly scoring stops."""


class GoldenStatus(Model):
    items: tuple[GoldenItem, ...]
    scorings: list[Scoring]
    """Of this choice of items, newest first."""
    note: str | None
    """Why no scoring can start now."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        return etag_of([item.specification.golden_item for item in self.items])
