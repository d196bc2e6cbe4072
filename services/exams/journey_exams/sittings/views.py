"""A sitting, as its student sees it. Nothing here holds a key."""

from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

from journey_contracts.items import LETTERS, Image, ItemContent
from journey_contracts.roles import Role
from journey_exams.outages.store import database_time
from journey_exams.read_models.store import contents_of
from journey_exams.sittings import schemas, store
from journey_exams.sittings.sitting import Sitting
from journey_runtime import Work, forbidden, not_found
from journey_runtime.auth.tokens import Caller
from journey_runtime.http import RequestContext
from journey_runtime.http.exam_lock import exam_under_way


def shown_images(sitting: Sitting, images: Iterable[Image]) -> list[schemas.ShownImage]:
    return [
        schemas.ShownImage(
            url=f"/v1/sittings/{sitting.id}/images/{image.id}", alt=image.alt, id=image.id
        )
        for image in images
    ]


def shown_question(sitting: Sitting, number: int, content: ItemContent) -> schemas.ShownQuestion:
    answer = sitting.chosen.get(number)
    return schemas.ShownQuestion(
        number=number,
        vignette=content.vignette,
        lead_in=content.lead_in,
        images=shown_images(sitting, content.images),
        options=[
            schemas.ShownOption(
                letter=letter,
                text=option.text,
                images=shown_images(sitting, option.images),
                rich_text=option.rich_text,
                cells=option.cells,
            )
            for letter, option in zip(LETTERS, content.options, strict=False)
        ],
        chosen=answer.option if answer else None,
        flagged=number in sitting.flags,
        rich_vignette=content.rich_vignette,
        rich_lead_in=content.rich_lead_in,
        option_columns=content.option_columns,
        case=content.case,
    )


def sitting_summary(sitting: Sitting, now: datetime) -> schemas.SittingSummary:
    left = None
    if sitting.is_open and sitting.deadline:
        left = max(0, (sitting.deadline - now).total_seconds())
    return schemas.SittingSummary(
        **dict(sitting),
        answered=len(sitting.chosen),
        seconds_left=left,
        seconds_given_back=sitting.given_back.total_seconds(),
    )


async def sitting_view(work: Work, sitting: Sitting) -> schemas.SittingView:
    contents = await contents_of(work, sitting.item_versions) if sitting.is_open else []
    questions = [
        shown_question(sitting, number, content) for number, content in enumerate(contents, 1)
    ]
    summary = sitting_summary(sitting, await database_time(work))
    return schemas.SittingView(**dict(summary), questions=questions)


async def visible_sitting(
    work: Work, ctx: RequestContext, sitting: UUID, *, to_end: bool = False
) -> Sitting:
    """To its student and its course's teachers. A student who has left may still hand it in."""
    stored = await store.get(work, sitting)
    caller = ctx.caller
    is_staff = caller.role in (Role.ADMIN, Role.FACULTY)
    if stored is None or not (
        caller.may_see(stored.course) if is_staff else str(stored.student) == caller.sub
    ):
        raise not_found("sitting")
    if not is_staff and stored.exam is None:
        await require_no_exam(work, stored.student)
    if not is_staff and stored.is_open and stored.deadline and not to_end:
        require_enrolled(caller, stored.course)
    return stored


def require_enrolled(student: Caller, course: UUID) -> None:
    """A rollover during a sitting does not end it."""
    if course not in (*student.courses, *student.past_courses):
        raise forbidden("You are no longer in this course, so you can't go on. Tell your teacher.")


async def require_no_exam(work: Work, student: UUID) -> None:
    """For the routes that serve exams and practice alike, and so are open during an exam."""
    if exam := await store.exam_under_way(work, student):
        raise exam_under_way(exam.title)
