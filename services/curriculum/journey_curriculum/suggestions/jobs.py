"""Brings a course's suggestions up to date. It reads, works with no lock held, and then saves."""

import asyncio
import datetime
from dataclasses import dataclass
from uuid import UUID

from journey_contracts.base import derived_id
from journey_curriculum.deps import Deps
from journey_curriculum.ilos.rules import with_suggestions
from journey_curriculum.objectives.rules import in_edition, rejoin_sessions, with_found_tags
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Approval, Slo, SloTag, changed
from journey_curriculum.plans.store import load_plan, save_plan
from journey_curriculum.store import lock_curriculum
from journey_curriculum.suggestions import store
from journey_curriculum.suggestions.objective_concepts import find_concepts, follow_merges
from journey_curriculum.suggestions.passage_sessions import place_passages, session_texts
from journey_curriculum.suggestions.ranker import (
    Ranked,
    RankingContext,
    due_by_digest,
    ilo_digests,
    slo_digests,
    undecided_by_digest,
)
from journey_curriculum.teaching import store as teaching_store
from journey_curriculum.teaching.placement_store import PLACEMENTS, replace_placements
from journey_curriculum.teaching.schemas import PassageWords, Placement
from journey_runtime import JobRun, Work
from journey_school.editions import MAPPED
from journey_school.vectors import EmbedClient


@dataclass(frozen=True)
class _Results:
    """Rankings are by digest, so none lands on something that was edited in the meantime."""

    ilos: dict[UUID, Ranked]
    """For those that have changed, and those that their peers may have moved."""
    ume: dict[UUID, Ranked]
    """Only for those that have changed."""
    entries: dict[UUID, dict[str, Ranked]]
    concepts: dict[str, list[SloTag]]
    placed: list[tuple[PassageWords, UUID, float]] | None
    """None if nothing has changed that bears on them."""


async def refresh_course(job: store.RefreshCourse, run: JobRun[Deps]) -> None:
    async with run.work() as work:
        ticket = await store.start_refresh(work, job.course)
        is_placing = await store.is_placing_due(work, job.course)
    if ticket is None:
        return
    results = await _compute(run, job.course, is_placing=is_placing)
    least = run.deps.settings.least_queued_confidence
    async with run.finish() as work:
        await lock_curriculum(work)
        if not await store.end_refresh(work, job.course, ticket):
            return
        before = await load_plan(work, job.course)
        plan = before.copy()
        _apply_rankings(plan, results, least)
        sessions = await _apply_placements(work, plan, results)
        for slo in list(plan.slos.values()):
            plan.put(_in_session(slo, sessions))
        await _follow_concepts(work, plan)
        for slo in list(plan.slos.values()):
            if (tags := results.concepts.get(slo.full_text)) is not None and slo.is_approved:
                plan.put(changed(slo, concepts=with_found_tags(slo.concepts, tags)))
        # A session that has its objectives again may fit other passages.
        has_rejoined = rejoin_sessions(plan)
        await save_plan(work, before, plan, refresh=has_rejoined)
        await _follow_in_past_offerings(work, plan)


async def _compute(run: JobRun[Deps], course: UUID, *, is_placing: bool) -> _Results:
    async with run.work() as work:
        plan = await load_plan(work, course)
    sessions = session_texts(plan) if is_placing else {}
    async with run.work() as work:
        taught = await teaching_store.concepts_taught(work, course)
        passages = await teaching_store.passages_of_course(work, course) if sessions else []
    ranker = run.deps.ranker
    context = RankingContext(run, plan, EmbedClient(run))

    slos = due_by_digest(plan.slos, slo_digests(plan))
    if not is_placing:
        # Proposals wait for the course's next change too, so an upgrade pays to rank none of them.
        slos = {digest: slo for digest, slo in slos.items() if slo.is_approved}
    # Or a ranking would depend on which of the course's lectures were uploaded before its own.
    to_rank = undecided_by_digest(plan) | slos if is_placing and ranker.weighs_peers else slos
    texts = [slo.full_text for slo in slos.values()]
    ume = await ranker.entries_for(context, texts, plan.frameworks["ume"])
    ilos = due_by_digest(plan.ilos, ilo_digests(plan))
    texts = [ilo.text for ilo in ilos.values()]
    entries = {
        name: await ranker.entries_for(context, texts, plan.frameworks[name]) for name in MAPPED
    }
    approved = [slo.full_text for slo in plan.slos.values() if slo.is_approved]
    least_cosine = run.deps.settings.addressing_cosine
    placed = await asyncio.to_thread(list, place_passages(passages, sessions))
    rankings = await ranker.ilos_for(context, list(to_rank.values()))
    return _Results(
        ilos=dict(zip(to_rank, rankings, strict=True)),
        ume=dict(zip(slos, ume, strict=True)),
        entries={
            digest: {name: ranked[index] for name, ranked in entries.items() if ranked[index]}
            for index, digest in enumerate(ilos)
        },
        concepts=await find_concepts(approved, taught, context.embed, least_cosine),
        placed=placed if is_placing else None,
    )


def _apply_rankings(plan: Plan, results: _Results, least: float) -> None:
    now = datetime.datetime.now(datetime.UTC)
    for key, digest in ilo_digests(plan).items():
        if digest in results.entries:
            ranked = results.entries[digest]
            ilo = with_suggestions(plan.ilos[key], plan.frameworks, ranked, least, now)
            plan.put(changed(ilo, ranked_for=digest))
    for key, digest in slo_digests(plan).items():
        if digest not in results.ilos:
            continue
        slo = plan.slos[key]
        ranked_ilos = results.ilos[digest]
        if digest not in results.ume:
            plan.put(_among_peers(slo, ranked_ilos))
            continue
        # A person who has chosen subcompetencies has given the whole list.
        is_settled = any(tag.stated and not tag.outdated for tag in slo.ume)
        found = () if is_settled else results.ume[digest][:1]
        tags = with_found_tags(slo.ume, [SloTag(**dict(suggestion)) for suggestion in found])
        # "None of these" was no answer about an ILO that has come since.
        seen = {suggestion.target for suggestion in slo.suggestions}
        is_news = any(suggestion.target not in seen for suggestion in ranked_ilos[:1])
        if is_news and slo.asking.answered and not slo.live_links:
            slo = changed(slo, asking=slo.asking.again(now))
        ume = in_edition(tags, plan.frameworks["ume"])
        plan.put(changed(slo, suggestions=ranked_ilos, ranked_for=digest, ume=ume))


def _among_peers(slo: Slo, ranked: Ranked) -> Slo:
    """Shares that have only drifted are not worth changing a task that someone may have open."""
    is_moved = ranked and slo.suggestions and ranked[0].target != slo.suggestions[0].target
    return changed(slo, suggestions=ranked) if is_moved and slo.awaits_ilo else slo


async def _apply_placements(work: Work, plan: Plan, results: _Results) -> dict[UUID, UUID | None]:
    """Gives the session of each chunk that has one, or had one until now."""
    offering = plan.offering.id
    approved = session_texts(plan)
    before = await PLACEMENTS.load(work, offering=offering)
    if results.placed is None:
        return {placement.chunk: placement.session for placement in before.values()}
    present = await teaching_store.chunk_documents(work, plan.course.id)
    after = {placement.chunk: placement for placement in before.values() if placement.stated}
    for chunk, session, share in results.placed:
        if chunk.id in present and chunk.id not in after and session in approved:
            key = derived_id(offering, chunk.id)
            # A share that has only drifted is not worth a write to the graph.
            if (existing := before.get(key)) and existing.session == session:
                after[chunk.id] = existing
                continue
            after[chunk.id] = Placement(
                id=key,
                offering=offering,
                document=chunk.document,
                chunk=chunk.id,
                session=session,
                confidence=share,
            )
    await replace_placements(work, before, after.values())
    unplaced = dict.fromkeys(placement.chunk for placement in before.values())
    return unplaced | {chunk: placement.session for chunk, placement in after.items()}


def _in_session(slo: Slo, sessions: dict[UUID, UUID | None]) -> Slo:
    """An objective that a lecture proposes is for the session that its slide is in."""
    if slo.status is Approval.PROPOSED and slo.origin and slo.origin.excerpt.chunk in sessions:
        return changed(slo, session=sessions[slo.origin.excerpt.chunk])
    return slo


async def _follow_concepts(work: Work, plan: Plan) -> None:
    tagged = {UUID(tag.target) for slo in plan.slos.values() for tag in slo.concepts}
    concepts = await teaching_store.concepts_by_id(work, tagged)
    for slo in list(plan.slos.values()):
        plan.put(changed(slo, concepts=follow_merges(slo.concepts, concepts)))


async def _follow_in_past_offerings(work: Work, current: Plan) -> None:
    """Their record stays as it was, but an edge can't lead to a concept that is no more."""
    for offering in await store.past_offerings_to_retag(work, current.course):
        before = await load_plan(work, current.course.id, offering)
        plan = before.copy()
        await _follow_concepts(work, plan)
        await save_plan(work, before, plan, refresh=False)
