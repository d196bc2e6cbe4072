"""A new offering that starts as a copy of the last. Approvals keep their people and times."""

import datetime
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from uuid import UUID

from journey_contracts.base import derived_id
from journey_contracts.formatting import listed, shortened
from journey_curriculum.frameworks.editions import ImportedEdition
from journey_curriculum.ilos.rules import plan_under
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import (
    Approval,
    Asking,
    EntryState,
    IloRecord,
    LinkState,
    Offering,
    R,
    Signature,
    Slo,
    changed,
)
from journey_curriculum.teaching.schemas import Placement
from journey_curriculum.terms.schemas import AcademicTerm

_MOST_NAMED = 3


class _NamedFields(NamedTuple):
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
            mapping if mapping.state is EntryState.WAITING else changed(mapping, doubt=None)
            for mapping in ilo.mappings
        )
        plan.put(copy(ilo, mappings=mappings))
    for session in old.sessions.values():
        date = _shifted(session.date, shift)
        moved = copy(session, section=derived_id(offering, session.section), date=date)
        plan.put(changed(moved, queued=session.status is Approval.PROPOSED))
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
        as_copied = _edited_fields(copy)
        copy = plan_under(copy, edition, Signature(by="", at=edition.imported_at))
        if _edited_fields(copy) != as_copied:
            changes.append(
                f"been moved to the edition “{edition.edition}” of {edition.name} "
                "(undo that import first)"
            )
    before = _edited_fields(copy)
    for part, stated in _edited_fields(new).items():
        if names := _differing(before[part], stated):
            changes.append(f"changed {part} ({names})")
    copied = {(placed.chunk, placed.stated) for placed in old_placements}
    if {(placed.chunk, placed.stated) for placed in new_placements if placed.stated} - copied:
        changes.append("passages that were moved")
    return changes


def _shift_made(old: Plan, new: Plan) -> datetime.timedelta | None:
    """Not from the terms' dates, which may have been corrected since."""
    for session in old.sessions.values():
        copy = new.sessions.get(derived_id(new.offering.id, session.id))
        if session.date and copy and copy.date:
            return copy.date - session.date
    return None


def _editions_since(old: Plan) -> list[ImportedEdition]:
    since = old.offering.rolled_over_at
    return [
        edition
        for edition in old.frameworks.values()
        if isinstance(edition, ImportedEdition) and since and edition.imported_at > since
    ]


def _differing(before: Mapping[UUID, _NamedFields], after: Mapping[UUID, _NamedFields]) -> str:
    either = {**before, **after}
    names = sorted(
        fields.name for key, fields in either.items() if before.get(key) != after.get(key)
    )
    named = [f"“{shortened(name, 40)}”" for name in names[:_MOST_NAMED]]
    more = len(names) - len(named)
    return listed([*named, f"{more} more"] if more else named)


def _edited_fields(plan: Plan) -> dict[str, dict[UUID, _NamedFields]]:
    return {
        "sections": {key: _NamedFields(section.name, ()) for key, section in plan.sections.items()},
        "ILOs": {key: _NamedFields(ilo.code, _ilo_fields(ilo)) for key, ilo in plan.ilos.items()},
        "sessions": {
            key: _NamedFields(session.title, session.stated)
            for key, session in plan.sessions.items()
        },
        "objectives": {
            key: _NamedFields(slo.text, _objective_fields(slo)) for key, slo in plan.slos.items()
        },
    }


def _ilo_fields(ilo: IloRecord) -> object:
    decided = {(mapping.node, mapping.decided) for mapping in ilo.mappings if mapping.decided}
    return ilo.text, decided


def _objective_fields(slo: Slo) -> object:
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
    fits_no_ilo = slo.asking.with_approval and slo.asking.chosen is None
    return {
        "session": slo.session and derived_id(offering, slo.session),
        "asking": Asking(answered=True, with_approval=True) if fits_no_ilo else Asking(),
        "suggestions": tuple(
            changed(suggestion, target=str(derived_id(offering, suggestion.target)))
            for suggestion in slo.suggestions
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
