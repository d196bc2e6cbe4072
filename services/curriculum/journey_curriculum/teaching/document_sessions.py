"""What follows when a person says that a document is one class session."""

from collections import Counter
from collections.abc import Collection, Iterable
from uuid import UUID

from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Approval, ClassSession, changed, text_key
from journey_curriculum.teaching.schemas import Placement, Placing
from journey_runtime.http import etag_of


def placing_of(placements: Iterable[Placement], documents: Collection[UUID]) -> Placing:
    own = [placement for placement in placements if placement.document in documents]
    own.sort(key=lambda placement: placement.id)
    stated = {placement.chunk: placement.session for placement in own if placement.stated}
    whole = next((placement for placement in own if placement.with_document), None)
    found = Counter(placement.session for placement in own if not placement.stated)
    return Placing(
        sessions=list(dict.fromkeys(stated.values())),
        session=whole.session if whole else None,
        is_stated=whole is not None,
        suggested=max(found, key=found.__getitem__, default=None),
        etag=etag_of(stated),
    )


def sessions_titled(plan: Plan, title: str) -> list[ClassSession]:
    return [
        session
        for session in plan.ordered_sessions
        if session.status is not Approval.REJECTED and text_key(session.title) == text_key(title)
    ]


def move_objectives(
    plan: Plan, document: UUID, former: Collection[UUID | None], session: UUID | None
) -> None:
    """Those that the document states, except any that a person has put in some other session."""
    for slo in list(plan.slos.values()):
        follows = not slo.is_approved or slo.session is None or slo.session in former
        if slo.origin and slo.origin.document == document and follows:
            plan.put(changed(slo, session=session, former_session=None))
