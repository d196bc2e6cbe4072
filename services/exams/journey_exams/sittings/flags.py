"""A student's marks on the questions that they mean to come back to."""

from typing import Annotated
from uuid import UUID

from fastapi import Path

from journey_contracts.base import Model
from journey_exams.access.rules import SITTER
from journey_exams.assembly.blueprint import MOST_QUESTIONS
from journey_exams.sittings.views import require_no_exam
from journey_runtime import found
from journey_runtime.http import Context, Routes

routes = Routes("sittings")

_SET = """
    UPDATE sittings
    SET flags = array_remove(flags, $3) || CASE WHEN $4 THEN ARRAY[$3::integer] ELSE '{}' END
    WHERE id = $1 AND student = $2 AND $3 <= cardinality(items) RETURNING exam
"""


class QuestionFlag(Model):
    flagged: bool


@routes.put("/v1/sittings/{sitting}/flags/{number}", SITTER, status=204, during_exam=True)
async def flag_question(
    sitting: UUID,
    number: Annotated[int, Path(ge=1, le=MOST_QUESTIONS)],
    body: QuestionFlag,
    ctx: Context,
) -> None:
    """It changes no score."""
    async with ctx.work() as work:
        student = UUID(ctx.caller.sub)
        row = found(
            await work.db.fetchrow(_SET, sitting, student, number, body.flagged), "question"
        )
        if row["exam"] is None:
            await require_no_exam(work, student)
