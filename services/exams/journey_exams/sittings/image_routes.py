"""Serves a sitting's images, as far as its reader may see them."""

from uuid import UUID

from fastapi import Response
from more_itertools import flatten

from journey_contracts.roles import Role
from journey_exams.access.rules import SITTER_OR_STAFF
from journey_exams.exams import store as exam_store
from journey_exams.read_models.store import contents_of
from journey_exams.sittings.image_jobs import local_image
from journey_exams.sittings.sitting import Sitting, SittingMode
from journey_exams.sittings.views import require_no_exam, visible_sitting
from journey_runtime import not_found
from journey_runtime.http import Context, Routes, file_reply
from journey_runtime.http.routes import SANDBOXED_IMAGE_HEADERS

routes = Routes("sittings")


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
        stored = await visible_sitting(work, ctx, sitting)
        if is_student and not stored.is_open:
            await require_no_exam(work, stored.student)
        contents = await contents_of(work, stored.item_versions)
        exam = await exam_store.get(work, stored.exam) if stored.exam else None
    is_shown = not is_student or exam is None or exam.release.answers or stored.is_open
    attached = flatten(
        content.all_images if not is_student or _has_feedback(stored, number) else content.exhibits
        for number, content in enumerate(contents, 1)
    )
    if not (is_shown and any(shown.id == image for shown in attached)):
        raise not_found("image")
    copy = await local_image(ctx, stored.course, image)
    return Response(copy.data, media_type=copy.media_type, headers=SANDBOXED_IMAGE_HEADERS)


def _has_feedback(sitting: Sitting, number: int) -> bool:
    """An explanation's image may give the key away."""
    return number in sitting.chosen if sitting.mode is SittingMode.ADAPTIVE else not sitting.is_open
