"""While a student sits an exam, all that could give an answer away is closed to them.

A route is closed unless it says `during_exam=True`, so a new one can't forget. exams is asked for
each request, because a copy would still be on its way when the start has been acknowledged.
"""

from pydantic import TypeAdapter

from journey_contracts.sittings import EXAM_UNDER_WAY, EXAM_UNDER_WAY_PATH, ExamUnderWay
from journey_runtime.failures.problems import Problem
from journey_runtime.runtime import Runtime

_REPLY = TypeAdapter[ExamUnderWay | None](ExamUnderWay | None)


def exam_under_way(title: str) -> Problem:
    detail = f"You are sitting “{title}”. Practice and course material open again when it ends."
    return Problem(409, EXAM_UNDER_WAY, detail)


async def require_no_exam(runtime: Runtime, token: str) -> None:
    """While exams is down it stays closed, as a sitting outlasts the outage."""
    if runtime.has_course_material and "exams" in runtime.settings.service_urls:
        reply = await runtime.client.send("exams", "GET", EXAM_UNDER_WAY_PATH, token)
        if exam := _REPLY.validate_json(reply.content):
            raise exam_under_way(exam.title)
