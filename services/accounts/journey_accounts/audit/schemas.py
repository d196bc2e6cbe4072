from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from pydantic import computed_field

from journey_accounts.audit import wording
from journey_contracts.base import Model


class AuditEntry(Model):
    id: UUID
    at: datetime
    actor: str
    actor_name: str | None
    """Where the actor is a person of the school."""
    action: str
    target: UUID
    target_name: str | None
    course: UUID | None
    detail: str | None
    who: str
    """The actor, whoever it is. This, `did`, `about` and `note` are the entry in words."""
    about: str | None
    note: str | None
    course_code: str | None
    mentions: UUID | None
    """Someone or something else that the detail names by id."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def did(self) -> str:
        return wording.action_in_words(self.action)


class AuditFilter(NamedTuple):
    actor: str | None
    action: str | None
    target: UUID | None
    course: UUID | None
    since: datetime | None
    before: datetime | None
    text: str | None
