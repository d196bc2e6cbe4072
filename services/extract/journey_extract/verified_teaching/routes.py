import asyncio
from collections.abc import Sequence
from uuid import UUID

from journey_contracts.calls import extract
from journey_contracts.calls.review import (
    DECIDE_TASKS,
    TASK_EVIDENCE,
    NewDecisions,
    TaskEvidenceRequest,
)
from journey_contracts.concepts import ConceptStanding, VerifiedTeaching
from journey_contracts.reviews import Verdict
from journey_extract.concepts.link_store import links_in_course, links_of_chunks, lock_register
from journey_extract.concepts.links import LinkWithText, group_links
from journey_extract.concepts.review_tasks import has_task
from journey_extract.deps import Deps
from journey_extract.main_concepts.changes import promote
from journey_extract.verified_teaching import store
from journey_extract.verified_teaching.evidence import confirmations, still_verified, taught_by
from journey_extract.verified_teaching.freshness import SourceFreshness
from journey_runtime import Problem
from journey_runtime.http import STAFF, Context, RequestContext, Routes
from journey_terminology.identity import identify

routes = Routes("teaching")


@routes.serve(extract.CONCEPT_STANDING)
async def get_standing(body: extract.StandingRequest, ctx: Context[Deps]) -> ConceptStanding:
    await SourceFreshness.catch_up(ctx, body.course)
    links = await _links_of(ctx, body.course, body.concept)
    if _is_only_mentioned(links):
        links = await _promote_best(ctx, body.course, links[0].concept)
    threshold = ctx.deps.settings.teaches_threshold
    to_confirm = () if any(link.verified for link in links) else confirmations(links, threshold)
    return ConceptStanding(id=links[0].concept, name=links[0].title, confirmations=to_confirm)


@routes.serve(extract.VERIFIED_TEACHING)
async def get_verified_teaching(
    body: extract.TeachingRequest, ctx: Context[Deps]
) -> VerifiedTeaching:
    freshness = await SourceFreshness.catch_up(ctx, body.course)
    links = await _links_of(ctx, body.course, str(body.concept))
    if not (verified := [link for link in links if link.verified]):
        detail = f'No verified passage teaches "{links[0].title}" in this course.'
        raise Problem(409, "concept-not-verified", detail)
    async with ctx.work() as work:
        related = await store.verified_neighbours(work, verified[0], body.related, body.near)
    freshness.require([*verified, *related])
    return VerifiedTeaching(
        concept=taught_by(verified), related=tuple(taught_by([link]) for link in related)
    )


@routes.serve(extract.CHECK_LINKS)
async def find_unverified_links(
    body: extract.LinkCheckRequest, ctx: Context[Deps]
) -> extract.LinkCheckReply:
    freshness = await SourceFreshness.catch_up(ctx, body.course)
    async with ctx.work() as work:
        links = await links_of_chunks(work, {cited.chunk for cited in body.links})
        # Read after the links, so that these versions are never older than those.
        held = await store.complete_versions(work, body.course)
    links = [link for link in links if link.course == body.course]
    freshness.require(links)
    standing = still_verified(links)
    unverified = [cited for cited in body.links if (cited.concept, cited.chunk) not in standing]
    versions = {
        key: max(version, held.get(key, 0)) for key, version in freshness.latest_versions.items()
    }
    return extract.LinkCheckReply(unverified=tuple(unverified), document_versions=versions)


@routes.serve(extract.CONFIRM_PASSAGES, STAFF)
async def confirm_passages(body: extract.ConfirmationRequest, ctx: Context[Deps]) -> None:
    if not (shown := {confirmation.task: confirmation for confirmation in body.confirmations}):
        return
    tasks = await ctx.call_as_user(TASK_EVIDENCE, TaskEvidenceRequest(tasks=tuple(shown)))
    for task in tasks:
        seen = {excerpt.chunk for excerpt in shown[task.task].excerpts}
        if any(excerpt.chunk not in seen for excerpt in task.evidence.excerpts):
            detail = (
                f"Nothing was confirmed, because {shown[task.task].document_title} has other "
                "passages on it than you were shown. Confirm them under Review, and the run goes "
                "on."
            )
            raise Problem(409, "passages-changed", detail)
    versions = {task.task: task.version for task in tasks}
    approval = NewDecisions(verdict=Verdict.APPROVE, tasks=list(shown), versions=versions)
    await ctx.call_as_user(DECIDE_TASKS, approval)


def _is_only_mentioned(links: Sequence[LinkWithText]) -> bool:
    unrejected = [link for link in links if link.verdict is not Verdict.REJECT]
    return bool(unrejected) and not any(map(has_task, unrejected))


async def _promote_best(
    ctx: RequestContext[Deps], course: UUID, concept: UUID
) -> Sequence[LinkWithText]:
    """Whoever asks for a question on a mention needs a task with which to confirm it."""
    async with ctx.work() as work:
        await lock_register(work)
        links = await links_in_course(work, course, concept)
        by_document = group_links(links, lambda link: link.document).values()
        undecided = [own for own in by_document if not any(map(has_task, own))]
        if undecided:
            await promote(work, undecided[0])
    return await _links_of(ctx, course, str(concept))


async def _links_of(
    ctx: RequestContext[Deps], course: UUID, concept: str
) -> Sequence[LinkWithText]:
    wanted = await _concept_id(ctx, course, concept)
    async with ctx.work() as work:
        if wanted is not None and (links := await links_in_course(work, course, wanted)):
            return links
    raise Problem(
        404,
        "concept-not-taught",
        f"No document of this course teaches {_called(concept)}. Upload one and confirm what it "
        "teaches, or choose one of the course's concepts.",
    )


def _called(id_or_name: str) -> str:
    try:
        UUID(id_or_name)
    except ValueError:
        return f'"{id_or_name}"'
    return "that concept"


async def _concept_id(ctx: RequestContext[Deps], course: UUID, id_or_name: str) -> UUID | None:
    try:
        return UUID(id_or_name)
    except ValueError:
        term = (await asyncio.to_thread(identify, id_or_name, ctx.deps.vocabulary)).term
    async with ctx.work() as work:
        return await store.concept_named(work, course, id_or_name, term.id if term else None)
