"""A sitting's result, as far as its reader may know it."""

from uuid import UUID

from more_itertools import flatten

from journey_contracts.practice import MasteryChange
from journey_contracts.roles import Role
from journey_exams.exams import store as exam_store
from journey_exams.exams.exam import Release
from journey_exams.read_models.store import contents_of
from journey_exams.results.feedback import feedback_of, hidden_items, released_for
from journey_exams.results.schemas import ReviewedQuestion, SittingResult
from journey_exams.results.scoring import questions_of, score_of
from journey_exams.sittings import store as sitting_store
from journey_exams.sittings.sitting import Sitting, SittingMode
from journey_exams.sittings.views import shown_question, visible_sitting
from journey_runtime import Problem
from journey_runtime.http import MEMBER, Context, Routes

routes = Routes("sittings")

_ALL = Release(scores=True, answers=True, analysis=True)


@routes.get("/v1/sittings/{sitting}/result", MEMBER)
async def get_result(sitting: UUID, ctx: Context) -> SittingResult:
    """A student's exam gives 409 until faculty release it."""
    async with ctx.work() as work:
        stored = await visible_sitting(work, ctx, sitting)
        is_student = ctx.caller.role is Role.STUDENT
        exam = await exam_store.get(work, stored.exam) if stored.exam else None
        release = exam.release if exam and is_student else _ALL
        if not release.scores:
            raise Problem(409, "not-released", "Faculty have not released this exam's results yet.")
        if stored.mode is not SittingMode.ADAPTIVE and stored.is_open:
            raise Problem(409, "sitting-is-open", "The sitting has not ended yet.")
        hidden = await hidden_items(work, stored) if is_student else set()
        contents = await contents_of(work, stored.item_versions)
        shares = (
            await sitting_store.option_shares(work, exam.id) if exam and release.analysis else None
        )
    released = await released_for(ctx, stored.course, contents if release.answers else [])
    chosen = stored.chosen
    questions = []
    for number, question in enumerate(questions_of(stored, exam) if release.answers else (), 1):
        answer = chosen.get(number)
        if question.item in hidden or (answer is None and stored.mode is SittingMode.ADAPTIVE):
            continue
        content = contents[number - 1]
        option = answer.option if answer else None
        feedback = feedback_of(stored, content, question.accepted(content), option, released)
        questions.append(
            ReviewedQuestion(
                **dict(shown_question(stored, number, content)),
                dropped=question.dropped,
                feedback=feedback.model_copy(update={"mastery": answer and answer.changes}),
                shares=None if shares is None else shares[number],
            )
        )
    return SittingResult(
        score=score_of(stored, contents, exam, () if exam else hidden),
        questions=questions,
        withheld=len(hidden.intersection(stored.items)),
        mastery=_net_changes(stored),
    )


def _net_changes(sitting: Sitting) -> list[MasteryChange]:
    net: dict[UUID, MasteryChange] = {}
    for change in flatten(answer.changes or () for answer in sitting.answers):
        first = net.get(change.concept, change)
        net[change.concept] = first.model_copy(update={"after": change.after})
    return list(net.values())
