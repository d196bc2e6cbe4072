"""Adding to the bank, and changing where a version stands. Callers hold the bank's lock."""

from collections.abc import AsyncIterator, Iterator, Sequence
from uuid import UUID

from journey_contracts.base import Event, next_version
from journey_contracts.items import ItemStatus
from journey_item_bank import store
from journey_item_bank.patches import patch_of
from journey_item_bank.sources import copies
from journey_item_bank.sources.footing import footing_of
from journey_item_bank.tasks import approval_task, flag_task, link_task
from journey_item_bank.versions import Standing, Version, change_of
from journey_runtime.work import Job, Work


class ExamineItems(Job):
    """Takes the items that are due, a few at a time."""


class CheckLinks(Job):
    """Compares the words that people have confirmed with the objectives as they are now."""

    course: UUID


async def add(work: Work, first: Version) -> Version:
    """Its sources may have changed while it was on its way."""
    await store.add_item(work, first)
    if first.original_concept is not None:
        first = first.model_copy(update=dict(footing_of(first, await copies.known_of(work, first))))
        await store.save_shared(work, first)
    await store.add_version(work, first)
    if first.examined:
        _announce(work, first)
    else:
        await examine_again(work, first.item)
    return first


async def edit(work: Work, latest: Version, **changes: object) -> Version:
    """An approved version stays in use until the new one is approved."""
    if latest.standing is not ItemStatus.APPROVED:
        await restand(work, latest, standing=ItemStatus.RETIRED)
    elif confirmed := {it.objective: it.wording for it in latest.assesses if it.wording}:
        # The next approver is offered these again. The check drops those of earlier terms.
        placement = latest.placement.model_copy(update={"stated": confirmed})
        latest = latest.model_copy(update={"placement": placement})
        await store.save_shared(work, latest)
        await work.queue_unless_waiting(CheckLinks(course=latest.course))
    afresh = dict(Standing(profile=latest.profile)) | {"imported_in": None, "edited_by": None}
    if latest.standing is ItemStatus.APPROVED:
        afresh["remarks"] = ()
    version = latest.model_copy(update=afresh | {"version": latest.version + 1} | changes)
    await store.add_version(work, version)
    await examine_again(work, version.item)
    return version


async def change(
    work: Work, versions: Sequence[Version], confirmed: Sequence[UUID] = (), **changes: object
) -> Version:
    """Changes what all of an item's versions share, and returns the latest on its new footing."""
    latest = versions[-1]
    wanted = latest.model_copy(update=changes)
    changes |= dict(footing_of(wanted, await copies.known_of(work, wanted), confirmed))
    if (moved := latest.model_copy(update=changes)) == latest:
        return latest
    await store.save_shared(work, moved)
    return [await restand(work, version, **changes) for version in versions][-1]


async def restand(work: Work, version: Version, **changes: object) -> Version:
    if (version.standing, changes.get("standing")) == (ItemStatus.REJECTED, ItemStatus.RETIRED):
        # Of a retired version, these say that it was once in use.
        changes |= {"decided_by": None, "decided_at": None}
    changed = version.model_copy(update=changes)
    revision = next_version(version.revision)
    numbers = {"revision": revision}
    # A person's decision is turned away if the task has a new version, so none is made idly.
    if approval_task(changed) != approval_task(version):
        numbers["task_version"] = revision
    if flag_task(changed) != flag_task(version):
        numbers["flag_task_version"] = revision
    changed = changed.model_copy(update=numbers)
    await store.save_standing(work, changed)
    if changed.is_live != version.is_live:
        await examine_again(work, version.item)
    _announce(work, changed)
    return changed


async def examine_again(work: Work, *items: UUID) -> None:
    if items:
        await work.db.execute("UPDATE items SET due = due + 1 WHERE id = ANY($1)", items)
        await work.queue_unless_waiting(ExamineItems())


def _announce(work: Work, version: Version) -> None:
    for event in _events(version):
        work.publish(event)
    work.project(patch_of(version))


def _events(version: Version) -> Iterator[Event]:
    yield from filter(None, (approval_task(version), flag_task(version)))
    yield from (link_task(version, link) for link in version.lapsed)
    yield from filter(None, [change_of(version)])


async def republish(work: Work) -> AsyncIterator[Event]:
    for version in await store.all_versions(work):
        for event in _events(version):
            yield event
