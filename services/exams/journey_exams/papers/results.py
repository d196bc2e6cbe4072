"""An exam's scores. They are worked out when they are read, so they follow every ruling."""

from datetime import datetime
from typing import Literal
from uuid import UUID
from zoneinfo import ZoneInfo

from fastapi import Response

from journey_contracts.base import Model
from journey_contracts.common_events import ActionAudited
from journey_contracts.roles import PeopleRequest
from journey_exams.copies import contents_of
from journey_exams.papers.audiences import students_of
from journey_exams.papers.exam import Exam
from journey_exams.papers.routes import visible
from journey_exams.sittings import store as sittings
from journey_exams.sittings.marking import Score, score_of
from journey_files.spreadsheets.downloads import CSV_REPLY, csv_reply
from journey_runtime import Work
from journey_runtime.http import STAFF, Context, RequestContext, Routes

routes = Routes("exams")

_HEADER = (
    *("Name", "Student", "Status", "Right", "Out of", "Percent", "Passed"),
    *("Started", "Seconds given back"),
)


class Result(Model):
    student: UUID
    name: str | None = None
    """Only if names were asked for."""
    status: Literal["not_started", "sitting", "finished"]
    sitting: UUID | None = None
    started_at: datetime | None = None
    answered: int = 0
    score: Score | None = None
    """Null until they have finished."""
    seconds_given_back: float = 0
    """For outages."""
    etag: str
    """For their extra time."""


async def _results(work: Work, exam: Exam) -> list[Result]:
    contents = await contents_of(work, exam.editions)
    results = {
        each: Result(student=each, status="not_started", etag=exam.extra_time_etag(each))
        for each in await students_of(work, exam)
    }
    for each in await sittings.where(work, "exam = $1", exam.id):
        results[each.student] = Result(
            student=each.student,
            status="sitting" if each.is_open else "finished",
            sitting=each.id,
            started_at=each.started_at,
            seconds_given_back=each.given_back.total_seconds(),
            etag=exam.extra_time_etag(each.student),
            answered=len(each.chosen),
            score=None if each.is_open else score_of(each, contents, exam),
        )
    return [results[each] for each in sorted(results)]


async def _named(ctx: RequestContext, results: list[Result]) -> list[Result]:
    asked = PeopleRequest(people=tuple(result.student for result in results))
    names = await ctx.runtime.client.ask(
        ctx.caller.institution, "accounts", "/internal/people/names", dict[UUID, str], body=asked
    )
    return [result.model_copy(update={"name": names.get(result.student)}) for result in results]


@routes.get("/v1/exams/{exam}/results", STAFF)
async def list_results(exam: UUID, ctx: Context, names: bool = False) -> list[Result]:
    """Its item analysis is at /v1/item-analyses/{exam}."""
    async with ctx.work() as work:
        results = await _results(work, await visible(work, ctx, exam))
    return await _named(ctx, results) if names else results


@routes.get("/v1/exams/{exam}/results.csv", STAFF, json=False, openapi=CSV_REPLY)
async def export_results(exam: UUID, ctx: Context) -> Response:
    async with ctx.work() as work:
        held = await visible(work, ctx, exam)
        results = await _results(work, held)
        work.publish(
            ActionAudited(
                action="exam.results_exported",
                target=exam,
                target_name=held.title,
                course=held.course,
            )
        )
    named = sorted(await _named(ctx, results), key=lambda result: result.name or "")
    return csv_reply("results", _HEADER, [_cells(result, ctx.caller.zone) for result in named])


def _cells(result: Result, zone: ZoneInfo) -> list[object]:
    score = result.score
    marks = (
        (score.right, score.out_of, f"{score.percent:.1f}", score.passed) if score else [None] * 4
    )
    started = result.started_at and result.started_at.astimezone(zone).isoformat(" ", "seconds")
    status = result.status.replace("_", " ")
    return [
        result.name or "",
        result.student,
        status,
        *marks,
        started,
        round(result.seconds_given_back),
    ]
