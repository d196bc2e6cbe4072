import asyncio
from uuid import UUID

from fastapi import Response, UploadFile

from journey_contracts.calls.item_bank import GET_ITEM_IMAGE, ItemImage, ItemImageRequest
from journey_item_bank.formats.images import MOST_IMAGE_BYTES, NoImage, image_file
from journey_item_bank.images.schemas import StoredImage
from journey_item_bank.images.store import images_by_id, keep_images, previewed_image
from journey_runtime import Problem, found
from journey_runtime.http import STAFF, Context, Routes, file_reply
from journey_runtime.http.routes import SANDBOXED_IMAGE_HEADERS
from journey_school.courses import require_course

routes = Routes("items")


@routes.post(
    "/v1/courses/{course}/images", STAFF, status=201, largest_body=MOST_IMAGE_BYTES + 2**20
)
async def add_image(course: UUID, file: UploadFile, ctx: Context) -> StoredImage:
    """The same file always gets the same id. Name it in an edit to attach it."""
    await require_course(ctx, course)
    try:
        image = await asyncio.to_thread(image_file, await file.read())
    except NoImage as fault:
        raise Problem(422, "no-image", f"The file was not taken: {fault}") from None
    async with ctx.work() as work:
        await keep_images(work, course, [image])
    url = f"/v1/courses/{course}/images/{image.id}"
    return StoredImage(id=image.id, url=url, media_type=image.media_type)


@routes.get("/v1/courses/{course}/images/{image}", STAFF, json=False, openapi=file_reply("image/*"))
async def get_image(course: UUID, image: UUID, ctx: Context) -> Response:
    await require_course(ctx, course)
    async with ctx.work() as work:
        stored = (await images_by_id(work, [course], [image])).get(image)
        stored = found(stored or await previewed_image(work, course, image), "image")
    return Response(stored.data, media_type=stored.media_type, headers=SANDBOXED_IMAGE_HEADERS)


@routes.serve(GET_ITEM_IMAGE)
async def get_image_for_exams(body: ItemImageRequest, ctx: Context) -> ItemImage:
    async with ctx.work() as work:
        images = await images_by_id(work, [body.course], [body.image])
    image = found(images.get(body.image), "image")
    return ItemImage(media_type=image.media_type, data=image.data)
