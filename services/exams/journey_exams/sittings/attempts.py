"""A sitting's answers, as mastery is told of them."""

from collections.abc import Collection

from journey_contracts.attempts import Attempt, AttemptsRecorded
from journey_exams.exams.exam import Exam
from journey_exams.results.scoring import questions_of
from journey_exams.sittings.sitting import Sitting


def attempts_event(
    sitting: Sitting, exam: Exam | None, only: Collection[int] = ()
) -> AttemptsRecorded | None:
    """In practice, a question that was left out is no attempt."""
    attempts = []
    chosen = sitting.chosen
    for number, question in enumerate(questions_of(sitting, exam), 1):
        answer = chosen.get(number)
        if (only and number not in only) or not (answer or exam):
            continue
        option = answer.option if answer else None
        # With no score, mastery marks the option by the bank's key.
        score = float(option in question.rekeyed_to) if question.rekeyed_to or not option else None
        attempts.append(
            Attempt(
                id=f"{sitting.id}/{number:03}",
                revision=exam.marking if exam else 1,
                student=str(sitting.student),
                item=str(question.item),
                item_version=question.version,
                exam=str(exam.id) if exam else None,
                time=answer.answered_at if answer else sitting.ended_at,
                option=option,
                score=score,
                held=bool(exam and not exam.release.scores),
                withdrawn=question.dropped,
            )
        )
    return AttemptsRecorded(attempts=tuple(attempts)) if attempts else None
