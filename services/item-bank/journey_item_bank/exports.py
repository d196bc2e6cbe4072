import asyncio

from fastapi import Response

from journey_contracts.base import derived_id
from journey_contracts.items import ItemStatus
from journey_contracts.phrasing import counted
from journey_contracts.reports import ActionAudited
from journey_item_bank import store
from journey_item_bank.formats.entries import MOST_ITEMS, Entry
from journey_item_bank.formats.files import EXPORTS, ExportFormat
from journey_item_bank.images import images_by_id
from journey_item_bank.listing import Filtering, conditions_of
from journey_item_bank.versions import Version
from journey_runtime.database import fetch_all
from journey_runtime.http.calls import Call
from journey_runtime.http.problems import Problem
from journey_runtime.http.routes import Routes, file_reply
from journey_runtime.http.rules import STAFF

routes = Routes("items")

_MEDIA_TYPES = dict.fromkeys(each.media_type for each in EXPORTS.values())


@routes.get("/v1/item-exports/{format}", STAFF, json=False, openapi=file_reply(*_MEDIA_TYPES))
async def export_items(format: ExportFormat, call: Call, wanted: Filtering) -> Response:
    """Approved items, unless `status` asks for others. It takes the filters of the list."""
    where = await conditions_of(call, wanted)
    is_approved = wanted.status in (None, ItemStatus.APPROVED)
    chosen = "status = 'approved'" if is_approved else store.IS_LATEST
    query = f"""
        {store.VERSIONS} WHERE {chosen} AND {store.HAS_KEY} AND {where}
        ORDER BY created_at, id LIMIT {MOST_ITEMS + 1}
    """
    async with call.work() as work:
        versions = await fetch_all(work.db, Version, query, *where.values)
        if len(versions) > MOST_ITEMS:
            detail = f"Over {MOST_ITEMS:,} items fit. Narrow it by course, category or tag."
            raise Problem(422, "too-many", detail)
        shown = {image.id for each in versions for image in each.content.all_images}
        images = await images_by_id(work, {each.course for each in versions}, shown)
        work.publish(
            ActionAudited(
                action="items.exported",
                target=derived_id(*(each.item for each in versions)),
                target_name=counted(len(versions), "question"),
                course=wanted.course,
                detail=f"As {EXPORTS[format].name}",
            )
        )
    entries = [
        Entry(str(each.item), "", each.content, each.version, each.category, each.tags)
        for each in versions
    ]
    export = EXPORTS[format]
    disposition = f'attachment; filename="items-{format}.{export.suffix}"'
    return Response(
        await asyncio.to_thread(export.write, entries, images),
        media_type=export.media_type,
        headers={"Content-Disposition": disposition},
    )
