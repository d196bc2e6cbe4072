from uuid import UUID

from journey_contracts.syllabi import SyllabusRead
from journey_curriculum.lectures import store
from journey_curriculum.lectures.objectives import objectives_by_document, progress_of
from journey_curriculum.lectures.schemas import LecturePlan, LectureProgress, SessionChoice
from journey_curriculum.plans.access import require_visible
from journey_curriculum.plans.records import Approval
from journey_curriculum.plans.store import load_plan
from journey_curriculum.proposals.store import complete_batches
from journey_curriculum.suggestions.store import freshness
from journey_curriculum.teaching.document_sessions import placing_of
from journey_curriculum.teaching.placement_store import PLACEMENTS
from journey_curriculum.teaching.store import kind_of_document
from journey_runtime import found
from journey_runtime.http import STAFF, Context, Routes

routes = Routes("sessions and objectives")


@routes.get("/v1/courses/{course}/lectures", STAFF)
async def list_lecture_progress(course: UUID, ctx: Context) -> list[LectureProgress]:
    """For each document that has objectives or a session."""
    require_visible(ctx, course)
    async with ctx.work() as work:
        plan = await load_plan(work, course)
        sessions = await store.stated_sessions(work, plan.offering.id)
        reads = await complete_batches(work, course)
    return [
        progress_of(plan, document, slos, sessions.get(document))
        for document, slos in objectives_by_document(plan, reads, sessions).items()
    ]


@routes.get("/v1/courses/{course}/lectures/{document}", STAFF)
async def get_lecture_plan(course: UUID, document: UUID, ctx: Context) -> LecturePlan:
    """A document's objectives and its session. It is unknown here until it has passages."""
    require_visible(ctx, course)
    # A document can be ready a moment before its objectives have arrived.
    await ctx.catch_up(SyllabusRead, required=False)
    async with ctx.work() as work:
        plan = await load_plan(work, course)
        found(await kind_of_document(work, course, document), "document")
        placements = await PLACEMENTS.load(work, offering=plan.offering.id, document=document)
        placing = placing_of(placements.values(), {document})
        sessions = {document: placing.session} if placing.session else {}
        reads = await complete_batches(work, course)
        slos = objectives_by_document(plan, reads, sessions).get(document, [])
        return LecturePlan(
            **dict(progress_of(plan, document, slos, placing.session)),
            objectives=slos,
            versions=await store.task_versions(work, slos),
            ilos={ilo.id: ilo.label for ilo in plan.ordered_ilos},
            sessions=[
                SessionChoice(**dict(session))
                for session in plan.ordered_sessions
                if session.status is not Approval.REJECTED
            ],
            placing=placing,
            suggestions=await freshness(work, course),
        )
