from collections.abc import Mapping
from datetime import UTC, datetime
from uuid import UUID

from journey_contracts.formatting import same_words
from journey_contracts.items import ItemStatus
from journey_item_bank.alignment.reworded_objectives import under_wordings
from journey_item_bank.alignment.store import linked_in_course, unlinked_in_course
from journey_item_bank.items import lifecycle, store
from journey_item_bank.items.lifecycle import CheckLinks
from journey_item_bank.items.version import Version
from journey_runtime import Job, JobRun, Unavailable, Work
from journey_school.outlines import current_outline


class AwaitRollover(Job):
    """The new term's outline has a topic of its own, and may arrive after the rollover's event."""

    course: UUID
    objectives: frozenset[UUID]
    until: datetime
    """By then, a later rollover has replaced these objectives."""


async def await_rollover(job: AwaitRollover, run: JobRun) -> None:
    outline = await current_outline(run, job.course, required=True)
    arrived = {slo.id for slos in (outline.objectives, outline.unapproved) for slo in slos}
    if job.objectives.isdisjoint(arrived) and datetime.now(UTC) < job.until:
        raise Unavailable("the new term's objectives have not arrived yet")
    async with run.finish() as work:
        await store.lock_bank(work)
        await follow_outline(work, job.course)


async def follow_outline(work: Work, course: UUID) -> None:
    """Checks the confirmed links again, and suggests objectives afresh."""
    await work.queue_unless_waiting(CheckLinks(course=course))
    await lifecycle.reexamine(work, *await unlinked_in_course(work, course))


async def check_links(job: CheckLinks, run: JobRun) -> None:
    async with run.work() as work:
        items = await linked_in_course(work, job.course)
        if not items:
            return
        before = await store.histories(work, items)
    outline = await current_outline(run, job.course, required=True)
    wordings = {objective.id: objective.text for objective in outline.objectives}
    async with run.finish() as work:
        await store.lock_bank(work)
        for earlier, versions in zip(before, await store.histories(work, items), strict=True):
            if earlier == versions:
                await _check(work, versions, wordings, datetime.now(UTC))
            else:
                # That change may rest on a newer outline than this one.
                await work.queue_unless_waiting(job)


async def _check(
    work: Work, versions: list[Version], wordings: Mapping[UUID, str], now: datetime
) -> None:
    for place, version in enumerate(versions):
        assesses, lapsed = under_wordings(version, wordings, now)
        is_changed = (assesses, lapsed) != (version.assesses, version.lapsed)
        if is_changed and version.status is ItemStatus.APPROVED:
            versions[place] = await lifecycle.update_version(
                work, version, assesses=assesses, lapsed=lapsed
            )
    placement = versions[-1].placement
    unchanged = {
        objective: text
        for objective, text in (placement.stated or {}).items()
        if same_words(text, wordings.get(objective, ""))
    }
    if placement.stated and unchanged != placement.stated:
        placement = placement.model_copy(update={"stated": unchanged or None})
        await lifecycle.update_item(work, versions, placement=placement)
