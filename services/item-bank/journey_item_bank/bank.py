"""Adding to the bank, and changing where a version stands. Callers hold the bank's lock."""

import time
from collections.abc import AsyncIterator, Iterator
from uuid import UUID

from journey_contracts.base import Event
from journey_contracts.items import ItemContent, ItemDrafted, ItemStatus
from journey_item_bank import store
from journey_item_bank.sources import copies
from journey_item_bank.sources.footing import footing_of
from journey_item_bank.tasks import approval_task, flag_task
from journey_item_bank.versions import Version, change_of, patch_of
from journey_runtime.work import Work


async def add(work: Work, draft: ItemDrafted) -> Version | None:
    """None if the bank has it already. Its sources may have changed while it was on its way."""
    if not await store.add_item(work, draft):
        return None
    version = await store.add_version(work, draft.item, draft.content, draft.provider)
    footing = footing_of(version, await copies.known_of(work, version))
    await store.save_footing(work, draft.item, footing)
    version = version.model_copy(update=dict(footing))
    _announce(work, version)
    return version


async def edit(work: Work, latest: Version, content: ItemContent, editor: UUID) -> Version:
    """An approved version stays in use until the new one is approved."""
    if latest.standing is not ItemStatus.APPROVED:
        await restand(work, latest, standing=ItemStatus.RETIRED)
    version = await store.add_version(work, latest.item, content, latest.provider, editor)
    _announce(work, version)
    return version


async def restand(work: Work, version: Version, **changes: object) -> None:
    changed = version.model_copy(update=changes)
    # It follows the clock, so it still rises after a restore from an older backup.
    revision = max(version.revision + 1, time.time_ns() // 1_000_000)
    numbers = {"revision": revision}
    # A person's decision is turned away if the task has a new version, so none is made idly.
    if approval_task(changed) != approval_task(version):
        numbers["task_version"] = revision
    if flag_task(changed) != flag_task(version):
        numbers["flag_task_version"] = revision
    changed = changed.model_copy(update=numbers)
    await store.save_standing(work, changed)
    _announce(work, changed)


def _announce(work: Work, version: Version) -> None:
    for event in _events(version):
        work.publish(event)
    work.project(patch_of(version))


def _events(version: Version) -> Iterator[Event]:
    yield approval_task(version)
    if task := flag_task(version):
        yield task
    yield change_of(version)


async def republish(work: Work) -> AsyncIterator[Event]:
    for version in await store.all_versions(work):
        for event in _events(version):
            yield event
