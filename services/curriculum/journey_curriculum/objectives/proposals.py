"""Sessions and objectives that syllabi and lectures state, as proposals in a plan."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any
from uuid import UUID

from journey_contracts.base import derived_id
from journey_contracts.documents import DocumentKind, Excerpt
from journey_contracts.syllabi import StatedObjective, StatedSession, SyllabusRead
from journey_curriculum.objectives.rules import bloom_of, remove_session
from journey_curriculum.plans.plan import MOST_SESSIONS, MOST_SLOS, Plan
from journey_curriculum.plans.records import Approval, ClassSession, Origin, Slo
from journey_curriculum.plans.store import COURSES, revising
from journey_curriculum.storage import changed, lock_curriculum
from journey_curriculum.wording import text_key
from journey_runtime import Work
from journey_runtime.read_models import BatchStatus, register_batch

# A textbook's objectives are its authors', and no promise of the course.
_PROPOSING = (DocumentKind.SYLLABUS, DocumentKind.LECTURE)


async def on_syllabus_read(read: SyllabusRead, work: Work) -> None:
    await lock_curriculum(work)
    copy = derived_id(read.document, "syllabus")
    arrival = await register_batch(work, copy, read.version, read.batch, read.batches)
    if arrival is BatchStatus.STALE:
        return
    if read.kind in _PROPOSING and (read.sessions or read.objectives):
        await work.db.execute(
            """
            INSERT INTO syllabus_batches (document, version, batch, course, event)
            VALUES ($1, $2, $3, $4, $5)
            """,
            *(read.document, read.version, read.batch, read.course, read),
        )
    if arrival is BatchStatus.PARTIAL:
        return
    touched = await work.db.fetchval(
        """
        WITH old AS (DELETE FROM syllabus_batches WHERE document = $1 AND version < $2 RETURNING 1),
             new AS (UPDATE syllabus_batches SET complete = true
                     WHERE document = $1 AND version = $2 RETURNING 1)
        SELECT EXISTS (SELECT FROM old) OR EXISTS (SELECT FROM new)
        """,
        *(read.document, read.version),
    )
    if touched and await COURSES.get(work, read.course):
        rows = await work.db.fetch(
            """
            SELECT event FROM syllabus_batches WHERE course = $1 AND complete
            ORDER BY event ->> 'kind' <> 'syllabus', document, batch
            """,
            read.course,
        )
        async with revising(work, read.course) as plan:
            propose(plan, [SyllabusRead.model_validate(row["event"]) for row in rows])


def propose(plan: Plan, reads: Sequence[SyllabusRead]) -> None:
    """Takes all that the course's documents state now. What a person has decided is left alone."""
    sessions = _propose_sessions(plan, reads)
    objectives = _propose_objectives(plan, reads, sessions)
    for slo in list(plan.slos.values()):
        if slo.status is Approval.PROPOSED and slo.id not in objectives:
            del plan.slos[slo.id]
    stated = set(sessions.values())
    for session in list(plan.sessions.values()):
        if session.status is Approval.PROPOSED and session.id not in stated:
            remove_session(plan, session.id)


def _propose_sessions(plan: Plan, reads: Iterable[SyllabusRead]) -> dict[UUID, UUID]:
    """Gives each stated session's id in the plan."""
    by_statement = {it.origin.stated: it.id for it in plan.sessions.values() if it.origin}
    by_title: dict[str, list[UUID]] = defaultdict(list)
    for session in plan.ordered_sessions:
        for title in {session.title, session.origin.wording if session.origin else session.title}:
            by_title[text_key(title)].append(session.id)
    section = plan.ordered_sections[0].id
    ids: dict[UUID, UUID] = {}
    # One document may list a weekly "Lab" many times, and two documents may list one session.
    claimed: set[tuple[UUID, UUID]] = set()
    restated: set[UUID] = set()
    for read in reads:
        for stated in read.sessions:
            namesakes = by_title[text_key(stated.title)]
            free = (each for each in namesakes if (read.document, each) not in claimed)
            key = by_statement.get(stated.id) or next(free, derived_id(plan.offering.id, stated.id))
            held = plan.sessions.get(key)
            if held is None and len(plan.sessions) >= MOST_SESSIONS:
                continue
            if held is None:
                namesakes.append(key)
            if held is None or (held.status is Approval.PROPOSED and key not in restated):
                plan.put(
                    ClassSession(
                        **_proposal(plan, key, read, stated),
                        section=section,
                        title=stated.title,
                        week=stated.week,
                        date=stated.date,
                    )
                )
            ids[stated.id] = key
            restated.add(key)
            claimed.add((read.document, key))
    return ids


def _propose_objectives(
    plan: Plan, reads: Sequence[SyllabusRead], sessions: dict[UUID, UUID]
) -> set[UUID]:
    known = {text_key(slo.text): slo.id for slo in plan.slos.values()}
    known |= {text_key(slo.origin.wording): slo.id for slo in plan.slos.values() if slo.origin}
    known |= _read_differently(plan, reads, known)
    restated: set[UUID] = set()
    for read in reads:
        for stated in read.objectives:
            key = known.setdefault(text_key(stated.text), derived_id(plan.offering.id, stated.id))
            held = plan.slos.get(key)
            if key in restated or (held is None and len(plan.slos) >= MOST_SLOS):
                continue
            restated.add(key)
            proposal = _proposal(plan, key, read, stated)
            session = sessions.get(stated.session) if stated.session else None
            if held is None:
                bloom = bloom_of(stated.text)
                plan.put(Slo(**proposal, text=stated.text, session=session, bloom=bloom))
            elif held.status is Approval.PROPOSED:
                plan.put(changed(held, **proposal, session=session or held.session))
            elif held.origin and held.origin.document == read.document:
                cited = proposal["origin"].model_dump(
                    include={"document_title", "excerpt", "wording"}
                )
                plan.put(changed(held, origin=changed(held.origin, **cited)))
    return restated


def _read_differently(
    plan: Plan, reads: Sequence[SyllabusRead], known: Mapping[str, UUID]
) -> dict[str, UUID]:
    """Decided objectives, by their new wording. Only a newer parser changes a chunk's text."""
    statements = {text_key(stated.text): stated for read in reads for stated in read.objectives}
    unknown: dict[UUID, list[str]] = defaultdict(list)
    for key, objective in statements.items():
        if key not in known:
            unknown[objective.chunk].append(key)
    found = {}
    for slo in plan.slos.values():
        origin = slo.origin
        if (
            origin
            and slo.status is not Approval.PROPOSED
            and text_key(origin.wording) not in statements
        ):
            others = unknown[origin.excerpt.chunk]
            for key in get_close_matches(text_key(origin.wording), others, n=1):
                others.remove(key)
                found[key] = slo.id
    return found


def _proposal(
    plan: Plan, key: UUID, read: SyllabusRead, stated: StatedSession | StatedObjective
) -> dict[str, Any]:
    origin = Origin(
        stated=stated.id,
        document=read.document,
        document_title=read.title,
        excerpt=Excerpt(chunk=stated.chunk, quote=stated.quote, **dict(stated.place)),
        provider=read.provider,
        wording=stated.title if isinstance(stated, StatedSession) else stated.text,
    )
    if isinstance(stated, StatedSession):
        origin = changed(origin, remark=stated.date_doubt)
    else:
        origin = changed(origin, points=stated.points, codes=stated.codes)
    state = {"status": Approval.PROPOSED, "queued": True}
    return {"id": key, "offering": plan.offering.id, "origin": origin, **state}
