"""A sitting, as its student sees it. Nothing here holds a key."""

from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.items import LETTERS, Image, ItemContent, SharedCase
from journey_contracts.rich_text import RichText
from journey_contracts.roles import Role
from journey_exams.copies import contents_of
from journey_exams.papers import store as exams
from journey_exams.sittings import store
from journey_exams.sittings.sitting import Sitting, SittingMode
from journey_runtime import Work, forbidden, not_found
from journey_runtime.auth.tokens import Caller
from journey_runtime.http import RequestContext
from journey_runtime.http.exam_lock import exam_under_way


class ShownImage(Model):
    url: str
    alt: str
    id: UUID
    """By which rich text places it."""


class ShownOption(Model):
    letter: str
    text: str
    images: list[ShownImage]
    rich_text: RichText | None = None
    cells: tuple[str, ...] = ()


class ShownQuestion(Model):
    number: int
    vignette: str
    lead_in: str
    images: list[ShownImage]
    options: list[ShownOption]
    chosen: str | None
    flagged: bool
    rich_vignette: RichText | None = None
    rich_lead_in: RichText | None = None
    option_columns: tuple[str, ...] = ()
    case: SharedCase | None = None


class SittingSummary(Model):
    id: UUID
    student: UUID
    course: UUID
    mode: SittingMode
    exam: UUID | None
    length: int
    answered: int
    is_open: bool
    started_at: datetime
    deadline: datetime | None
    seconds_left: float | None
    """By the server's clock. At 0 it may still be open, while an outage is being accounted for."""
    seconds_given_back: float = 0
    """For outages. The deadline includes them."""
    note: str | None
    """Why practice has fewer questions than were asked for."""


class SittingView(SittingSummary):
    questions: list[ShownQuestion]
    """Empty once it has ended."""


def shown_images(sitting: Sitting, images: Iterable[Image]) -> list[ShownImage]:
    return [
        ShownImage(url=f"/v1/sittings/{sitting.id}/images/{image.id}", alt=image.alt, id=image.id)
        for image in images
    ]


def shown(sitting: Sitting, number: int, content: ItemContent) -> ShownQuestion:
    answer = sitting.chosen.get(number)
    return ShownQuestion(
        number=number,
        vignette=content.vignette,
        lead_in=content.lead_in,
        images=shown_images(sitting, content.images),
        options=[
            ShownOption(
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


def summary(sitting: Sitting, now: datetime) -> SittingSummary:
    left = None
    if sitting.is_open and sitting.deadline:
        left = max(0, (sitting.deadline - now).total_seconds())
    return SittingSummary(
        **dict(sitting),
        answered=len(sitting.chosen),
        seconds_left=left,
        seconds_given_back=sitting.given_back.total_seconds(),
    )


async def described(work: Work, sitting: Sitting) -> SittingView:
    contents, now = await contents_of(work, sitting.editions), await exams.now(work)
    questions = [shown(sitting, number, each) for number, each in enumerate(contents, 1)]
    return SittingView(
        **dict(summary(sitting, now)), questions=questions if sitting.is_open else []
    )


async def visible(
    work: Work, ctx: RequestContext, sitting: UUID, *, to_end: bool = False
) -> Sitting:
    """To its student, and to those who teach its course. One who has left it may still hand in."""
    held, caller = await store.get(work, sitting), ctx.caller
    is_staff = caller.role in (Role.ADMIN, Role.FACULTY)
    if held is None or not (
        caller.may_see(held.course) if is_staff else str(held.student) == caller.sub
    ):
        raise not_found("sitting")
    if not is_staff and held.exam is None:
        await require_no_exam(work, held.student)
    if not is_staff and held.is_open and held.deadline and not to_end:
        require_enrolled(caller, held.course)
    return held


def require_enrolled(student: Caller, course: UUID) -> None:
    """A rollover during a sitting does not end it."""
    if course not in (*student.courses, *student.past_courses):
        raise forbidden("You are no longer in this course, so you can't go on. Tell your teacher.")


async def require_no_exam(work: Work, student: UUID) -> None:
    """For the routes that serve exams and practice alike, and so are open during an exam."""
    if exam := await store.exam_under_way(work, student):
        raise exam_under_way(exam.title)
