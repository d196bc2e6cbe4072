from collections import defaultdict
from datetime import date, timedelta
from statistics import fmean
from uuid import UUID

from journey_contracts.base import Model
from journey_mastery.access import courses_of
from journey_mastery.attempts.scoring import released_attempts
from journey_runtime.http import MEMBER, Context, Routes

routes = Routes("mastery")


class WeekOfAnswers(Model):
    monday: date
    """In the school's time zone."""
    answers: int
    share_right: float


@routes.get("/v1/students/{student}/progress", MEMBER)
async def list_progress(
    student: UUID, ctx: Context, course: UUID | None = None
) -> list[WeekOfAnswers]:
    """Each week that has an answer, oldest first. An exam counts once its scores are released."""
    async with ctx.work() as work:
        courses = await courses_of(work, ctx, student, course)
        attempts = await released_attempts(work, [student])
    scores = defaultdict(list)
    for each in attempts:
        if courses is None or each.facts.course in courses:
            day = each.at.astimezone(ctx.caller.zone).date()
            scores[day - timedelta(days=day.weekday())].append(each.score)
    return [
        WeekOfAnswers(monday=monday, answers=len(own), share_right=fmean(own))
        for monday, own in scores.items()
    ]
