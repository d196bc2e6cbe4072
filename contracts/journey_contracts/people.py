"""A person's account, and how their courses follow from their role and their enrolments."""

from collections.abc import Iterable
from uuid import UUID

from pydantic import Field

from journey_contracts.courses import CourseChanged
from journey_contracts.roles import Rights, Role
from journey_contracts.students import Enrolment

TEACHING = (Role.FACULTY, Role.ADMIN)
ADVISING = (Role.ADVISOR, Role.FACULTY)


class Person(Rights):
    id: UUID
    institution: UUID
    name: str
    email: str
    active: bool = True
    advisors: tuple[UUID, ...] = ()
    sections: dict[UUID, str] = Field(default_factory=dict)
    """The name of a student's section, by course. With none, they are in the course's first."""
    enrolments: tuple[Enrolment, ...] = ()
    """Of every term. A student's `courses` and `sections` are those that have not ended."""
    outside_ids: dict[str, str] = Field(default_factory=dict)
    """By the system's name, in lower case."""

    def changed(self, **changes: object) -> "Person":
        return self.model_copy(update=changes)

    def in_role(self, role: Role) -> "Person":
        """A student's courses must never become a teacher's."""
        if role == self.role:
            return self
        if role in TEACHING and self.role in TEACHING:
            return self.changed(role=role)
        # The rosters of terms that have ended keep them.
        ended = tuple(enrolment for enrolment in self.enrolments if enrolment.ended)
        person = self.changed(role=role, courses=(), directs=(), advisors=(), sections={})
        return person._with_all(ended)

    def teaching(self, course: UUID, teaches: bool, directs: bool = False) -> "Person":
        return self.changed(
            courses=with_or_without(self.courses, course, teaches),
            directs=with_or_without(self.directs, course, teaches and directs),
        )

    def enrolments_in(self, course: UUID) -> list[Enrolment]:
        return [enrolment for enrolment in self.enrolments if enrolment.course == course]

    def section_in(self, offering: UUID) -> str | None:
        sections = {enrolment.offering: enrolment.section for enrolment in self.enrolments}
        return sections.get(offering)

    def enrolled(
        self, course: CourseChanged, offering: UUID, section: str | None, ended: bool = False
    ) -> "Person":
        new = Enrolment(course=course.course, offering=offering, section=section, ended=ended)
        others = [
            other for other in self.enrolments_in(course.course) if other.offering != offering
        ]
        return self.with_enrolments(course, [*others, new])

    def with_enrolments(self, course: CourseChanged, enrolments: Iterable[Enrolment]) -> "Person":
        """All that they are to have in that course."""
        key = course.course
        others = [enrolment for enrolment in self.enrolments if enrolment.course != key]
        if self.role is not Role.STUDENT:
            return self._with_all(
                [*others, *(enrolment for enrolment in enrolments if enrolment.ended)]
            )
        numbers = {offering.id: offering.number for offering in course.offerings}
        in_order = sorted(enrolments, key=lambda enrolment: numbers[enrolment.offering])
        running = [enrolment for enrolment in in_order if not enrolment.ended]
        sections = {other: name for other, name in self.sections.items() if other != key}
        if running and running[-1].section:
            sections[key] = running[-1].section
        courses = with_or_without(self.courses, key, bool(running))
        return self.changed(courses=courses, sections=sections)._with_all([*others, *in_order])

    def _with_all(self, enrolments: Iterable[Enrolment]) -> "Person":
        in_order = tuple(sorted(enrolments, key=lambda enrolment: enrolment.offering))
        taken = {enrolment.course for enrolment in in_order if self.role is Role.STUDENT}
        return self.changed(
            enrolments=in_order, past_courses=tuple(sorted(taken - {*self.courses}))
        )


def with_or_without(ids: tuple[UUID, ...], key: UUID, wanted: bool) -> tuple[UUID, ...]:
    return tuple(sorted({*ids, key} if wanted else {*ids} - {key}))
