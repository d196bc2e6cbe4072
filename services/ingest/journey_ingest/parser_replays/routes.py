from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_contracts.roles import Role
from journey_ingest.documents import store as documents
from journey_ingest.parser_replays import jobs, store
from journey_ingest.parser_replays.schemas import NewReplay, Replay, ReplayOutcome
from journey_runtime import Problem, Work, not_found
from journey_runtime.http import STAFF, Context, IdempotentContext, RequestContext, Routes, Rule
from journey_school.courses import visible_courses

routes = Routes("documents")

_STAFF_OR_OPERATOR = Rule(f"super admin, {STAFF.name}", STAFF.roles | {Role.SUPER_ADMIN})

School = Annotated[UUID | None, Query(description="For a super admin, who belongs to none.")]


@routes.post("/v1/replays", _STAFF_OR_OPERATOR, status=202)
async def start_replay(
    body: NewReplay, ctx: IdempotentContext, institution: School = None
) -> Replay:
    """Reads stored originals again. A document whose chunks differ gets its next version."""
    school = _school(ctx, institution)
    courses: tuple[UUID, ...] | None
    if ctx.caller.role is Role.SUPER_ADMIN:
        courses = (body.course,) if body.course else None
    else:
        courses = await visible_courses(ctx, body.course)

    async def create(outer: Work) -> Replay:
        async with outer.within(school) as work:
            if body.document is not None:
                await _require_document(work, body.document, courses)
            replay = await store.add(work, courses, body.document, body.all)
            await jobs.queue_next(work, replay)
            name = "Stored documents" if body.document is None else "One stored document"
            work.audit("replay.started", replay, name, course=body.course)
            return await _replay_reply(work, ctx, replay)

    return await ctx.idempotent([body, school], create)


@routes.get("/v1/replays/{replay}", _STAFF_OR_OPERATOR)
async def get_replay(replay: UUID, ctx: Context, institution: School = None) -> Replay:
    async with ctx.runtime.work(_school(ctx, institution), ctx.caller.sub) as work:
        if not await store.exists(work, replay):
            raise not_found("replay")
        return await _replay_reply(work, ctx, replay)


def _school(ctx: RequestContext, named: UUID | None) -> UUID:
    if ctx.caller.role is not Role.SUPER_ADMIN:
        if named not in (None, ctx.caller.institution):
            raise not_found("institution")
        return ctx.caller.institution
    if named is None:
        raise Problem(422, "invalid-request", "A super admin must name the institution.")
    return named


async def _require_document(work: Work, document: UUID, courses: tuple[UUID, ...] | None) -> None:
    stored = await documents.find_document(work, document)
    if stored is None or (courses is not None and stored.course not in courses):
        raise not_found("document")
    if stored.withdrawn:
        raise Problem(409, "document-withdrawn", "It has been withdrawn. Restore it first.")


async def _replay_reply(work: Work, ctx: RequestContext, replay: UUID) -> Replay:
    is_operator = ctx.caller.role is Role.SUPER_ADMIN
    replayed = await store.documents_of(work, replay)
    shown = [turn for turn in replayed if is_operator or ctx.caller.may_see(turn.course)]
    if replayed and not shown:
        raise not_found("replay")
    query = f"?institution={work.institution}" if is_operator else ""
    return Replay(
        id=replay,
        status_url=f"/v1/replays/{replay}{query}",
        finished=all(turn.outcome is not ReplayOutcome.WAITING for turn in replayed),
        documents=shown,
    )
