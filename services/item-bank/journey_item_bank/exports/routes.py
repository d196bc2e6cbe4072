import asyncio
from collections.abc import Sequence
from uuid import UUID

from fastapi import Response
from more_itertools import map_reduce

from journey_contracts.base import derived_id
from journey_contracts.formatting import counted
from journey_contracts.items import SharedCase
from journey_item_bank.exports.schemas import ExportPreview, FormatLosses
from journey_item_bank.formats.entries import MOST_ITEMS, FileEntry
from journey_item_bank.formats.export_formats import EXPORTS, ExportFormat, count_features
from journey_item_bank.images.store import image_suffixes, images_by_id
from journey_item_bank.items import search_store
from journey_item_bank.items.schemas import Filtering, ItemFilter
from journey_item_bank.items.version import Version
from journey_runtime import Problem
from journey_runtime.http import STAFF, Context, RequestContext, Routes, file_reply
from journey_school.courses import visible_courses

routes = Routes("items")

EXPORTED_FILE = file_reply(*dict.fromkeys(export.media_type for export in EXPORTS.values()))


@routes.get("/v1/item-exports", STAFF)
async def preview_item_export(ctx: Context, wanted: Filtering) -> ExportPreview:
    """How many items an export with these filters holds, and what each format loses of them."""
    return await preview_of(ctx, await _chosen(ctx, wanted))


@routes.get("/v1/item-exports/{format}", STAFF, json=False, openapi=EXPORTED_FILE)
async def export_items(format: ExportFormat, ctx: Context, wanted: Filtering) -> Response:
    """Approved items, unless `status` asks for others. It takes the filters of the list."""
    return await download(ctx, format, await _chosen(ctx, wanted), wanted.course)


async def preview_of(ctx: RequestContext, versions: Sequence[Version]) -> ExportPreview:
    async with ctx.work() as work:
        suffixes = await image_suffixes(work, _image_ids(versions))
    counts = await asyncio.to_thread(count_features, _entries(versions), suffixes)
    formats = [
        FormatLosses(format=format, name=export.name, losses=export.losses_among(counts))
        for format, export in EXPORTS.items()
    ]
    return ExportPreview(questions=len(versions), formats=formats)


async def download(
    ctx: RequestContext,
    format: ExportFormat,
    versions: Sequence[Version],
    course: UUID | None = None,
) -> Response:
    """The caller has checked that the user may see them, and that each has a key."""
    export = EXPORTS[format]
    async with ctx.work() as work:
        courses = {version.course for version in versions}
        images = await images_by_id(work, courses, _image_ids(versions))
        target = derived_id(*(version.item for version in versions))
        name = counted(len(versions), "question")
        work.audit("items.exported", target, name, course=course, detail=f"As {export.name}")
    return Response(
        await asyncio.to_thread(export.write, _entries(versions), images),
        media_type=export.media_type,
        headers={"Content-Disposition": f'attachment; filename="items-{format}.{export.suffix}"'},
    )


async def _chosen(ctx: RequestContext, wanted: ItemFilter) -> list[Version]:
    courses = await visible_courses(ctx, wanted.course)
    async with ctx.work() as work:
        versions = await search_store.exportable(work, wanted, courses, MOST_ITEMS + 1)
    if len(versions) > MOST_ITEMS:
        detail = f"Over {MOST_ITEMS:,} items fit. Narrow it by course, category or tag."
        raise Problem(422, "too-many", detail)
    return versions


def _image_ids(versions: Sequence[Version]) -> set[UUID]:
    return {image.id for version in versions for image in version.content.all_images}


def _entries(versions: Sequence[Version]) -> list[FileEntry]:
    """The questions of a shared case follow one another, in their order."""
    groups = map_reduce(versions, lambda version: _case_of(version).id)
    return [
        FileEntry(
            str(version.item), "", version.content, version.version, version.category, version.tags
        )
        for group in groups.values()
        for version in sorted(group, key=lambda version: _case_of(version).position)
    ]


def _case_of(version: Version) -> SharedCase:
    return version.content.case or SharedCase(id=version.item, position=1)
