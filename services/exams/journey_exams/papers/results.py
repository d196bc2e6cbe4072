"""An exam's scores. They are worked out when they are read, so they follow every ruling."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from fastapi import Response

from journey_contracts.base import Model
from journey_contracts.reports import ActionAudited
from journey_contracts.roles import PeopleAsked
from journey_exams.copies import contents_of
from journey_exams.papers import store
from journey_exams.papers.audiences import students_of
from journey_exams.papers.exam import Exam
from journey_exams.papers.routes import visible
from journey_exams.sittings import store as sittings
from journey_exams.sittings.marking import Score, score_of
from journey_files.exchange import CSV_REPLY, csv_reply
from journey_runtime.http.calls import Call
from journey_runtime.http.routes import Routes
from journey_runtime.http.rules import STAFF
from journey_runtime.work import Work

routes = Routes("exams")


class Result(Model):
    student: UUID
    status: Literal["not_started", "sitting", "finished"]
    sitting: UUID | None = None
    started_at: datetime | None = None
    answered: int = 0
    score: Score | None = None
    """Null until they have finished."""


async def _results(work: Work, exam: Exam) -> list[Result]:
    contents, now = await contents_of(work, exam.editions), await store.now(work)
    results = {
        each: Result(student=each, status="not_started") for each in await students_of(work, exam)
    }
    for each in await sittings.where(work, "exam = $1", exam.id):
        results[each.student] = Result(
            student=each.student,
            status="sitting" if each.is_open(now) else "finished",
            sitting=each.id,
            started_at=each.started_at,
            answered=len(each.chosen),
            score=None if each.is_open(now) else score_of(each, contents, exam),
        )
    return [results[each] for each in sorted(results)]


@routes.get("/v1/exams/{exam}/results", STAFF)
async def list_results(exam: UUID, call: Call) -> list[Result]:
    """Its item analysis is at /v1/item-analyses/{exam}."""
    async with call.work() as work:
        return await _results(work, await visible(work, call, exam))


@routes.get("/v1/exams/{exam}/results.csv", STAFF, json=False, openapi=CSV_REPLY)
async def export_results(exam: UUID, call: Call) -> Response:
    async with call.work() as work:
        held = await visible(work, call, exam)
        results = await _results(work, held)
        work.publish(ActionAudited(action="exam.results_exported", target=exam, course=held.course))
    asked = PeopleAsked(people=tuple(each.student for each in results))
    names = await call.runtime.peers.ask(
        call.caller.institution, "accounts", "/internal/people/names", dict[UUID, str], body=asked
    )

    def cells(each: Result) -> list[object]:
        score = each.score
        marks = (
            (score.right, score.out_of, f"{100 * score.share:.1f}", score.passed)
            if score
            else [None] * 4
        )
        return [names.get(each.student, ""), each.student, each.status.replace("_", " "), *marks]

    header = ("Name", "Student", "Status", "Right", "Out of", "Percent", "Passed")
    return csv_reply("results", header, sorted(map(cells, results), key=lambda row: str(row[0])))
