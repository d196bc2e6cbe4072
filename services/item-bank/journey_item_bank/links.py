"""An item's link to an objective holds only for the words that a person has confirmed."""

from collections.abc import Mapping
from datetime import UTC, datetime
from uuid import UUID

from journey_contracts.courses import CourseOutline
from journey_contracts.formatting import same_words
from journey_contracts.items import Assessed, ItemStatus
from journey_contracts.reviews import Outcome, TaskDecided, Verdict
from journey_item_bank import bank, store
from journey_item_bank.bank import CheckLinks
from journey_item_bank.tasks import link_task
from journey_item_bank.versions import LapsedLink, Version
from journey_runtime import JobRun, Runtime, Work


async def outline_of(runtime: Runtime, institution: UUID, course: UUID) -> CourseOutline:
    path = f"/internal/courses/{course}/outline"
    return await runtime.client.ask(institution, "curriculum", path, CourseOutline)


async def check_links(job: CheckLinks, run: JobRun) -> None:
    async with run.work() as work:
        items = await store.linked_in_course(work, job.course)
        before = await store.histories(work, items)
    if not items:
        return
    outline = await outline_of(run.runtime, run.institution, job.course)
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
            versions[place] = await bank.restand(work, version, assesses=assesses, lapsed=lapsed)
    placement = versions[-1].placement
    kept = {
        objective: text
        for objective, text in (placement.stated or {}).items()
        if same_words(text, wordings.get(objective, ""))
    }
    if placement.stated and kept != placement.stated:
        placement = placement.model_copy(update={"stated": kept or None})
        await bank.change(work, versions, placement=placement)


def under_wordings(
    version: Version, wordings: Mapping[UUID, str], now: datetime
) -> tuple[tuple[Assessed, ...], tuple[LapsedLink, ...]]:
    """Its links that hold, and those that have lapsed. An earlier term's stay as they are."""
    lapsed = {link.objective: link for link in version.lapsed}
    waiting = [link for link in version.lapsed if link.waits]
    assesses = []
    for link in version.assesses:
        wording = wordings.get(link.objective)
        if wording is None or (link.wording and same_words(link.wording, wording)):
            assesses.append(link)
        elif link.wording is None:
            assesses.append(link.model_copy(update={"wording": wording}))
        else:
            sequence = lapsed[link.objective].sequence if link.objective in lapsed else 0
            lapsed[link.objective] = LapsedLink(
                earlier=link, wording=wording, since=now, sequence=sequence
            )
    for lapse in waiting:
        wording = wordings.get(lapse.objective)
        if wording is None:
            lapsed[lapse.objective] = lapse.model_copy(update={"settled": True})
        elif same_words(lapse.earlier.wording or "", wording):
            assesses.append(lapse.earlier)
            lapsed[lapse.objective] = lapse.model_copy(update={"settled": True})
        elif not same_words(lapse.wording, wording):
            lapsed[lapse.objective] = lapse.model_copy(update={"wording": wording, "since": now})
    return tuple(assesses), tuple(lapsed.values())


def rolled_over(version: Version, successors: Mapping[UUID, UUID]) -> tuple[LapsedLink, ...]:
    """A link that still waits is asked about for the new term's objective."""
    lapsed = {link.objective: link for link in version.lapsed}
    for link in version.lapsed:
        if (successor := successors.get(link.objective)) is not None:
            lapsed[link.objective] = link.model_copy(update={"settled": True})
            if link.waits:
                earlier = link.earlier.model_copy(update={"objective": successor})
                lapsed[successor] = link.model_copy(update={"earlier": earlier})
    return tuple(lapsed.values())


async def take_link_decision(work: Work, decision: TaskDecided, version: Version) -> None:
    link = next(link for link in version.lapsed if version.link_task(link) == decision.task)
    asked = link_task(version, link)
    if decision.sequence <= link.sequence:
        is_repeat = decision.sequence == link.sequence
        work.publish(decision.answer(Outcome.APPLIED if is_repeat else Outcome.SUPERSEDED))
        return
    if asked.closed or asked.parts != decision.parts:
        reason = "The question or its objective has changed since you read it."
        work.publish(decision.answer(Outcome.REFUSED, reason))
        return
    assesses = [held for held in version.assesses if held.objective != link.objective]
    if decision.verdict is Verdict.APPROVE:
        assesses.append(confirmed(link.objective, link.wording, decision))
    decided = link.model_copy(update={"sequence": decision.sequence, "verdict": decision.verdict})
    lapsed = tuple(decided if held == link else held for held in version.lapsed)
    await bank.restand(work, version, assesses=tuple(assesses), lapsed=lapsed)
    await work.queue_unless_waiting(CheckLinks(course=version.course))
    work.report_when_in_graph(decision.watched)
    work.publish(decision.answer(Outcome.APPLIED))


def confirmed(objective: UUID, wording: str, decision: TaskDecided) -> Assessed:
    return Assessed(
        objective=objective,
        verified_by=decision.decided_by,
        verified_at=decision.decided_at,
        wording=wording,
    )
