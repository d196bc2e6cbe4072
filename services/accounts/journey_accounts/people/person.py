"""A person, and what each change of one means for their rights."""

from collections.abc import Iterator
from typing import Annotated, Literal
from uuid import UUID

from pydantic import AfterValidator, Field, SecretStr

from journey_contracts.base import Name, next_version
from journey_contracts.reports import ActionAudited
from journey_contracts.roles import Rights, Role
from journey_contracts.students import StudentChanged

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
        return self.changed(role=role, courses=(), directs=(), advisors=(), sections={})

    def in_course(
        self, course: UUID, member: bool, directs: bool = False, section: str | None = None
    ) -> "Person":
        others = {key: name for key, name in self.sections.items() if key != course}
        return self.changed(
            sections=others | {course: section} if member and section else others,
            courses=with_or_without(self.courses, course, member),
            directs=with_or_without(self.directs, course, member and directs),
        )


def with_or_without(ids: tuple[UUID, ...], one: UUID, wanted: bool) -> tuple[UUID, ...]:
    return tuple(sorted({*ids, one} if wanted else {*ids} - {one}))


def as_student(person: Person) -> StudentChanged:
    return StudentChanged(
        student=person.id,
        version=next_version(),
        courses=person.courses if person.active and person.role is Role.STUDENT else (),
        sections=person.sections,
        advisors=person.advisors,
        outside_ids=person.outside_ids,
    )


def audit_of(before: Person | None, after: Person) -> Iterator[ActionAudited]:
    """It holds no names or addresses, because it travels through Kafka."""

    def entry(action: str, detail: str | None = None, course: UUID | None = None) -> ActionAudited:
        return ActionAudited(action=action, target=after.id, course=course, detail=detail)

    if before is None:
        yield entry("person.added", after.role)
        before = after.changed(courses=(), directs=(), advisors=())
    if before.role != after.role:
        yield entry("role.changed", f"{before.role} to {after.role}")
    if before.active != after.active:
        yield entry("person.reactivated" if after.active else "person.deactivated")
    edited = [
        f
        for f in ("name", "email", "outside_ids", "sections")
        if getattr(before, f) != getattr(after, f)
    ]
    if edited:
        yield entry("person.edited", ", ".join(edited))
    for one, other, verb in ((before, after, "removed"), (after, before, "added")):
        member = "student" if one.role is Role.STUDENT else "teacher"
        for course in sorted({*one.courses} - {*other.courses}):
            yield entry(f"{member}.{verb}", course=course)
        for course in sorted({*one.directs} - {*other.directs}):
            yield entry(f"director.{verb}", course=course)
        for advisor in sorted({*one.advisors} - {*other.advisors}):
            yield entry(f"advisor.{verb}", str(advisor))
