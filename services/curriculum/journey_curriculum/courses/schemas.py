from uuid import UUID

from pydantic import AwareDatetime, computed_field

from journey_contracts.base import Model, Name
from journey_contracts.courses import Course
from journey_curriculum.plans.records import CourseSection
from journey_runtime.http import etag_of


class NewCourse(Model):
    code: Name
    title: Name
    block: UUID | None = None
    track: UUID | None = None
    term: UUID | None = None
    """That of the current offering, which stays if this is left out. To teach the course again
    in another term, roll it over."""


class CourseDetails(Course):
    block: UUID | None
    track: UUID | None
    offering: UUID
    """The one that is being taught. Only it can be changed."""
    term: UUID | None
    recorded_at: AwareDatetime | None = None
    """If its school year has ended, when its record was taken. Later changes are not in that."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        return etag_of(self.code, self.title, self.block, self.track, self.term)


class NewSection(Model):
    name: Name


class SectionDetails(CourseSection):
    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        return etag_of(self.name)
