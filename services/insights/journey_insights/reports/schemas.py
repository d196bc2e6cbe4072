from datetime import datetime
from typing import Literal, Self
from uuid import UUID

from pydantic import Field, model_validator

from journey_contracts.base import Model, Name
from journey_contracts.courses import MappedFramework
from journey_insights.graph.scope import ScopeFilter
from journey_runtime import Job


class NewReport(ScopeFilter):
    title: Name = "Curriculum coverage report"
    frameworks: tuple[MappedFramework, ...] = Field(
        default=(MappedFramework.LCME,), min_length=1, max_length=len(MappedFramework)
    )
    standards: tuple[Name, ...] = Field(default=(), max_length=200)
    """Only these standards or elements of the one framework, by their codes."""
    edition: Name | None = None
    """Of the one framework. By default, the one that most mappings were made in."""
    topics: tuple[Name, ...] = Field(default=(), max_length=100)
    """For each of these, the report says where it is taught."""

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
    has_hours: bool = False
    """Whether it has the file `hours`. Reports from 0.1.0 do not."""


class Report(Model):
    id: UUID
    status: Literal["preparing", "issued", "failed"]
    status_url: str
    """Its files are below this, at /files/ and then pdf, docx, csv, hours or topics."""
    request: NewReport
    requested_by: UUID
    requested_at: datetime
    problem: str | None
    issue: Issue | None


class IssueReport(Job):
    report: UUID
