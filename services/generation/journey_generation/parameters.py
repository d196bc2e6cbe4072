"""What a teacher can ask for."""

from enum import StrEnum
from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model, Name, Note
from journey_contracts.items import MOST_CONCEPTS_IN_A_BATCH, Difficulty, ItemUse

MOST_IN_A_BATCH = 200


class Mode(StrEnum):
    AUTO = "auto"
    CHECKPOINTS = "checkpoints"
    MANUAL = "manual"


class Checkpoint(StrEnum):
    CONTEXT = "context"
    VIGNETTE = "vignette"
    OPTIONS = "options"
    WARNINGS = "warnings"


class Wishes(Model):
    """What is null is left to the context compiler."""

    bloom: int | None = Field(default=None, ge=1, le=5)
    difficulty: Difficulty | None = None
    shell: Name | None = None
    instructions: Note | None = None
    use: ItemUse = ItemUse.SECURE


class Oversight(Model):
    mode: Mode = Mode.CHECKPOINTS
    """`auto` never pauses, `checkpoints` does at `pauses`, and `manual` does at all four."""
    pauses: tuple[Checkpoint, ...] = Field(
        default=(Checkpoint.OPTIONS, Checkpoint.WARNINGS), max_length=len(Checkpoint)
    )

    def stops_at(self, checkpoint: Checkpoint) -> bool:
        return self.mode is Mode.MANUAL or (
            self.mode is Mode.CHECKPOINTS and checkpoint in self.pauses
        )


class BatchScope(StrEnum):
    CHOSEN = "chosen"
    """The concepts, objectives or week that are named."""
    COURSE = "course"
    GAPS = "gaps"
    """Objectives and confirmed concepts with no approved item."""


class Parameters(Wishes, Oversight):
    """Several items make a batch, whose runs never pause at a checkpoint."""

    scope: BatchScope = BatchScope.CHOSEN
    concepts: tuple[Name, ...] = Field(default=(), max_length=MOST_CONCEPTS_IN_A_BATCH)
    """Each by its id or by any of its names."""
    objectives: tuple[UUID, ...] = Field(default=(), max_length=MOST_IN_A_BATCH)
    week: int | None = Field(default=None, ge=0, le=1000)
    count: int | None = Field(default=None, ge=1, le=MOST_IN_A_BATCH)
    """By default, one for each objective or concept."""
