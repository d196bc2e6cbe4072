"""What accounts tells other services about a whole school."""

from uuid import UUID

from pydantic import AwareDatetime, Field

from journey_contracts.base import Event, StateEvent


class InstitutionChanged(StateEvent):
    """A school's name and time zone."""

    event_type = "journey.institution.changed.v1"
    keyed_by = "institution"
    senders = ("accounts",)
    read_your_writes = True

    institution: UUID
    name: str
    time_zone: str
    """An IANA name. It is UTC until an admin has chosen one."""


class BudgetChanged(StateEvent):
    """A school's monthly limit on paid calls, and what accounts has counted against it."""

    event_type = "journey.budget.changed.v1"
    keyed_by = "institution"
    senders = ("accounts",)
    read_your_writes = True

    institution: UUID
    monthly_dollars: float | None = None
    """Null means no limit, and then the other fields say nothing."""
    time_zone: str = "UTC"
    """The one in which a month begins."""
    month_start: AwareDatetime | None = None
    spent_dollars: float = 0
    """In the month that begins at `month_start`."""
    counted_until: dict[str, AwareDatetime] = Field(default_factory=dict)
    """By service, the time of its last cost in `spent_dollars`."""


class AuditNamesRequested(Event):
    """The audit log has no names for these concepts, questions, exams or documents."""

    event_type = "journey.audit-names.requested.v1"
    senders = ("accounts",)

    targets: tuple[UUID, ...] = Field(min_length=1)

    @property
    def key(self) -> str:
        return str(self.targets[0])


class AuditNamesFound(Event):
    """What one service calls those of the requested targets that it owns."""

    event_type = "journey.audit-names.found.v1"
    senders = ("exams", "extract", "ingest", "item-bank")

    names: dict[UUID, str] = Field(min_length=1)

    @property
    def key(self) -> str:
        return str(min(self.names))
