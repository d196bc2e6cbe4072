from collections.abc import Collection, Iterable
from uuid import UUID

from journey_contracts.items import ItemText
from journey_item_bank.formats.images import ImageFile
from journey_runtime import Hopeless, Work
from journey_runtime.postgres import fetch_mapping


async def keep_images(work: Work, course: UUID, images: Iterable[ImageFile]) -> None:
    query = """
        INSERT INTO images (course, id, suffix, data) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING
    """
    await work.db.executemany(query, [(course, *image) for image in images])


async def images_by_id(
    work: Work, courses: Collection[UUID], ids: Collection[UUID]
) -> dict[UUID, ImageFile]:
    query = "SELECT id, suffix, data FROM images WHERE course = ANY($1) AND id = ANY($2)"
    return {row["id"]: ImageFile(*row) for row in await work.db.fetch(query, [*courses], [*ids])}


async def image_suffixes(work: Work, ids: Collection[UUID]) -> dict[UUID, str]:
    query = "SELECT id, suffix FROM images WHERE id = ANY($1)"
    return await fetch_mapping(work.db, query, list(ids))


async def require_images(work: Work, course: UUID, item: ItemText) -> None:
    wanted = {image.id for image in item.all_images}
    query = "SELECT count(*) FROM images WHERE course = $1 AND id = ANY($2)"
    if wanted and await work.db.fetchval(query, course, list(wanted)) < len(wanted):
        raise Hopeless("An image is not in this course. Add it to the question again.")


async def keep_previewed_images(work: Work, course: UUID, images: Iterable[ImageFile]) -> None:
    await work.db.execute("DELETE FROM previewed_images WHERE shown_at < now() - interval '1 day'")
    await work.db.executemany(
        """
        INSERT INTO previewed_images (course, id, suffix, data) VALUES ($1, $2, $3, $4)
        ON CONFLICT (institution, course, id) DO UPDATE SET shown_at = now()
        """,
        [(course, *image) for image in images],
    )


async def previewed_image(work: Work, course: UUID, image: UUID) -> ImageFile | None:
    query = "SELECT id, suffix, data FROM previewed_images WHERE course = $1 AND id = $2"
    row = await work.db.fetchrow(query, course, image)
    return ImageFile(*row) if row else None
