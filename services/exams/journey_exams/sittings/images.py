"""Questions' images. They are copied ahead of a sitting, which then needs no other service."""

from collections.abc import Iterable
from uuid import UUID

from fastapi import Response

from journey_contracts.calls.item_bank import GET_ITEM_IMAGE, ItemImageRequest
from journey_contracts.roles import Role
from journey_exams.access.rules import SITTER_OR_STAFF
from journey_exams.copies import Edition, contents_of
from journey_exams.papers import store as exams
from journey_exams.sittings import store
from journey_exams.sittings.sitting import Sitting, SittingMode
from journey_exams.sittings.store import ImageCopy
from journey_exams.sittings.views import require_no_exam, visible
from journey_runtime import Job, JobRun, Runtime, Work, not_found
from journey_runtime.http import Context, Routes, file_reply
from journey_runtime.http.routes import SANDBOXED_IMAGE_HEADERS

routes = Routes("sittings")


class CopyImages(Job):
    course: UUID
    images: tuple[UUID, ...]


async def queue_copies(work: Work, course: UUID, editions: Iterable[Edition]) -> None:
    contents = await contents_of(work, editions)
    images = {image.id for content in contents for image in content.all_images}
    if images:
        work.queue(CopyImages(course=course, images=tuple(sorted(images))))


async def copy_images(job: CopyImages, run: JobRun) -> None:
    for image in job.images:
        await _copy_of(run.runtime, run.institution, job.course, image)


async def _copy_of(runtime: Runtime, institution: UUID, course: UUID, image: UUID) -> ImageCopy:
    """An image's id comes from its bytes, so a copy never goes out of date."""
    async with runtime.work(institution) as work:
        if kept := await store.image(work, image):
            return kept
    request = ItemImageRequest(course=course, image=image)
    copy = ImageCopy(
        id=image, **dict(await runtime.client.call(institution, GET_ITEM_IMAGE, request))
    )
    async with runtime.work(institution) as work:
        await store.keep_image(work, copy)
    return copy


@routes.get(
    "/v1/sittings/{sitting}/images/{image}",
    SITTER_OR_STAFF,
    json=False,
    openapi=file_reply("image/*"),
    during_exam=True,
)
async def get_sitting_image(sitting: UUID, image: UUID, ctx: Context) -> Response:
    is_student = ctx.caller.role is Role.STUDENT
    async with ctx.work() as work:
        held = await visible(work, ctx, sitting)
        if is_student and not held.is_open:
            await require_no_exam(work, held.student)
        contents = await contents_of(work, held.editions)
        exam = await exams.get(work, held.exam) if held.exam else None
    is_shown = not is_student or exam is None or exam.release.answers or held.is_open
    is_attached = any(
        shown.id == image
        for number, content in enumerate(contents, 1)
        for shown in (
            content.all_images
            if not is_student or _has_feedback(held, number)
            else content.exhibits
        )
    )
    if not (is_shown and is_attached):
        raise not_found("image")
    copy = await _copy_of(ctx.runtime, ctx.caller.institution, held.course, image)
    return Response(copy.data, media_type=copy.media_type, headers=SANDBOXED_IMAGE_HEADERS)


def _has_feedback(sitting: Sitting, number: int) -> bool:
    """An explanation's image may give the key away."""
    return number in sitting.chosen if sitting.mode is SittingMode.ADAPTIVE else not sitting.is_open
