"""A course, as curriculum describes it to others."""

from uuid import UUID

from journey_contracts.base import Model


class Course(Model):
    id: UUID
    code: str
    """The school's own code, such as PHARM-201. Outside systems name a course by it."""
    title: str


class Ilo(Model):
    """An institutional learning outcome."""

    id: UUID
    code: str
    text: str


class CourseOutcomes(Model):
    course: Course
    ilos: tuple[Ilo, ...]
