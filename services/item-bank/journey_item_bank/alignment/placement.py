"""Where an item belongs in its course: what software suggests, and what a person has said."""

from collections.abc import Mapping
from itertools import chain
from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model
from journey_contracts.courses import SuggestedObjective
from journey_contracts.items import NO_OBJECTIVE_CHOICE, Target
from journey_contracts.reviews import Choice

STATED = "stated"


class Placement(Model):
    written_for: UUID | None = None
    suggestions: tuple[SuggestedObjective, ...] = ()
    stated: dict[UUID, str] | None = None
    """The objectives that a person has chosen, with their text."""
    concepts: tuple[Target, ...] = ()
    """Those matched to an imported item's words, or those that a person has chosen."""
    concepts_by: UUID | None = None
    concepts_wanted: bool = False
    """A person has asked for its concepts to be found, and that has not been done yet."""
    version_concepts: dict[int, tuple[Target, ...]] = Field(default_factory=dict)
    """Of the versions that tested something else, so that their answers stay where they were."""

    @property
    def all_concepts(self) -> list[Target]:
        return [*self.concepts, *chain.from_iterable(self.version_concepts.values())]

    @property
    def choices(self) -> tuple[Choice, ...]:
        """For its review task. A suggestion that fits poorly is confirmed only if it is named."""
        offered = [
            Choice(id=str(fit.objective), label=f"Assesses: {fit.text}", confidence=fit.confidence)
            for fit in self.suggestions
            if [fit.objective] != list(self.stated or ())
        ]
        none = Choice(id=NO_OBJECTIVE_CHOICE, label="Assesses no objective")
        if self.stated:
            stated = Choice(id=STATED, label=f"Assesses: {'; '.join(self.stated.values())}")
            return stated, none, *offered
        fitting = len(self.preselected)
        return (*offered[:fitting], none, *offered[fitting:]) if offered else ()

    @property
    def preselected(self) -> list[UUID]:
        if self.stated is not None:
            return list(self.stated)
        return [suggestion.objective for suggestion in self.suggestions[:1] if suggestion.fits]

    def confirmed_by(self, choice: str | None) -> dict[UUID, str]:
        """With their words. An approval of a task that offered no choice confirms nothing."""
        if choice == STATED:
            return self.stated or {}
        offered = {fit.objective: fit.text for fit in self.suggestions} | (self.stated or {})
        return {objective: text for objective, text in offered.items() if str(objective) == choice}

    def rolled_over(self, successors: Mapping[UUID, UUID]) -> "Placement":
        stated = self.stated and {
            successors.get(old, old): text for old, text in self.stated.items()
        }
        written_for = self.written_for and successors.get(self.written_for, self.written_for)
        return self.model_copy(update={"stated": stated, "written_for": written_for})
