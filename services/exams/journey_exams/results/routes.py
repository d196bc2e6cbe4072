"""An exam's scores. They are worked out when they are read, so they follow every ruling."""

from collections.abc import Mapping, Sequence
from uuid import UUID
from zoneinfo import ZoneInfo

from fastapi import Response

from journey_exams.exams.audiences import students_of
from journey_exams.exams.exam import Exam
from journey_exams.exams.views import visible_exam
from journey_exams.read_models.store import contents_of
from journey_exams.results.schemas import Result
from journey_exams.results.scoring import score_of
from journey_exams.sittings import store as sitting_store
from journey_files.spreadsheets.downloads import CSV_REPLY, csv_reply
from journey_runtime import Work
from journey_runtime.http import STAFF, Context, Routes
from journey_school.people import names_of, require_names

routes = Routes("exams")

_HEADER = (
    *("Name", "Student", "Status", "Right", "Out of", "Percent", "Passed"),
    *("Started", "Seconds given back"),
)


async def _results(work: Work, exam: Exam) -> list[Result]:
    contents = await contents_of(work, exam.item_versions)
    results = {
        student: Result(student=student, status="not_started", etag=exam.extra_time_etag(student))
        for student in await students_of(work, exam)
    }
    for sitting in await sitting_store.of_exam(work, exam.id):
        results[sitting.student] = Result(
            student=sitting.student,
            status="sitting" if sitting.is_open else "finished",
            sitting=sitting.id,
            started_at=sitting.started_at,
            seconds_given_back=sitting.given_back.total_seconds(),
            etag=exam.extra_time_etag(sitting.student),
            answered=len(sitting.chosen),
            score=None if sitting.is_open else score_of(sitting, contents, exam),
        )
    return [results[student] for student in sorted(results)]


def _with_names(results: Sequence[Result], names: Mapping[UUID, str]) -> list[Result]:
    return [result.model_copy(update={"name": names.get(result.student)}) for result in results]


@routes.get("/v1/exams/{exam}/results", STAFF)
async def list_results(exam: UUID, ctx: Context, names: bool = False) -> list[Result]:
    """Its item analysis is at /v1/item-analyses/{exam}."""
    async with ctx.work() as work:
        results = await _results(work, await visible_exam(work, ctx, exam))
    known = await names_of(ctx, [result.student for result in results if names])
    return _with_names(results, known)


@routes.get("/v1/exams/{exam}/results.csv", STAFF, json=False, openapi=CSV_REPLY)
async def export_results(exam: UUID, ctx: Context) -> Response:
    async with ctx.work() as work:
        stored = await visible_exam(work, ctx, exam)
        results = await _results(work, stored)
        work.audit("exam.results_exported", exam, stored.title, course=stored.course)
    names = await require_names(ctx, [result.student for result in results])
    named = sorted(_with_names(results, names), key=lambda result: result.name or "")
    return csv_reply("results", _HEADER, [_cells(result, ctx.caller.zone) for result in named])


def _cells(result: Result, zone: ZoneInfo) -> list[object]:
    marks: Sequence[object] = [None] * 4
    if score := result.score:
        marks = score.right, score.out_of, f"{score.percent:.1f}", score.passed
    started = result.started_at and result.started_at.astimezone(zone).isoformat(" ", "seconds")
    status = result.status.replace("_", " ")
    given_back = round(result.seconds_given_back)
    return [result.name or "", result.student, status, *marks, started, given_back]
