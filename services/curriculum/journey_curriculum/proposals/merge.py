"""Merges what documents state into a plan."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any
from uuid import UUID

from journey_contracts.base import derived_id
from journey_contracts.documents import Excerpt
from journey_contracts.syllabi import StatedObjective, StatedSession, SyllabusRead
from journey_curriculum.objectives.rules import bloom_of, remove_session
from journey_curriculum.plans.plan import MOST_SESSIONS, MOST_SLOS, Plan
from journey_curriculum.plans.records import Approval, ClassSession, Origin, Slo, changed, text_key

_CITATION = "document_title", "excerpt", "wording"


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
    by_statement = {
        session.origin.stated: session.id for session in plan.sessions.values() if session.origin
    }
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
            free = (namesake for namesake in namesakes if (read.document, namesake) not in claimed)
            key = by_statement.get(stated.id) or next(free, derived_id(plan.offering.id, stated.id))
            existing = plan.sessions.get(key)
            if existing is None and len(plan.sessions) >= MOST_SESSIONS:
                continue
            if existing is None:
                namesakes.append(key)
            if existing is None or (existing.status is Approval.PROPOSED and key not in restated):
                proposal = _proposal(plan, key, read, stated)
                facts = stated.model_dump(include={"title", "week", "date"})
                plan.put(ClassSession(**proposal, **facts, section=section))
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
            existing = plan.slos.get(key)
            if key in restated or (existing is None and len(plan.slos) >= MOST_SLOS):
                continue
            restated.add(key)
            proposal = _proposal(plan, key, read, stated)
            session = sessions.get(stated.session) if stated.session else None
            if existing is None:
                bloom = bloom_of(stated.text)
                plan.put(Slo(**proposal, text=stated.text, session=session, bloom=bloom))
            elif existing.status is Approval.PROPOSED:
                plan.put(changed(existing, **proposal, session=session or existing.session))
            elif existing.origin and existing.origin.document == read.document:
                cited = {name: getattr(proposal["origin"], name) for name in _CITATION}
                plan.put(changed(existing, origin=changed(existing.origin, **cited)))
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
        origin = None if slo.status is Approval.PROPOSED else slo.origin
        if origin and text_key(origin.wording) not in statements:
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
