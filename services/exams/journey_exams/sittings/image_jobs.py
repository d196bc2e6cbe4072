"""Questions' images are copied ahead of a sitting, which then needs no other service."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.calls.item_bank import GET_ITEM_IMAGE, ItemImage, ItemImageRequest
from journey_exams.read_models.store import ItemVersionId, contents_of
from journey_exams.sittings import store
from journey_runtime import Job, JobRun, ServiceContext, Work


class CopyImages(Job):
    course: UUID
    images: tuple[UUID, ...]


async def queue_image_copies(
    work: Work, course: UUID, item_versions: Sequence[ItemVersionId]
) -> None:
    contents = await contents_of(work, item_versions)
    images = {image.id for content in contents for image in content.all_images}
    if images:
        work.queue(CopyImages(course=course, images=tuple(sorted(images))))


async def copy_images(job: CopyImages, run: JobRun) -> None:
    for image in job.images:
        await local_image(run, job.course, image)


async def local_image(ctx: ServiceContext, course: UUID, image: UUID) -> ItemImage:
    """An image's id comes from its bytes, so a copy never goes out of date."""
    async with ctx.work() as work:
        if stored := await store.find_image(work, image):
            return stored
    fetched = await ctx.call(GET_ITEM_IMAGE, ItemImageRequest(course=course, image=image))
    async with ctx.work() as work:
        await store.save_image(work, image, fetched)
    return fetched
