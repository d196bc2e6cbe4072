"""A concept in the register."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from uuid import UUID

from journey_contracts.base import Model, Name, Note
from journey_contracts.concepts import ConceptChanged, ConceptType
from journey_contracts.usmle import CELL_AXES, UsmleTag
from journey_extract.concepts.links import PassageLink
from journey_extract.reading.proposal import ConceptName
from journey_terminology.names import fold

_MOST_ALIASES = 50


class Stated(Model):
    """What a person has said of a concept. No reader overwrites it."""

    name: Name | None = None
    type: ConceptType | None = None
    definition: Note | None = None
    tags: tuple[UsmleTag, ...] | None = None

    @property
    def given(self) -> dict[str, object]:
        return {field: value for field, value in self if value is not None}


class Concept(ConceptName):
    id: UUID
    definition: str
    tags: tuple[UsmleTag, ...]
    stated: Stated
    stated_by: UUID | None
    live: bool
    merged_into: UUID | None
    merged_by: str | None
    canonical: UUID
    created_at: datetime

    @property
    def merged(self) -> bool:
        return self.canonical != self.id

    def change(self, standing: Mapping[UsmleTag, UUID | None]) -> ConceptChanged:
        """`standing` is from `standing_tags`."""
        return ConceptChanged(
            concept=self.id,
            version=1,
            name=self.name,
            aliases=self.aliases,
            type=self.type,
            term=self.term,
            merged_into=self.canonical if self.merged else None,
            gone=not self.live,
            usmle={tag.axis: tag.code for tag in standing if tag.axis in CELL_AXES},
            usmle_stated=any(standing.values()),
        )


class CourseUse(Model):
    """How a course teaches a concept, if it does more than name it."""

    concept: UUID
    course: UUID
    is_added: bool
    is_taught: bool
    verified_chunks: tuple[UUID, ...]
    is_only_in_syllabus: bool
    first_title: str
    first_position: int


def _filled(seen: tuple[UsmleTag, ...], found: Sequence[UsmleTag]) -> tuple[UsmleTag, ...]:
    """Tags that a person has confirmed stay. Only those that lack a cell are added to."""
    axes = {tag.axis for tag in seen}
    if axes.issuperset(CELL_AXES):
        return seen
    return (*seen, *(tag for tag in found if tag.axis not in axes))


def described(
    concept: Concept, best: PassageLink | None, names: Sequence[str], live: bool, is_confirmed: bool
) -> Concept:
    """As its best link has it. A link that came by a merge or a split does not rename it."""
    facts: dict[str, object] = {"live": live}
    if best is not None:
        tags = _filled(concept.tags, best.tags) if is_confirmed or best.verified else best.tags
        facts |= {"definition": best.definition, "tags": tags}
        if best.proposed == concept.id:
            facts |= {"name": best.name, "type": best.type}
    concept = concept.model_copy(update=facts | concept.stated.given)
    aliases = {fold(name): name for name in sorted(names, reverse=True)}
    aliases.pop(fold(concept.name), None)
    return concept.model_copy(update={"aliases": tuple(sorted(aliases.values())[:_MOST_ALIASES])})
