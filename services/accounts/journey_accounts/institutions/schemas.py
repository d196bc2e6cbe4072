from datetime import datetime
from enum import StrEnum
from functools import cache
from typing import Annotated
from uuid import UUID
from zoneinfo import available_timezones

from pydantic import AfterValidator, computed_field

from journey_accounts.invitations.schemas import Access, Invitation
from journey_accounts.people.schemas import Newcomer
from journey_contracts.base import Model, Name, Note
from journey_contracts.email_addresses import Email
from journey_runtime.http import etag_of


class Institution(Model):
    id: UUID
    name: str


class ApplicationStatus(StrEnum):
    WAITING = "waiting"
    APPROVED = "approved"
    REFUSED = "refused"


class Application(Model):
    id: UUID
    school: str
    name: str
    email: str
    message: str | None
    status: ApplicationStatus
    created_at: datetime


class NewApplication(Model):
    school: Name
    name: Name
    """Of the person who would be its first admin."""
    email: Email
    message: Note | None = None


class NewInstitution(Model):
    name: Name
    admin: Newcomer


class OtherAddress(Model):
    email: Email | None = None
    """For the first admin, in place of one that is wrong or belongs to another school."""


class ListedApplication(Application):
    in_another_school: bool
    """Whether its address is, so that it can be approved only with another."""


class FirstAdmin(Model):
    email: str
    access: Access


class ListedInstitution(Institution):
    awaited_admin: FirstAdmin | None
    """While no one has entered the school."""


class FoundedInstitution(Institution):
    invitation: Invitation | None
    """Its first admin's."""


@cache
def _time_zones() -> dict[str, str]:
    return {name.casefold(): name for name in available_timezones() - {"localtime", "Factory"}}


def _known_time_zone(name: str) -> str:
    known = _time_zones().get(name.casefold().replace(" ", "_"))
    if known is None:
        raise ValueError("Name a time zone by its region and city, such as America/Chicago")
    return known


class SchoolChange(Model):
    """What is left out stays as it is."""

    name: Name | None = None
    time_zone: Annotated[Name, AfterValidator(_known_time_zone)] | None = None
    """An IANA name, such as America/Chicago."""


class School(Model):
    id: UUID
    name: str
    time_zone: str | None
    """Null until an admin has chosen one. UTC is used meanwhile."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        return etag_of(self.name, self.time_zone)

    @property
    def zone_name(self) -> str:
        return self.time_zone or "UTC"
