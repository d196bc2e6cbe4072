"""A plan's ILOs and objectives, as other services keep them."""

from journey_contracts.base import in_event_batches
from journey_contracts.courses import Ilo, Objective
from journey_contracts.outlines import OutlineChanged, UnapprovedObjective
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Slo


def outline_events(plan: Plan) -> list[OutlineChanged]:
    ilos = [Ilo(**dict(ilo)) for ilo in plan.ordered_ilos]
    batches = in_event_batches([*ilos, *(_objective(plan, slo) for slo in plan.ordered_slos)])
    return [
        OutlineChanged(
            course=plan.course.id,
            offering=plan.offering.id,
            version=0,
            batch=number,
            batches=len(batches),
            ilos=tuple(entry for entry in entries if isinstance(entry, Ilo)),
            objectives=tuple(entry for entry in entries if isinstance(entry, Objective)),
            unapproved=tuple(entry for entry in entries if isinstance(entry, UnapprovedObjective)),
        )
        for number, entries in enumerate(batches)
    ]


def _objective(plan: Plan, slo: Slo) -> Objective | UnapprovedObjective:
    if not slo.is_approved:
        return UnapprovedObjective(id=slo.id, code=slo.code, text=slo.text)
    session = plan.session_of(slo)
    return Objective(
        id=slo.id,
        code=slo.code,
        text=slo.text,
        session=session.title if session else None,
        week=session.week if session else None,
        bloom=int(slo.bloom.target) if slo.bloom else None,
        concepts=slo.concept_ids,
    )
