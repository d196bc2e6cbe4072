"""A sitting's result, as far as its reader may know it."""

from collections import defaultdict
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.practice import MasteryChange
from journey_contracts.roles import Role
from journey_exams.copies import contents_of
from journey_exams.papers import store as exams
from journey_exams.papers.exam import Release
from journey_exams.sittings.feedback import Feedback, feedback_of, released_for
from journey_exams.sittings.marking import Score, questions_of, score_of
from journey_exams.sittings.practice import hidden_items
from journey_exams.sittings.sitting import Sitting, SittingMode
from journey_exams.sittings.views import ShownQuestion, shown, visible
from journey_runtime import Problem, Work
from journey_runtime.http import MEMBER, Context, Routes

routes = Routes("sittings")

_ALL = Release(scores=True, answers=True, analysis=True)


class ReviewedQuestion(ShownQuestion):
    dropped: bool
    feedback: Feedback
    shares: dict[str, float] | None
    """Of the class, by the option that they chose."""


class SittingResult(Model):
    score: Score
    questions: list[ReviewedQuestion]
    """Empty for an exam whose answers are not released."""
    withheld: int
    """How many are left out because they are secure, or in another exam with no result yet."""
    mastery: list[MasteryChange]
    """From the start of adaptive practice to its last answer."""


@routes.get("/v1/sittings/{sitting}/result", MEMBER)
async def get_result(sitting: UUID, ctx: Context) -> SittingResult:
    """A student's exam gives 409 until faculty release it."""
    async with ctx.work() as work:
        held, is_student = await visible(work, ctx, sitting), ctx.caller.role is Role.STUDENT
        exam = await exams.get(work, held.exam) if held.exam else None
        release = exam.release if exam and is_student else _ALL
        if not release.scores:
            raise Problem(409, "not-released", "Faculty have not released this exam's results yet.")
        if held.mode is not SittingMode.ADAPTIVE and held.is_open:
            raise Problem(409, "sitting-is-open", "The sitting has not ended yet.")
        hidden = await hidden_items(work, held) if is_student else set()
        contents = await contents_of(work, held.editions)
        shares = await _shares(work, exam.id) if exam and release.analysis else None
    released = await released_for(ctx, held.course, contents if release.answers else [])
    questions, chosen = [], held.chosen
    for number, (each, content) in enumerate(
        zip(questions_of(held, exam), contents, strict=True), 1
    ):
        answer = chosen.get(number)
        if (
            release.answers
            and each.item not in hidden
            and (answer or held.mode is not SittingMode.ADAPTIVE)
        ):
            feedback = feedback_of(
                held, content, each.accepted(content), answer.option if answer else None, released
            )
            questions.append(
                ReviewedQuestion(
                    **dict(shown(held, number, content)),
                    dropped=each.dropped,
                    feedback=feedback.model_copy(update={"mastery": answer and answer.changes}),
                    shares=None if shares is None else shares[number],
                )
            )
    return SittingResult(
        score=score_of(held, contents, exam, () if exam else hidden),
        questions=questions,
        withheld=len(hidden.intersection(held.items)),
        mastery=_net_changes(held),
    )


async def _shares(work: Work, exam: UUID) -> dict[int, dict[str, float]]:
    query = """
        SELECT number, option, count(*)::float8 / (SELECT count(*) FROM sittings WHERE exam = $1)
        FROM answers JOIN sittings ON id = sitting WHERE exam = $1 AND option IS NOT NULL
        GROUP BY number, option ORDER BY option
    """
    shares = defaultdict[int, dict[str, float]](dict)
    for number, option, share in await work.db.fetch(query, exam):
        shares[number][option] = share
    return shares


def _net_changes(sitting: Sitting) -> list[MasteryChange]:
    net: dict[UUID, MasteryChange] = {}
    for change in (it for answer in sitting.answers for it in answer.changes or ()):
        net[change.concept] = net.get(change.concept, change).model_copy(
            update={"after": change.after}
        )
    return list(net.values())
