"""A course's objectives and concepts, for the services that write and keep its questions."""

from uuid import UUID

from journey_contracts.courses import (
    Alignment,
    Course,
    CourseOutline,
    ItemGists,
    NamedConcept,
    Objective,
)
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.store import load_plan
from journey_curriculum.teaching.copies import concepts_taught
from journey_items.alignment import align
from journey_runtime.http import Context, Routes
from journey_runtime.http.rules import services
from journey_runtime.postgres import fetch_all
from journey_school.vectors import EmbedClient

routes = Routes("objectives")

# In the order of teaching, with those that only a syllabus names last.
_CONFIRMED = """
    SELECT concepts.id, name FROM concepts
    JOIN teachings ON concept = concepts.id JOIN passages ON passages.id = chunk
    WHERE course = $1 AND verified_by IS NOT NULL AND merged_into IS NULL AND NOT gone
    GROUP BY concepts.id, name ORDER BY bool_and(kind = 'syllabus'), min(title), min(position), name
"""


@routes.get(
    "/internal/courses/{course}/outline", services("generation", "item-bank", "exams", "mastery")
)
async def get_outline(course: UUID, ctx: Context) -> CourseOutline:
    async with ctx.work() as work:
        plan = await load_plan(work, course)
        confirmed = await fetch_all(work.db, NamedConcept, _CONFIRMED, course)
    return CourseOutline(
        course=Course(**dict(plan.course)),
        objectives=_objectives(plan, {each.id for each in confirmed}),
        concepts=tuple(confirmed),
    )


@routes.post(
    "/internal/courses/{course}/alignments",
    services("generation", "item-bank"),
    largest_body=8 * 1024**2,
)
async def align_items(course: UUID, body: ItemGists, ctx: Context) -> list[Alignment]:
    async with ctx.work() as work:
        plan = await load_plan(work, course)
        is_needed = any(item.concepts is None for item in body.items)
        taught = await concepts_taught(work, course) if is_needed else []
    embed = EmbedClient(ctx)
    return await align(body.items, _objectives(plan), taught, embed)


def _objectives(plan: Plan, among: set[UUID] | None = None) -> tuple[Objective, ...]:
    listed = []
    for slo in (each for each in plan.ordered_slos if each.is_approved):
        session = plan.session_of(slo)
        concepts = (UUID(tag.target) for tag in slo.concepts if tag.holds)
        listed.append(
            Objective(
                id=slo.id,
                code=slo.code,
                text=slo.text,
                session=session.title if session else None,
                week=session.week if session else None,
                bloom=int(slo.bloom.target) if slo.bloom else None,
                concepts=tuple(each for each in concepts if among is None or each in among),
            )
        )
    return tuple(listed)
