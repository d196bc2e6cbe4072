"""Which exams hold an item, for whoever is about to change it."""

from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_contracts.base import Model
from journey_exams.copies import versions_of
from journey_exams.papers import store
from journey_exams.papers.exam import ExamStatus
from journey_exams.papers.keys import OtherKey, other_key
from journey_runtime.http import STAFF, Context, Routes

routes = Routes("exams")

_MOST_ASKED = 100


class ExamUse(Model):
    exam: UUID
    title: str
    status: ExamStatus
    number: int
    item: UUID
    version: int
    latest_key: OtherKey | None
    """The key of the item's latest version, approved or not, if this exam gives no mark for it."""


@routes.get("/v1/exam-questions", STAFF)
async def list_exam_questions(
    ctx: Context, item: Annotated[tuple[UUID, ...], Query(max_length=_MOST_ASKED)] = ()
) -> list[ExamUse]:
    """Where draft, published and closed exams hold these items. The newest exam is first."""
    async with ctx.work() as work:
        exams = await store.holding(work, item)
        versions = await versions_of(work, item)
    uses = []
    for exam in exams:
        for number, question in enumerate(exam.questions, 1):
            if question.item in versions and ctx.caller.may_see(exam.course):
                contents = versions[question.item]
                latest = contents[max(contents)]
                uses.append(
                    ExamUse(
                        exam=exam.id,
                        title=exam.title,
                        status=exam.current_status(),
                        number=number,
                        item=question.item,
                        version=question.version,
                        latest_key=other_key(question, contents[question.version], latest),
                    )
                )
    return uses
