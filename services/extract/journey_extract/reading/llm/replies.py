"""The schema of Claude's reply. It writes fields in order, so evidence comes before judgement."""

from collections.abc import Iterable
from typing import Any

from pydantic import Field

from journey_contracts.base import Model
from journey_contracts.concepts import ConceptType, Coverage
from journey_contracts.usmle import Axis
from journey_extract.reading.proposal import NotedObjective, NotedSession, RelationType


def one_of(values: Iterable[str]) -> Any:
    """Binds Claude but not our parsing, so that a stray value costs one finding, not the call."""
    return Field(json_schema_extra={"enum": [str(value) for value in values]})


class Tag(Model):
    axis: str = one_of(Axis)
    code: str
    confidence: float


class Finding(Model):
    quote: str
    name: str
    aliases: tuple[str, ...]
    type: str = one_of(ConceptType)
    definition: str
    coverage: str = one_of(Coverage)
    tags: tuple[Tag, ...]
    confidence: float


class Claim(Model):
    quote: str
    start: str
    type: str = one_of(RelationType)
    end: str
    confidence: float


class PassageFindings(Model):
    number: int
    concepts: tuple[Finding, ...]
    relations: tuple[Claim, ...]
    objectives: tuple[NotedObjective, ...]
    sessions: tuple[NotedSession, ...]


class Reading(Model):
    passages: tuple[PassageFindings, ...]
