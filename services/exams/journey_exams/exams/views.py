"""An exam as faculty see it, beside what the bank now says of its questions."""

import math
from uuid import UUID

from more_itertools import flatten

from journey_exams.exams import store
from journey_exams.exams.exam import Exam
from journey_exams.exams.outdated_keys import other_key
from journey_exams.exams.schemas import ExamView, QuestionView
from journey_exams.exams.shared_cases import case_clashes
from journey_exams.read_models.store import versions_of
from journey_runtime import Work, not_found
from journey_runtime.http import RequestContext


async def visible_exam(work: Work, ctx: RequestContext, exam: UUID, *, lock: bool = False) -> Exam:
    stored = await store.get(work, exam)
    if stored is None or not ctx.caller.may_see(stored.course):
        raise not_found("exam")
    return await store.locked(work, exam) if lock else stored


async def exam_view(work: Work, exam: Exam) -> ExamView:
    versions = await versions_of(work, [question.item for question in exam.questions])
    approved = {stored.item: stored for stored in versions.values() if stored.is_approved}
    used = [versions[key] for key in exam.item_versions]
    clashes = case_clashes([stored.content for stored in used])
    questions = []
    for number, (question, stored) in enumerate(zip(exam.questions, used, strict=True), 1):
        content = stored.content
        successor = None if stored.is_approved else approved.get(question.item)
        questions.append(
            QuestionView(
                **dict(stored) | dict(question),
                number=number,
                stem=content.stem,
                lead_in=content.lead_in,
                key=content.key_letter,
                case=content.case,
                case_differs_from=clashes.get(number),
                replaced_by=successor.version if successor else None,
                bank_key=other_key(question, content, (successor or stored).content),
                etag=question.current_etag(),
            )
        )
    return ExamView(
        **dict(exam) | {"questions": questions},
        status=exam.current_status(),
        etag=exam.current_etag(),
        objectives_covered=len(set(flatten(stored.objectives for stored in used))),
        expected_minutes=math.ceil(sum(stored.seconds for stored in used) / 60),
    )
