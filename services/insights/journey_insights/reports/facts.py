"""All that a report says, gathered before a word of it is written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import Field, model_validator

from journey_contracts.base import Model, Name
from journey_contracts.courses import MappableEdition, MappedFramework
from journey_contracts.graph import OwnerSync
from journey_insights.compliance.colours import Alignment
from journey_insights.compliance.evidence import Evidence
from journey_insights.compliance.names import Names
from journey_insights.coverage.heatmap import Heatmap
from journey_insights.graph.scope import Narrowing
from journey_runtime import Problem


class NewReport(Narrowing):
    title: Name = "Curriculum coverage report"
    frameworks: tuple[MappedFramework, ...] = Field(
        default=(MappedFramework.LCME,), min_length=1, max_length=len(MappedFramework)
    )
    standards: tuple[Name, ...] = Field(default=(), max_length=200)
    """Only these standards or elements of the one framework, by their codes."""
    edition: Name | None = None
    """Of the one framework. By default, the one that most mappings were made in."""

    @model_validator(mode="after")
    def _standards_are_of_one_framework(self) -> Self:
        if (self.standards or self.edition) and len(set(self.frameworks)) > 1:
            raise ValueError("choose one framework to go with those standards or that edition")
        return self


class Issue(Model):
    issued_at: datetime
    scope: str
    school_year: str | None
    editions: dict[str, str]
    """By framework."""
    unsynced_changes: int
    """How many the graph lacked at the time. The report says so on its first page."""
    term: str | None = None


@dataclass(frozen=True)
class Facts:
    id: UUID
    request: NewReport
    school: str
    zone: ZoneInfo
    requested_by: str
    issue: Issue
    sync: Sequence[OwnerSync]
    heatmap: Heatmap
    low_coverage: float
    alignments: Sequence[Alignment]
    evidence: Evidence
    names: Names

    def in_zone(self, moment: datetime | str) -> datetime:
        parsed = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
        return parsed.astimezone(self.zone)


def require_standards(standards: Sequence[str], editions: Sequence[MappableEdition]) -> None:
    entries = (entry for edition in editions for entry in edition.entries)
    known = {(code or "").casefold() for entry in entries for code in (entry.code, entry.parent)}
    if unknown := [code for code in standards if code.casefold() not in known]:
        detail = f"The framework has no {', '.join(unknown)}. Use the codes that Compliance shows."
        raise Problem(422, "invalid-request", detail)


def narrowed(aligned: Alignment, standards: Sequence[str]) -> Alignment:
    if not standards:
        return aligned
    require_standards(standards, [aligned.edition])
    wanted = {code.casefold() for code in standards}
    chosen = [
        each
        for each in aligned.entries
        if wanted & {each.coverage.code.casefold(), (each.coverage.group or "").casefold()}
    ]
    return replace(aligned, entries=chosen)
