from typing import Annotated, Self
from uuid import UUID

from pydantic import Field, model_validator

from journey_contracts.base import Model, Name, Note
from journey_contracts.concepts import ConceptType, Coverage
from journey_contracts.usmle import Axis, UsmleTag, system_of
from journey_extract.concepts.concept import Stated


class NewConcept(Model):
    name: Name
    type: ConceptType | None = None
    definition: Note | None = None


class ConceptEdit(Model):
    """What is left out stays as it is."""

    name: Name | None = None
    type: ConceptType | None = None
    definition: Note | None = None
    tags: dict[Axis, str] | None = None
    """A USMLE code for each axis, such as {"system": "CV", "topic": "CV.HF"}. They replace all."""

    @property
    def stated(self) -> Stated:
        codes = (self.tags or {}).items()
        tags = tuple(UsmleTag(axis=axis, code=code, confidence=1) for axis, code in codes)
        return Stated(**dict(self) | {"tags": None if self.tags is None else tags})

    @model_validator(mode="after")
    def _says_something_that_fits(self) -> Self:
        if not self.stated.given:
            raise ValueError("give a name, a type, a definition or tags")
        tags = self.tags or {}
        if Axis.TOPIC in tags and system_of(tags[Axis.TOPIC]) != tags.get(Axis.SYSTEM):
            raise ValueError("the topic belongs to another USMLE system")
        return self


class Merge(Model):
    into: UUID


class Split(Model):
    name: Name
    chunks: Annotated[list[UUID], Field(min_length=1, max_length=500)]
    """The passages that teach the other concept."""


class NewPassage(Model):
    chunk: UUID
    quote: Note | None = None
    """The sentence that teaches the concept. By default, the first that names it."""
    coverage: Coverage = Coverage.DEFINITION
