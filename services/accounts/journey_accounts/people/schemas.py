from typing import Annotated, Literal, NamedTuple
from uuid import UUID

from pydantic import AfterValidator, Field, SecretStr

from journey_accounts.invitations.schemas import Access, AccessState, Invitation
from journey_contracts.base import Model, Name
from journey_contracts.email_addresses import Email
from journey_contracts.people import Person
from journey_contracts.roles import Role

Password = Annotated[SecretStr, Field(min_length=12, max_length=1024)]
SchoolRole = Literal[Role.ADMIN, Role.FACULTY, Role.ADVISOR, Role.STUDENT]
OutsideIds = Annotated[dict[Annotated[Name, AfterValidator(str.lower)], Name], Field(max_length=20)]


class Newcomer(Model):
    name: Name
    email: Email
    password: Password | None = Field(default=None, description="Leave it out to invite them.")


class AddedPerson(Person):
    invitation: Invitation | None = None


class NewPerson(Newcomer):
    role: SchoolRole
    outside_ids: OutsideIds = Field(default_factory=dict)


class PersonChange(Model):
    """What is left out stays as it is."""

    name: Name | None = None
    email: Email | None = None
    """Changed together with the name, it ends their password."""
    role: SchoolRole | None = None
    """A new role ends their courses, unless it is between faculty and admin."""
    active: bool | None = None
    """False ends their sign-ins. What they decided keeps their name."""
    outside_ids: OutsideIds | None = None


class PersonView(Person):
    etag: str
    """Of their name, address, role, outside ids and whether they are active."""
    duties_etag: str
    """Of their courses, sections and advisors."""
    terms: dict[UUID, str] = Field(default_factory=dict)
    """The name of the term of each enrolment's offering, where it has one."""
    access: Access | None = None
    """Only an admin is told."""


class PeopleFilter(NamedTuple):
    people: tuple[UUID, ...] | None = None
    role: Role | None = None
    course: UUID | None = None
    offering: UUID | None = None
    any_term: bool = False
    access: AccessState | None = None
    text: str | None = None


class Headcount(Model):
    course: UUID
    role: Role
    people: int
