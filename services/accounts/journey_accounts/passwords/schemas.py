from typing import Literal
from uuid import UUID

from pydantic import Field, SecretStr

from journey_accounts.people.schemas import Password
from journey_contracts.base import Model, Name
from journey_contracts.email_addresses import Email
from journey_contracts.roles import Role


class Address(Model):
    email: Email


class ChosenPassword(Model):
    code: SecretStr = Field(max_length=255)
    """From an invitation, a registration or a reset."""
    password: Password
    name: Name | None = None
    """Needed only by someone who is registering."""


class PasswordChange(Model):
    current: SecretStr = Field(max_length=1024)
    password: Password


class Registering(Model):
    role: Literal[Role.FACULTY, Role.ADVISOR, Role.STUDENT] = Role.STUDENT
    """It comes with no courses and no advisees."""


class RegistrationDomain(Model):
    institution: UUID
    domain: str
    role: Role


class OpenDomain(RegistrationDomain):
    etag: str
    """Of all the school's open domains."""
