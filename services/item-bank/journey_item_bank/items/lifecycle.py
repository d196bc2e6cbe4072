"""Every change of an item or a version, with its events. Callers hold the bank's lock."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from uuid import UUID

from journey_contracts.appraisals import Appraisal
from journey_contracts.base import Event, next_version
from journey_contracts.items import ItemStatus, ItemText, ItemUse, SourceChange
from journey_item_bank.approval.review_tasks import approval_task, flag_task, link_task
from journey_item_bank.deps import Deps
from journey_item_bank.items import store
from journey_item_bank.items.graph_patches import patch_of
from journey_item_bank.items.version import Version, VersionState, item_changed
from journey_item_bank.sources import store as sources
from journey_item_bank.sources.flags import doubtful_links, with_source_status
from journey_items.checks import check_item
from journey_items.flaws.design import Design
from journey_runtime import Job, Work
from journey_terminology.vocabulary_store import Vocabulary

ONLY_DIRECTORS_RELEASE = "Only a course director or an admin releases a secure item."


class ExamineItems(Job):
    """Tags, aligns and compares the items that are due, a few at a time."""


class TagItems(Job):
    """Gives USMLE tags to the items that lack one, a few at a time, and changes nothing else."""

    after: UUID | None = None


class CheckLinks(Job):
    """Compares the words that people have confirmed with the objectives as they are now."""

    course: UUID


class CheckSources(Job):
    """Asks extract, where the read models can't tell a real change from an event that is late."""

    item: UUID


def audit(work: Work, action: str, version: Version, detail: str | None = None) -> None:
    work.audit(f"item.{action}", version.item, version.name, course=version.course, detail=detail)


def check_rules(before: Version, content: ItemText, vocabulary: Vocabulary) -> Appraisal:
    """By code alone. What a model said of the old text says nothing of the new."""
    design = Design(before.provenance.shell, before.profile.bloom if before.profile else None, True)
    return check_item(content, vocabulary, None if before.is_imported else design)


async def add_item(work: Work, first: Version) -> Version:
    """Its sources may have changed while it was on its way."""
    await store.add_item(work, first)
    if first.original_concept is not None:
        (first,) = with_source_status([first], await sources.facts_of(work, first))
        await store.save_item_state(work, first)
    await store.add_version(work, first)
    if first.examined:
        _publish(work, first)
        await tag_if_untagged(work, first)
    else:
        await reexamine(work, first.item)
    return first


async def save_edit(
    work: Work[Deps],
    latest: Version,
    content: ItemText,
    editor: UUID,
    recited: Sequence[SourceChange] = (),
) -> Version:
    """The next draft, as a person has written it."""
    appraisal = await asyncio.to_thread(check_rules, latest, content, work.deps.vocabulary)
    audit(work, "edited", latest)
    return await add_version(
        work, latest, recited, content=content, appraisal=appraisal, edited_by=editor
    )


async def add_version(
    work: Work, latest: Version, recited: Sequence[SourceChange] = (), /, **changes: object
) -> Version:
    """An approved version stays in use until the new one is approved."""
    if latest.standing is not ItemStatus.APPROVED:
        await update_version(work, latest, standing=ItemStatus.RETIRED)
    elif confirmed := {link.objective: link.wording for link in latest.assesses if link.wording}:
        # The next approver is offered these again. The check drops those of earlier terms.
        placement = latest.placement.model_copy(update={"stated": confirmed})
        latest = latest.model_copy(update={"placement": placement})
        await store.save_item_state(work, latest)
        await work.queue_unless_waiting(CheckLinks(course=latest.course))
    reset = dict(VersionState(profile=latest.profile)) | {"imported_in": None, "edited_by": None}
    if latest.standing is ItemStatus.APPROVED:
        reset |= {"remarks": (), "recited": tuple(recited)}
    else:
        reset["recited"] = (*latest.recited, *recited)
    version = latest.model_copy(update=reset | {"version": latest.version + 1} | changes)
    await store.add_version(work, version)
    await reexamine(work, version.item)
    if version.is_imported:
        return version
    versions = await store.versions_of(work, version.item)
    await check_doubtful_sources(work, versions)
    return await update_item(work, versions)


async def update_item(
    work: Work, versions: Sequence[Version], confirmed: Sequence[UUID] = (), **changes: object
) -> Version:
    """Changes what all its versions share, checks their sources, and returns the latest."""
    wanted = [version.model_copy(update=changes) for version in versions]
    settled = with_source_status(wanted, await sources.facts_of(work, *wanted), confirmed)
    if settled == list(versions):
        return versions[-1]
    await store.save_item_state(work, settled[-1])
    for before, after in zip(versions, settled, strict=True):
        if after.cited != before.cited:
            await store.add_citations(work, after)
        latest = before if after == before else await update_version(work, before, **dict(after))
    return latest


async def check_doubtful_sources(work: Work, versions: Sequence[Version]) -> None:
    facts = await sources.facts_of(work, *versions)
    doubts = {link.chunk for version in versions for link in doubtful_links(version, facts)}
    latest = versions[-1]
    if doubts - set(latest.unverified) or await sources.unknown_chunks(work, latest.item):
        work.queue(CheckSources(item=latest.item))


async def update_version(work: Work, version: Version, /, **changes: object) -> Version:
    if (version.standing, changes.get("standing")) == (ItemStatus.REJECTED, ItemStatus.RETIRED):
        # A retired version that names who decided on it counts as once in use.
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
    await store.save_version_state(work, changed)
    if changed.is_live != version.is_live:
        await reexamine(work, version.item)
    _publish(work, changed)
    return changed


async def reexamine(work: Work, *items: UUID) -> None:
    if items:
        await store.mark_due(work, items)
        await work.queue_unless_waiting(ExamineItems())


async def tag_if_untagged(work: Work, version: Version) -> None:
    if version.is_untagged:
        await work.queue_unless_waiting(TagItems())


def _publish(work: Work, version: Version) -> None:
    for event in _events(version):
        work.publish(event)
    work.project(patch_of(version))


def _events(version: Version) -> Iterator[Event]:
    yield from filter(None, (approval_task(version), flag_task(version)))
    yield from (link_task(version, link) for link in version.lapsed)
    yield from filter(None, [item_changed(version)])


async def republish(work: Work) -> AsyncIterator[Event]:
    for version in await store.all_versions(work):
        for event in _events(version):
            yield event


async def refile(work: Work, versions: Sequence[Version], **changes: object) -> Version:
    """Sets its use, category or tags. The caller has checked who may release it."""
    latest = versions[-1]
    if (use := changes.get("use", latest.use)) != latest.use:
        purpose = "For practice" if use is ItemUse.PRACTICE else "For exams"
        audit(work, "use_changed", latest, purpose)
    return await update_item(work, versions, (), **changes)
