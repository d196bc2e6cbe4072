"""Adding to the bank, and changing where a version stands. Callers hold the bank's lock."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from uuid import UUID

from journey_contracts.appraisals import Appraisal
from journey_contracts.base import Event, next_version
from journey_contracts.common_events import ActionAudited
from journey_contracts.items import ItemStatus, ItemText, SourceChange
from journey_item_bank import store
from journey_item_bank.patches import patch_of
from journey_item_bank.sources import copies
from journey_item_bank.sources.footing import doubted, on_footing
from journey_item_bank.tasks import approval_task, flag_task, link_task
from journey_item_bank.versions import Standing, Version, change_of
from journey_items.checks import check_item
from journey_items.flaws.design import Design
from journey_runtime import Job, Work
from journey_terminology.vocabulary import Vocabulary


class ExamineItems(Job):
    """Takes the items that are due, a few at a time."""


class CheckLinks(Job):
    """Compares the words that people have confirmed with the objectives as they are now."""

    course: UUID


class CheckSources(Job):
    """Where the copies can't tell a change from an event that is late, their owners are asked."""

    item: UUID


def audit(work: Work, action: str, version: Version, detail: str | None = None) -> None:
    work.publish(
        ActionAudited(
            action=f"item.{action}",
            target=version.item,
            target_name=version.name,
            course=version.course,
            detail=detail,
        )
    )


def appraised(before: Version, content: ItemText, vocabulary: Vocabulary) -> Appraisal:
    """By code alone. What a model said of the old text says nothing of the new."""
    design = Design(before.provenance.shell, before.profile.bloom if before.profile else None, True)
    return check_item(content, vocabulary, None if before.is_imported else design)


async def add(work: Work, first: Version) -> Version:
    """Its sources may have changed while it was on its way."""
    await store.add_item(work, first)
    if first.original_concept is not None:
        (first,) = on_footing([first], await copies.known_of(work, first))
        await store.save_shared(work, first)
    await store.add_version(work, first)
    if first.examined:
        _announce(work, first)
    else:
        await examine_again(work, first.item)
    return first


async def revise(
    work: Work,
    latest: Version,
    content: ItemText,
    editor: UUID,
    recited: Sequence[SourceChange] = (),
) -> Version:
    """The next draft, as a person has written it."""
    vocabulary = work.deps.vocabulary
    appraisal = await asyncio.to_thread(appraised, latest, content, vocabulary)
    audit(work, "edited", latest)
    return await edit(work, latest, recited, content=content, appraisal=appraisal, edited_by=editor)


async def edit(
    work: Work, latest: Version, recited: Sequence[SourceChange] = (), /, **changes: object
) -> Version:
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
        afresh |= {"remarks": (), "recited": tuple(recited)}
    else:
        afresh["recited"] = (*latest.recited, *recited)
    version = latest.model_copy(update=afresh | {"version": latest.version + 1} | changes)
    await store.add_version(work, version)
    await examine_again(work, version.item)
    if version.is_imported:
        return version
    versions = await store.versions_of(work, version.item)
    await check_if_in_doubt(work, versions)
    return await change(work, versions)


async def change(
    work: Work, versions: Sequence[Version], confirmed: Sequence[UUID] = (), **changes: object
) -> Version:
    """Changes what all of an item's versions share, and returns the latest on its new footing."""
    wanted = [version.model_copy(update=changes) for version in versions]
    settled = on_footing(wanted, await copies.known_of(work, *wanted), confirmed)
    if settled == list(versions):
        return versions[-1]
    await store.save_shared(work, settled[-1])
    restood = []
    for version, now in zip(versions, settled, strict=True):
        if now.cited != version.cited:
            await store.add_citations(work, now)
        restood.append(version if now == version else await restand(work, version, **dict(now)))
    return restood[-1]


async def check_if_in_doubt(work: Work, versions: Sequence[Version]) -> None:
    known = await copies.known_of(work, *versions)
    doubts = {link.chunk for version in versions for link in doubted(version, known)}
    latest = versions[-1]
    if doubts - set(latest.unverified) or await copies.unheard_of(work, latest.item):
        work.queue(CheckSources(item=latest.item))


async def restand(work: Work, version: Version, /, **changes: object) -> Version:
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
