"""Where an item belongs in its course: what software suggests, and what a person has said."""

from collections.abc import Mapping
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.courses import Alignment, SuggestedObjective
from journey_contracts.items import Target
from journey_contracts.reviews import Choice

_NONE, _STATED = "none", "stated"


class Placement(Model):
    written_for: UUID | None = None
    suggestions: tuple[SuggestedObjective, ...] = ()
    stated: dict[UUID, str] | None = None
    """The objectives that a person has chosen, with their text."""
    concepts: tuple[Target, ...] = ()
    """Those matched to an imported item's words, or those that a person has chosen."""
    concepts_by: UUID | None = None

    @property
    def choices(self) -> tuple[Choice, ...]:
        """For its review task. A suggestion that fits poorly is confirmed only if it is named."""
        if self.stated is not None:
            return (
                Choice(id=_STATED, label=f"Assesses: {'; '.join(self.stated.values()) or 'none'}"),
            )
        offered = [
            Choice(id=str(it.objective), label=f"Assesses: {it.text}", confidence=it.confidence)
            for it in self.suggestions
        ]
        fitting = sum(each.fits for each in self.suggestions)
        none = Choice(id=_NONE, label="Assesses none of these")
        return (*offered[:fitting], none, *offered[fitting:]) if offered else ()

    def confirmed_by(self, choice: str | None) -> list[UUID]:
        if self.stated is not None:
            return list(self.stated)
        if choice is None:
            return [each.objective for each in self.suggestions[:1] if each.fits]
        return [] if choice in (_NONE, _STATED) else [UUID(choice)]

    def aligned(self, alignment: Alignment, *, by_words: bool) -> "Placement":
        changes: dict[str, object] = {"suggestions": alignment.objectives}
        if by_words and self.concepts_by is None:
            changes["concepts"] = tuple(
                Target(concept=each.id, name=each.name, confidence=each.confidence)
                for each in alignment.concepts
            )
        return self.model_copy(update=changes)

    def rolled_over(self, successors: Mapping[UUID, UUID]) -> "Placement":
        stated = self.stated and {successors.get(it, it): text for it, text in self.stated.items()}
        written_for = self.written_for and successors.get(self.written_for, self.written_for)
        return self.model_copy(update={"stated": stated, "written_for": written_for})
