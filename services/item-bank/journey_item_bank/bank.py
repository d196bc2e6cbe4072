"""Adding to the bank, and changing where a version stands. Callers hold the item's lock."""

from collections.abc import AsyncIterator
from uuid import UUID

from journey_contracts.base import Event
from journey_contracts.items import ItemContent, ItemDrafted, ItemStatus
from journey_item_bank import store
from journey_item_bank.versions import Version, change_of, patch_of, task_of
from journey_runtime.work import Work


async def add(work: Work, draft: ItemDrafted) -> None:
    if await store.add_item(work, draft):
        _announce(work, await store.add_version(work, draft.item, draft.content, draft.provider))


async def edit(work: Work, latest: Version, content: ItemContent, editor: UUID) -> Version:
    """An approved version stays in use until the new one is approved."""
    if latest.status is not ItemStatus.APPROVED:
        await restand(work, latest, status=ItemStatus.RETIRED)
    version = await store.add_version(work, latest.item, content, latest.provider, editor)
    _announce(work, version)
    return version


async def restand(work: Work, version: Version, **changes: object) -> None:
    changed = version.model_copy(update={**changes, "revision": version.revision + 1})
    await store.save_standing(work, changed)
    _announce(work, changed)


def _announce(work: Work, version: Version) -> None:
    work.publish(task_of(version))
    work.publish(change_of(version))
    work.project(patch_of(version))


async def republish(work: Work) -> AsyncIterator[Event]:
    for version in await store.all_versions(work):
        yield task_of(version)
        yield change_of(version)
