"""A person, and what each change of one means for their rights."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Literal
from uuid import UUID

from pydantic import AfterValidator, Field, SecretStr

from journey_contracts.base import Name, next_version
from journey_contracts.common_events import ActionAudited
from journey_contracts.courses import CourseChanged
from journey_contracts.roles import Rights, Role
from journey_contracts.students import Enrolment, StudentChanged
from journey_files.text.characters import fold_heading

Password = Annotated[SecretStr, Field(min_length=12, max_length=1024)]
SchoolRole = Literal[Role.ADMIN, Role.FACULTY, Role.ADVISOR, Role.STUDENT]
System = Annotated[Name, AfterValidator(str.lower)]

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
            return self._with_all([*others, *(kept for kept in enrolments if kept.ended)])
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


def is_same_name(one: str, other: str) -> bool:
    """ "Example, Ann" is "Ann Example"."""
    return sorted(re.findall(r"\w+", fold_heading(one))) == sorted(
        re.findall(r"\w+", fold_heading(other))
    )


def with_or_without(ids: tuple[UUID, ...], one: UUID, wanted: bool) -> tuple[UUID, ...]:
    return tuple(sorted({*ids, one} if wanted else {*ids} - {one}))


def as_student(person: Person) -> StudentChanged:
    studies = person.active and person.role is Role.STUDENT
    return StudentChanged(
        student=person.id,
        version=next_version(),
        courses=person.courses if studies else (),
        enrolments=tuple(kept for kept in person.enrolments if studies or kept.ended),
        sections=person.sections,
        advisors=person.advisors,
        outside_ids=person.outside_ids,
    )


def audit_of(before: Person | None, after: Person) -> Iterator[ActionAudited]:
    """It holds no names or addresses, because it travels through Kafka."""

    def entry(action: str, detail: str | None = None, course: UUID | None = None) -> ActionAudited:
        return ActionAudited(action=action, target=after.id, course=course, detail=detail)

    if before is None:
        yield entry("person.added", after.role.replace("_", " "))
        before = after.changed(courses=(), directs=(), advisors=(), enrolments=())
    if before.role != after.role:
        yield entry("role.changed", f"{before.role} to {after.role}")
    if before.active != after.active:
        yield entry("person.reactivated" if after.active else "person.deactivated")
    edited = [
        label
        for field, label in (("name", "name"), ("email", "address"), ("outside_ids", "outside ids"))
        if getattr(before, field) != getattr(after, field)
    ]
    if edited:
        yield entry("person.edited", ", ".join(edited))
    earlier = {enrolment.offering: enrolment.section for enrolment in before.enrolments}
    for enrolment in after.enrolments:
        if earlier.get(enrolment.offering, enrolment.section) != enrolment.section:
            moved = f"to the section {enrolment.section}" if enrolment.section else "to no section"
            yield entry("person.edited", moved, enrolment.course)
    for one, other, verb in ((before, after, "removed"), (after, before, "added")):
        kept = {enrolment.offering for enrolment in other.enrolments}
        for enrolment in one.enrolments:
            if enrolment.offering not in kept:
                term = "for a term that has ended" if enrolment.ended else None
                yield entry(f"student.{verb}", term, enrolment.course)
        for course in sorted({*one.courses} - {*other.courses}) if one.role in TEACHING else ():
            yield entry(f"teacher.{verb}", course=course)
        for course in sorted({*one.directs} - {*other.directs}):
            yield entry(f"director.{verb}", course=course)
        for advisor in sorted({*one.advisors} - {*other.advisors}):
            yield entry(f"advisor.{verb}", str(advisor))
