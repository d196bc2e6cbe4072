"""Which objectives are a document's, and how far they have come."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from uuid import UUID

from journey_contracts.syllabi import SyllabusRead
from journey_curriculum.lectures.schemas import LectureProgress
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Approval, LinkState, Slo, text_key


def objectives_by_document(
    plan: Plan, reads: Iterable[SyllabusRead], sessions: Mapping[UUID, UUID]
) -> dict[UUID, list[Slo]]:
    """Words that two documents state are one objective, which both of them have."""
    slos = plan.ordered_slos
    known = {text_key(slo.text): slo for slo in slos}
    known |= {text_key(slo.origin.wording): slo for slo in slos if slo.origin}
    found: dict[UUID, dict[UUID, Slo]] = defaultdict(dict)
    for read in reads:
        for stated in read.objectives:
            if slo := known.get(text_key(stated.text)):
                found[read.document][slo.id] = slo
    in_session: dict[UUID | None, dict[UUID, Slo]] = defaultdict(dict)
    for slo in slos:
        if slo.status is Approval.REJECTED:
            continue
        in_session[slo.session][slo.id] = slo
        if slo.origin:
            # An approved objective stays when a new version no longer states it.
            found[slo.origin.document][slo.id] = slo
    for document, session in sessions.items():
        found[document] |= in_session[session]
    return {document: list(own.values()) for document, own in found.items()}


def progress_of(
    plan: Plan, document: UUID, slos: Sequence[Slo], session: UUID | None
) -> LectureProgress:
    links = Counter(link.state for slo in slos for link in slo.live_links)
    return LectureProgress(
        document=document,
        session_title=plan.name_of(session) if session else None,
        proposed=sum(slo.status is Approval.PROPOSED for slo in slos),
        to_verify=links[LinkState.MAPPED],
        verified=links[LinkState.VERIFIED],
    )
