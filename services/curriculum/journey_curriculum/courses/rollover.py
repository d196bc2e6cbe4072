"""A new offering that starts as a copy of the last. Approvals keep their people and times."""

import datetime
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from uuid import UUID

from journey_contracts.base import derived_id
from journey_contracts.formatting import listed, shortened
from journey_curriculum.frameworks.editions import OwnEdition
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import (
    Approval,
    Asking,
    EntryState,
    LinkState,
    Offering,
    Signature,
    Slo,
)
from journey_curriculum.school.terms import AcademicTerm
from journey_curriculum.storage import R, changed
from journey_curriculum.tables.editions import plan_under
from journey_curriculum.teaching.placements import Placement

_MOST_NAMED = 3


class _Stated(NamedTuple):
    name: str
    rest: object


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


def changes_since_rollover(
    old: Plan, new: Plan, old_placements: Iterable[Placement], new_placements: Iterable[Placement]
) -> list[str]:
    """What people and documents have changed in the copy. Software's suggestions come again."""
    offering = new.offering
    copy = rolled_over(old, offering.id, offering.term or offering.id, _shift_made(old, new))
    changes = []
    for edition in _editions_since(old):
        as_copied = _as_stated(copy)
        copy = plan_under(copy, edition, Signature(by="", at=edition.imported_at))
        if _as_stated(copy) != as_copied:
            changes.append(
                f"been moved to the edition “{edition.edition}” of {edition.name} "
                "(undo that import first)"
            )
    before = _as_stated(copy)
    for part, stated in _as_stated(new).items():
        if names := _differing(before[part], stated):
            changes.append(f"changed {part} ({names})")
    moved = {(held.chunk, held.stated) for held in new_placements if held.stated}
    if moved - {(held.chunk, held.stated) for held in old_placements}:
        changes.append("passages that were moved")
    return changes


def _shift_made(old: Plan, new: Plan) -> datetime.timedelta | None:
    """Not from the terms' dates, which may have been corrected since."""
    for session in old.sessions.values():
        copy = new.sessions.get(derived_id(new.offering.id, session.id))
        if session.date and copy and copy.date:
            return copy.date - session.date
    return None


def _editions_since(old: Plan) -> list[OwnEdition]:
    since = old.offering.rolled_over_at
    return [
        edition
        for edition in old.frameworks.values()
        if isinstance(edition, OwnEdition) and since and edition.imported_at > since
    ]


def _differing(before: Mapping[UUID, _Stated], after: Mapping[UUID, _Stated]) -> str:
    either = {**before, **after}
    names = sorted(held.name for key, held in either.items() if before.get(key) != after.get(key))
    named = [f"“{shortened(name, 40)}”" for name in names[:_MOST_NAMED]]
    more = len(names) - len(named)
    return listed([*named, f"{more} more"] if more else named)


def _as_stated(plan: Plan) -> dict[str, dict[UUID, _Stated]]:
    return {
        "sections": {key: _Stated(section.name, ()) for key, section in plan.sections.items()},
        "ILOs": {
            key: _Stated(
                ilo.code, (ilo.text, {(m.node, m.decided) for m in ilo.mappings if m.decided})
            )
            for key, ilo in plan.ilos.items()
        },
        "sessions": {
            key: _Stated(held.title, (held.week, held.date, held.section, held.status))
            for key, held in plan.sessions.items()
        },
        "objectives": {
            key: _Stated(slo.text, _objective_as_stated(slo)) for key, slo in plan.slos.items()
        },
    }


def _objective_as_stated(slo: Slo) -> object:
    tags = (slo.bloom, *slo.ume, *slo.concepts)
    return (
        (slo.code, slo.text, slo.status, slo.is_approved and slo.session),
        {(link.ilo, link.state, link.mapped, link.decided) for link in slo.fulfills},
        {tag.stated for tag in tags if tag and tag.stated},
    )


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
