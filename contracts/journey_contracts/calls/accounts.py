"""What other services ask accounts, which alone keeps people's names and addresses."""

from uuid import UUID

from journey_contracts.base import Model, Name
from journey_contracts.calls.endpoint import Endpoint
from journey_contracts.roles import Rights, Role


class NamesRequest(Model):
    people: tuple[UUID, ...]


class RightsRequest(Model):
    person: UUID


class ContactsRequest(Model):
    """Those named and those in the roles, if they are active."""

    people: tuple[UUID, ...] = ()
    roles: tuple[Role, ...] = ()
    course: UUID | None = None
    """It narrows faculty and students to the course's own."""
    directors: bool = False


class Contact(Model):
    id: UUID
    email: str


class CourseStudentsRequest(Model):
    course: UUID


class CourseStudent(Contact):
    outside_ids: dict[str, str]


class Guest(Model):
    """An instructor who has no account."""

    id: UUID
    name: Name


class InstructorsRequest(Model):
    new_guests: tuple[Guest, ...] = ()
    """To add first. One whose id is known keeps the name that they have."""


class Instructor(Model):
    id: UUID
    name: str
    email: str | None
    """Null for a guest."""
    active: bool


# Call it through journey_school.people. Someone who is unknown or erased is left out.
NAMES = Endpoint(
    "accounts",
    "/internal/people/names",
    NamesRequest,
    dict[UUID, str],
    callers=("curriculum", "exams", "insights", "item-bank", "mastery", "notifications", "review"),
    largest_body=16 * 2**20,
    timeout_seconds=10,
)
# It answers 404 for someone who is unknown or deactivated.
RIGHTS = Endpoint("accounts", "/internal/people/rights", RightsRequest, Rights, callers=("review",))
CONTACTS = Endpoint(
    "accounts",
    "/internal/people/contacts",
    ContactsRequest,
    list[Contact],
    callers=("notifications",),
)
# In the name of an admin, or of a teacher of the course. It lists the students of every term.
COURSE_STUDENTS = Endpoint(
    "accounts",
    "/internal/courses/students",
    CourseStudentsRequest,
    list[CourseStudent],
    callers=("mastery",),
)
# All the staff and guests.
INSTRUCTORS = Endpoint(
    "accounts",
    "/internal/people/instructors",
    InstructorsRequest,
    list[Instructor],
    callers=("curriculum",),
    largest_body=16 * 2**20,
    timeout_seconds=10,
)
