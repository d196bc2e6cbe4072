"""Who may see a student, a class or an item."""

from uuid import UUID

from journey_contracts.roles import Role
from journey_mastery.read_models.items import ItemFacts
from journey_mastery.read_models.store import advises_in, find_student, items_by_id
from journey_runtime import Work, found, not_found
from journey_runtime.http import RequestContext
from journey_school.courses import require_course


async def courses_of(
    work: Work, ctx: RequestContext, student: UUID, chosen: UUID | None = None
) -> list[UUID] | None:
    """The courses in which the caller may see the student. None means all, past ones too."""
    record = found(await find_student(work, student), "student")
    caller = ctx.caller
    if caller.role is Role.ADMIN or UUID(caller.sub) in (student, *record.advisors):
        return [chosen] if chosen else None
    shared = [course for course in record.courses if course in caller.courses]
    if caller.role is not Role.FACULTY or not shared or chosen not in (None, *shared):
        raise not_found("student")
    return [chosen] if chosen else shared


async def require_cohort(ctx: RequestContext, course: UUID) -> None:
    """An advisor sees the figures of a class that one of their students is in."""
    async with ctx.work() as work:
        has_advisee = await advises_in(work, UUID(ctx.caller.sub), course)
    if not has_advisee:
        await require_course(ctx, course)


async def visible_item(work: Work, ctx: RequestContext, item: UUID) -> ItemFacts:
    facts = (await items_by_id(work, [item])).get(item)
    if facts is None or not ctx.caller.may_see(facts.course):
        raise not_found("item")
    return facts
