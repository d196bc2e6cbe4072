"""A sitting, as its student sees it. Nothing here holds a key."""

from datetime import datetime
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.items import LETTERS, Image, ItemContent
from journey_contracts.roles import Role
from journey_exams.copies import contents_of
from journey_exams.papers import store as exams
from journey_exams.sittings import store
from journey_exams.sittings.sitting import Sitting, SittingMode
from journey_runtime.http.calls import RouteCall
from journey_runtime.http.problems import not_found
from journey_runtime.work import Work


class ShownImage(Model):
    url: str
    alt: str


class ShownOption(Model):
    letter: str
    text: str
    images: list[ShownImage]


class ShownQuestion(Model):
    number: int
    vignette: str
    lead_in: str
    images: list[ShownImage]
    options: list[ShownOption]
    chosen: str | None
    flagged: bool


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
    """By the server's clock."""
    note: str | None
    """Why practice has fewer questions than were asked for."""


class SittingView(SittingSummary):
    questions: list[ShownQuestion]
    """Empty once it has ended."""


def shown(sitting: Sitting, number: int, content: ItemContent) -> ShownQuestion:
    def images(attached: tuple[Image, ...]) -> list[ShownImage]:
        return [
            ShownImage(url=f"/v1/sittings/{sitting.id}/images/{it.id}", alt=it.alt)
            for it in attached
        ]

    answer = sitting.chosen.get(number)
    return ShownQuestion(
        number=number,
        vignette=content.vignette,
        lead_in=content.lead_in,
        images=images(content.images),
        options=[
            ShownOption(letter=letter, text=each.text, images=images(each.images))
            for letter, each in zip(LETTERS, content.options, strict=False)
        ],
        chosen=answer.option if answer else None,
        flagged=number in sitting.flags,
    )


def summary(sitting: Sitting, now: datetime) -> SittingSummary:
    is_open = sitting.is_open(now)
    left = (sitting.deadline - now).total_seconds() if is_open and sitting.deadline else None
    return SittingSummary(
        **dict(sitting), answered=len(sitting.chosen), is_open=is_open, seconds_left=left
    )


async def described(work: Work, sitting: Sitting) -> SittingView:
    contents, now = await contents_of(work, sitting.editions), await exams.now(work)
    questions = [shown(sitting, number, each) for number, each in enumerate(contents, 1)]
    return SittingView(
        **dict(summary(sitting, now)), questions=questions if sitting.is_open(now) else []
    )


async def visible(work: Work, call: RouteCall, sitting: UUID) -> Sitting:
    """To its student, and to those who teach its course."""
    held, caller = await store.get(work, sitting), call.caller
    is_staff = caller.role in (Role.ADMIN, Role.FACULTY)
    if held is None or not (
        caller.may_see(held.course) if is_staff else str(held.student) == caller.sub
    ):
        raise not_found("sitting")
    return held
