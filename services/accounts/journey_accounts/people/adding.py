"""Adds someone, who either is given a password or is invited to choose one."""

from dataclasses import dataclass
from uuid import uuid4

from pydantic import Field

from journey_accounts import credentials
from journey_accounts.joining.invitations import Invitation, invite, outcome_of
from journey_accounts.people import store
from journey_accounts.people.person import Password, Person
from journey_accounts.signing_in.store import set_password
from journey_contracts.base import Model, Name
from journey_contracts.email_addresses import Email
from journey_contracts.roles import Role
from journey_runtime import Runtime, Work
from journey_runtime.http import RequestContext


class Newcomer(Model):
    name: Name
    email: Email
    password: Password | None = Field(default=None, description="Leave it out to invite them.")


class AddedPerson(Person):
    invitation: Invitation | None = None


@dataclass
class Adding:
    """Keeps the invitation apart, as its code must stay out of the stored idempotent reply."""

    new: Newcomer
    hashed: str | None
    invited: tuple[Person, Invitation] | None = None

    @classmethod
    async def of(cls, runtime: Runtime, new: Newcomer) -> "Adding":
        password = new.password and new.password.get_secret_value()
        return cls(new, await credentials.hash_password(runtime, password) if password else None)

    async def add(
        self, work: Work, role: Role, outside_ids: dict[str, str] | None = None
    ) -> Person:
        person = Person(
            id=uuid4(),
            institution=work.institution,
            name=self.new.name,
            email=self.new.email,
            role=role,
            outside_ids=outside_ids or {},
        )
        await store.lock_people(work)
        await store.save(work, [(None, person)])
        if self.hashed:
            await set_password(work, person, self.hashed)
        else:
            self.invited = person, await invite(work, person)
        return person

    async def outcome(self, ctx: RequestContext) -> Invitation | None:
        """Once the work has committed."""
        return await outcome_of(ctx, *self.invited) if self.invited else None
