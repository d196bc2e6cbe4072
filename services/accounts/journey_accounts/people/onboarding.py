"""Adds someone, who either is given a password or is invited to choose one."""

from dataclasses import dataclass
from typing import Self
from uuid import uuid4

from journey_accounts.deps import Deps
from journey_accounts.invitations.invite import await_delivery, invite
from journey_accounts.invitations.schemas import Invitation
from journey_accounts.people import store
from journey_accounts.people.changes import save_people
from journey_accounts.people.schemas import Newcomer
from journey_accounts.sign_in import store as sign_ins
from journey_contracts.people import Person
from journey_contracts.roles import Role
from journey_runtime import Work
from journey_runtime.http import RequestContext


@dataclass
class Onboarding:
    """Keeps the invitation apart, as its code must stay out of the stored idempotent reply."""

    ctx: RequestContext[Deps]
    password_hash: str | None = None
    invited: tuple[Person, Invitation] | None = None

    @classmethod
    async def of(cls, ctx: RequestContext[Deps], new: Newcomer) -> Self:
        """Hashing takes long, so it comes before the work."""
        return cls(ctx, await ctx.deps.passwords.hash(new.password) if new.password else None)

    async def add(self, work: Work, new: Newcomer, role: Role) -> Person:
        person = Person(id=uuid4(), institution=work.institution, **dict(new) | {"role": role})
        await store.lock_people(work)
        await save_people(work, [(None, person)])
        if self.password_hash:
            await sign_ins.set_password(work, person, self.password_hash)
        else:
            self.invited = person, await invite(work, person, by_mail=self.ctx.deps.sends_mail)
        return person

    async def invitation(self) -> Invitation | None:
        """Once the work has committed."""
        return await await_delivery(self.ctx, *self.invited) if self.invited else None
