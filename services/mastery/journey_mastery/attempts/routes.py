"""A student's attempts."""

from datetime import datetime
from uuid import UUID

from journey_contracts.base import Model
from journey_mastery.access import courses_of
from journey_mastery.attempts.scoring import attempts_where
from journey_runtime.http import MENTOR, Context, Page, Paging, Routes

routes = Routes("attempts")


class CountedAttempt(Model):
    id: UUID
    outside_id: str
    item: UUID
    item_version: int
    exam: UUID | None
    at: datetime
    option: str | None
    score: float


@routes.get("/v1/students/{student}/attempts", MENTOR)
async def list_attempts(
    student: UUID, ctx: Context, window: Paging, course: UUID | None = None
) -> Page[CountedAttempt]:
    """Those that count, newest first."""
    async with ctx.work() as work:
        courses = await courses_of(work, ctx, student, course)
        attempts = (await attempts_where(work, "whose.target = $1", student))[::-1]
    start = next((at + 1 for at, each in enumerate(attempts) if each.id == window.after), 0)
    shown = [it for it in attempts[start:] if courses is None or it.facts.course in courses]
    return window.page(
        [
            CountedAttempt(**each._asdict(), item_version=each.edition.version)
            for each in shown[: window.limit]
        ]
    )
