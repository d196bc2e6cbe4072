"""How a heatmap cell is shaded and worded, alike on the page and in a report."""

from enum import StrEnum

from journey_contracts.base import Model

# Shares of the highest priority in view, since a priority has no scale of its own.
_HIGH = 0.5
_MEDIUM = 0.2


class Shade(StrEnum):
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"
    COMPLETE = "complete"
    UNKNOWN = "unknown"
    ABSENT = "absent"


class ShadeKey(Model):
    mark: str
    """Shown in the cell, so that nothing is said by colour alone."""
    meaning: str


LEGEND = {
    Shade.HIGH: ShadeKey(mark="High", meaning="A gap with at least half the top priority"),
    Shade.MEDIUM: ShadeKey(mark="Medium", meaning="A gap with at least a fifth of it"),
    Shade.LOW: ShadeKey(mark="Low", meaning="Any other gap"),
    Shade.COMPLETE: ShadeKey(mark="No gap", meaning="Every concept is tested"),
    Shade.UNKNOWN: ShadeKey(
        mark="?", meaning="May be taught, as confirmed concepts or tags are missing"
    ),
    Shade.ABSENT: ShadeKey(mark="–", meaning="Not taught"),
}
EXPLANATION = (
    "Each cell gives the concepts tested, of those taught. A gap's priority rises with its share "
    "of untested concepts, its weight in Step 1 and how much else rests on it. It falls for a "
    "while after new questions are approved."
)


def shade_of(priority: float | None, highest: float, *, is_absent: bool) -> Shade:
    """A cell with no concept has no priority."""
    if priority is None:
        return Shade.ABSENT if is_absent else Shade.UNKNOWN
    if priority == 0:
        return Shade.COMPLETE
    if priority >= _HIGH * highest:
        return Shade.HIGH
    return Shade.MEDIUM if priority >= _MEDIUM * highest else Shade.LOW
