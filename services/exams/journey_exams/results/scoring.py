"""A sitting's score. It is never stored, so it follows every ruling."""

from collections.abc import Collection, Sequence
from uuid import UUID

from journey_contracts.items import ItemContent
from journey_contracts.sittings import passes, score_percent
from journey_exams.exams.exam import Exam, ExamItem
from journey_exams.results.schemas import Score
from journey_exams.sittings.sitting import Sitting, SittingMode


def questions_of(sitting: Sitting, exam: Exam | None) -> Sequence[ExamItem]:
    if exam:
        return exam.questions
    return [ExamItem(item=item, version=version) for item, version in sitting.item_versions]


def score_of(
    sitting: Sitting,
    contents: Sequence[ItemContent],
    exam: Exam | None,
    hidden: Collection[UUID] = (),
) -> Score:
    """A question that is left out is wrong, except in adaptive practice."""
    chosen = sitting.chosen
    questions = zip(questions_of(sitting, exam), contents, strict=True)
    marks = [
        number in chosen and chosen[number].option in question.accepted(content)
        for number, (question, content) in enumerate(questions, 1)
        if not question.dropped
        and question.item not in hidden
        and (number in chosen or sitting.mode is not SittingMode.ADAPTIVE)
    ]
    share = sum(marks) / max(1, len(marks))
    pass_mark = exam.published.pass_mark if exam else None
    return Score(
        right=sum(marks),
        out_of=len(marks),
        share=share,
        percent=score_percent(share),
        pass_mark=pass_mark,
        passed=None if pass_mark is None else passes(share, pass_mark),
    )
