"""Brings a course's suggestions up to date. It reads, works with no lock held, and then saves."""

import asyncio
import datetime
from dataclasses import dataclass
from uuid import UUID

from journey_contracts.common_events import Subject
from journey_curriculum.objectives.rules import in_edition, retagged
from journey_curriculum.outcomes.rules import with_suggestions
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Approval, Slo, SloTag
from journey_curriculum.plans.store import load_plan, save_plan
from journey_curriculum.storage import changed, lock_curriculum
from journey_curriculum.suggesting.claude import ClaudeRanker
from journey_curriculum.suggesting.concepts import find_concepts, following
from journey_curriculum.suggesting.ranking import Ranked, Ranker, ilo_digests, is_due, slo_digests
from journey_curriculum.suggesting.sessions import PassageWords, place, session_texts
from journey_curriculum.suggesting.wanted import RefreshCourse, end_refresh, start_refresh
from journey_curriculum.teaching.copies import concepts_by_id, concepts_taught
from journey_curriculum.teaching.placements import (
    PLACEMENTS,
    Placement,
    placement_id,
    replace_placements,
)
from journey_llm.metering import MeteredLlm
from journey_runtime import JobRun, Work
from journey_runtime.postgres import fetch_all
from journey_school.editions import MAPPED
from journey_school.vectors import EmbedClient


@dataclass(frozen=True)
class _Found:
    """Rankings are by digest, so none lands on something that was edited in the meantime."""

    ilos: dict[UUID, Ranked]
    ume: dict[UUID, Ranked]
    entries: dict[UUID, dict[str, Ranked]]
    concepts: dict[str, list[SloTag]]
    placed: list[tuple[PassageWords, UUID, float]]


async def refresh_course(job: RefreshCourse, run: JobRun) -> None:
    async with run.work() as work:
        ticket = await start_refresh(work, job.course)
    if ticket is None:
        return
    found = await _find(run, job.course)
    least = run.deps.settings.least_queued_confidence
    async with run.finish() as work:
        await lock_curriculum(work)
        if not await end_refresh(work, job.course, ticket):
            return
        before = await load_plan(work, job.course)
        plan = before.copy()
        _take_rankings(plan, found, least)
        sessions = await _take_placements(work, plan, found)
        for slo in list(plan.slos.values()):
            plan.put(_in_session(slo, sessions))
        await _follow_concepts(work, plan)
        for slo in list(plan.slos.values()):
            if (tags := found.concepts.get(slo.full_text)) is not None and slo.is_approved:
                plan.put(changed(slo, concepts=retagged(slo.concepts, tags)))
        await save_plan(work, before, plan, refresh=False)
        await _follow_in_past_offerings(work, plan)


async def _find(run: JobRun, course: UUID) -> _Found:
    async with run.work() as work:
        plan = await load_plan(work, course)
    sessions = session_texts(plan)
    async with run.work() as work:
        taught = await concepts_taught(work, course)
        query = "SELECT * FROM passages WHERE course = $1 AND kind <> 'syllabus' ORDER BY position"
        passages = await fetch_all(work.db, PassageWords, query, course) if sessions else []
    settings, claude = run.deps.settings, run.deps.llm
    paid = claude and MeteredLlm(claude, run, Subject(kind="course", id=course))
    ranker = Ranker(
        EmbedClient(run),
        ClaudeRanker(paid, settings.mapping_model) if paid else None,
    )

    due = {it: key for key, it in slo_digests(plan).items() if is_due(plan.slos[key], it)}
    slos = [plan.slos[key] for key in due.values()]
    ume = await ranker.entries_for([slo.full_text for slo in slos], plan.frameworks["ume"])
    due_ilos = {it: key for key, it in ilo_digests(plan).items() if is_due(plan.ilos[key], it)}
    texts = [plan.ilos[key].text for key in due_ilos.values()]
    entries = {name: await ranker.entries_for(texts, plan.frameworks[name]) for name in MAPPED}
    approved = [slo.full_text for slo in plan.slos.values() if slo.is_approved]
    return _Found(
        ilos=dict(zip(due, await ranker.ilos_for(plan, slos), strict=True)),
        ume=dict(zip(due, ume, strict=True)),
        entries={
            digest: {name: ranked[at] for name, ranked in entries.items() if ranked[at]}
            for at, digest in enumerate(due_ilos)
        },
        concepts=await find_concepts(approved, taught, ranker.embed, settings.addressing_cosine),
        placed=await asyncio.to_thread(list, place(passages, sessions)),
    )


def _take_rankings(plan: Plan, found: _Found, least: float) -> None:
    now = datetime.datetime.now(datetime.UTC)
    for key, digest in ilo_digests(plan).items():
        if digest in found.entries:
            ranked = found.entries[digest]
            ilo = with_suggestions(plan.ilos[key], plan.frameworks, ranked, least, now)
            plan.put(changed(ilo, ranked_for=digest))
    for key, digest in slo_digests(plan).items():
        if digest not in found.ilos:
            continue
        slo, ranked_ilos = plan.slos[key], found.ilos[digest]
        # A person who has chosen subcompetencies has given the whole list.
        is_settled = any(tag.stated and not tag.outdated for tag in slo.ume)
        ume = [] if is_settled else [SloTag(**dict(each)) for each in found.ume[digest][:1]]
        # "None of these" was no answer about an ILO that has come since.
        seen = {each.target for each in slo.suggestions}
        is_news = any(each.target not in seen for each in ranked_ilos[:1]) and not slo.live_links
        plan.put(
            changed(
                slo,
                suggestions=ranked_ilos,
                ranked_for=digest,
                ume=in_edition(retagged(slo.ume, ume), plan.frameworks["ume"]),
                asking=slo.asking.again(now) if is_news and slo.asking.answered else slo.asking,
            )
        )


async def _take_placements(work: Work, plan: Plan, found: _Found) -> dict[UUID, UUID | None]:
    """Gives each chunk's session."""
    offering, approved = plan.offering.id, session_texts(plan)
    before = await PLACEMENTS.load(work, offering=offering)
    query = "SELECT id FROM passages WHERE course = $1"
    present = {row["id"] for row in await work.db.fetch(query, plan.course.id)}
    after = {each.chunk: each for each in before.values() if each.stated}
    for chunk, session, share in found.placed:
        if chunk.id in present and chunk.id not in after and session in approved:
            key = placement_id(offering, chunk.id)
            # A share that has only drifted is not worth a write to the graph.
            held = before.get(key)
            after[chunk.id] = (held if held and held.session == session else None) or Placement(
                id=key,
                offering=offering,
                document=chunk.document,
                chunk=chunk.id,
                session=session,
                confidence=share,
            )
    await replace_placements(work, before, after.values())
    return {chunk: each.session for chunk, each in after.items()}


def _in_session(slo: Slo, sessions: dict[UUID, UUID | None]) -> Slo:
    """An objective that a lecture proposes is for the session that its slide is in."""
    if slo.status is Approval.PROPOSED and slo.origin and slo.origin.excerpt.chunk in sessions:
        return changed(slo, session=sessions[slo.origin.excerpt.chunk])
    return slo


async def _follow_concepts(work: Work, plan: Plan) -> None:
    tagged = {UUID(tag.target) for slo in plan.slos.values() for tag in slo.concepts}
    concepts = await concepts_by_id(work, tagged)
    for slo in list(plan.slos.values()):
        plan.put(changed(slo, concepts=following(slo.concepts, concepts)))


async def _follow_in_past_offerings(work: Work, current: Plan) -> None:
    """Their record stays as it was, but an edge can't lead to a concept that is no more."""
    rows = await work.db.fetch(
        """
        SELECT id FROM offerings WHERE course = $1 AND id <> $2 AND (
            id IN (SELECT offering FROM slo_concepts JOIN concepts ON concepts.id = concept
                   WHERE gone OR merged_into IS NOT NULL)
            OR EXISTS (SELECT FROM slos WHERE offering = offerings.id
                       AND concepts @> '[{"dormant": true}]'))
        """,
        current.course.id,
        current.offering.id,
    )
    for row in rows:
        before = await load_plan(work, current.course.id, row["id"])
        plan = before.copy()
        await _follow_concepts(work, plan)
        await save_plan(work, before, plan, refresh=False)
