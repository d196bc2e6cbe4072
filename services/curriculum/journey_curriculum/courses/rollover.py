"""A new offering that starts as a copy of the last. Approvals keep their people and times."""

import datetime
from uuid import UUID

from journey_contracts.base import derived_id
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import (
    Approval,
    Asking,
    EntryState,
    LinkState,
    Offering,
    Slo,
)
from journey_curriculum.school.terms import AcademicTerm
from journey_curriculum.storage import R, changed


def days_between(last: AcademicTerm | None, new: AcademicTerm) -> datetime.timedelta | None:
    """In whole weeks, so that a Monday's session stays on a Monday."""
    if last is None or last.starts is None or new.starts is None:
        return None
    return datetime.timedelta(weeks=round((new.starts - last.starts).days / 7))


def rolled_over(old: Plan, offering: UUID, term: UUID, shift: datetime.timedelta | None) -> Plan:
    """Without a shift, sessions keep their weeks and lose their dates.

    What was decided in the queue gets no task again, and what was waiting there does.
    """

    def copy(record: R, **fields: object) -> R:
        return changed(record, id=derived_id(offering, record.id), offering=offering, **fields)

    plan = Plan(
        changed(old.course, offering=offering),
        Offering(id=offering, course=old.course.id, term=term, number=old.offering.number + 1),
        old.frameworks,
        old.second_person,
    )
    for section in old.sections.values():
        plan.put(copy(section))
    for ilo in old.ilos.values():
        mappings = tuple(
            each if each.state is EntryState.WAITING else changed(each, doubt=None)
            for each in ilo.mappings
        )
        plan.put(copy(ilo, mappings=mappings))
    for session in old.sessions.values():
        plan.put(
            copy(
                session,
                section=derived_id(offering, session.section),
                date=_shifted(session.date, shift),
                queued=session.status is Approval.PROPOSED,
            )
        )
    for slo in old.slos.values():
        plan.put(copy(slo, **_links(slo, offering), queued=slo.status is Approval.PROPOSED))
    return plan


def _shifted(date: datetime.date | None, shift: datetime.timedelta | None) -> datetime.date | None:
    try:
        return date + shift if date and shift is not None else None
    except OverflowError:
        return None


def _links(slo: Slo, offering: UUID) -> dict[str, object]:
    return {
        "session": slo.session and derived_id(offering, slo.session),
        "asking": Asking(),
        "suggestions": tuple(
            changed(each, target=str(derived_id(offering, each.target))) for each in slo.suggestions
        ),
        "fulfills": tuple(
            changed(
                link,
                ilo=derived_id(offering, link.ilo),
                reassigned_to=None,
                queued=link.state is LinkState.MAPPED,
            )
            for link in slo.fulfills
        ),
    }
