from typing import Self
from uuid import UUID

from pydantic import Field, model_validator

from journey_contracts.base import Model, Name
from journey_contracts.items import ItemUse
from journey_exams.assembly.blueprint import MOST_QUESTIONS, Blueprint


class Shortage(Model):
    requirement: str
    available: int
    missing: int


class Impossibility(Model):
    shortages: list[Shortage]
    """Where the pool has too few items, whatever else is asked."""
    clash: list[str]
    """Requirements that can't all hold even with those items. Any one less, and they could."""
    nearest: list[str]
    """What the exam that comes nearest to them still lacks."""

    def __str__(self) -> str:
        sentences = [
            f"{short.requirement}, but the pool has {short.available}: {short.missing} missing."
            for short in self.shortages
        ]
        if self.clash:
            sentences.append(
                f"These clash: {'; '.join(self.clash)}. At best: {'; '.join(self.nearest)}."
            )
        return " ".join(sentences)


class Selection(Model):
    """Approved items that pass every filter that is given."""

    items: tuple[UUID, ...] | None = Field(default=None, min_length=1, max_length=MOST_QUESTIONS)
    """These, in this order, except that the questions of a shared case come together."""
    concept: UUID | None = None
    objective: UUID | None = None
    bloom: int | None = Field(default=None, ge=1, le=6)
    tag: Name | None = None
    category: Name | None = None
    use: ItemUse | None = None
    count: int | None = Field(default=None, ge=1, le=MOST_QUESTIONS)
    """So many, at random. By default, all."""


class NewExam(Model):
    title: Name
    blueprint: Blueprint | None = None
    pinned: tuple[UUID, ...] = Field(default=(), max_length=MOST_QUESTIONS)
    """Items that the blueprint must include."""
    selection: Selection | None = None
    """A simple set, in place of a blueprint."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.selection and (self.blueprint or self.pinned):
            raise ValueError("give a blueprint or a selection, and not both")
        return self


class Reassembly(Model):
    blueprint: Blueprint | None = None
    """By default, as before."""
    pinned: tuple[UUID, ...] | None = Field(default=None, max_length=MOST_QUESTIONS)
    """By default, as before."""


class Swap(Model):
    item: UUID | None = None
    """What takes its place, and is then pinned. By default, the best that fits the blueprint."""


class Pin(Model):
    pinned: bool


class BlueprintCheck(Model):
    is_possible: bool
    impossibility: Impossibility | None
    pool: int
    note: str
