"""The USMLE coordinates that a concept is tagged with."""

from enum import StrEnum
from typing import Self

from pydantic import model_validator

from journey_contracts.base import Confidence, Model
from journey_contracts.frameworks import shipped
from journey_contracts.rich_text import omitted


class Axis(StrEnum):
    SYSTEM = "system"
    DISCIPLINE = "discipline"
    TASK = "task"
    TOPIC = "topic"


# The two that place a concept in a cell of the heatmap.
CELL_AXES = (Axis.SYSTEM, Axis.DISCIPLINE)
LABELS: dict[Axis, str] = {
    Axis.SYSTEM: "USMLE_System",
    Axis.DISCIPLINE: "USMLE_Discipline",
    Axis.TASK: "USMLE_Task",
    Axis.TOPIC: "USMLE_Topic",
}
# Each axis's titles, by code.
OUTLINE: dict[Axis, dict[str, str]] = {
    axis: {code: entry.title for code, entry in shipped("usmle").labelled(label).items()}
    for axis, label in LABELS.items()
}


def system_of(topic: str) -> str:
    """A topic's code begins with its system's: CV.HF is in CV."""
    return topic.partition(".")[0]


class UsmleTag(Model):
    axis: Axis
    code: str
    confidence: Confidence
    provider: str | None = omitted(None)
    """Set where the built-in tagger gave it, and not a person or the passage's reader."""

    @model_validator(mode="after")
    def _is_in_the_outline(self) -> Self:
        if self.code not in OUTLINE[self.axis]:
            raise ValueError(f"{self.code!r} is not a USMLE {self.axis}")
        return self
