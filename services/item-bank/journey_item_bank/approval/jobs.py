"""Approval asks extract once more whether the cited teaching is verified."""

from journey_contracts.base import next_version
from journey_contracts.calls.extract import CHECK_LINKS, LinkCheckRequest
from journey_contracts.reviews import Outcome, TaskDecided
from journey_item_bank.approval import decisions
from journey_item_bank.approval.decisions import ApproveItem
from journey_item_bank.items import store
from journey_item_bank.items.lifecycle import reexamine, update_version
from journey_item_bank.items.version import Version
from journey_item_bank.sources import store as sources
from journey_item_bank.sources.flags import links_to_verify
from journey_runtime import Job, JobRun, Work

_CHOICE_CHANGED = "The objective that you chose has changed since you read it. Read it again."


class RestateOwnDrafts(Job):
    """A migration queues it, for drafts that a rule of style or a shared case has blocked."""


async def approve_item(job: ApproveItem, run: JobRun) -> None:
    decision = job.decision
    async with run.work() as work:
        version = await _locked_version(work, decision)
        facts = await sources.facts_of(work, version)
    links = [facts.as_now(link) for link in links_to_verify(version, facts)]
    request = LinkCheckRequest(course=version.course, links=tuple(links))
    unverified = (await run.call(CHECK_LINKS, request)).unverified if links else ()

    async with run.finish() as work:
        version = await _locked_version(work, decision)
        if decisions.answer_if_overtaken(work, decision, version):
            return
        if objection := decisions.objection_to(version, unverified):
            work.publish(decision.answer(Outcome.REFUSED, objection))
            return
        if decisions.is_another_choice(version, decision):
            await update_version(work, version, task_version=next_version(version.revision))
            work.publish(decision.answer(Outcome.REFUSED, _CHOICE_CHANGED))
            return
        await decisions.approve(work, decision, version)


async def restate_own_drafts(job: RestateOwnDrafts, run: JobRun) -> None:
    async with run.finish() as work:
        await store.lock_bank(work)
        for draft in await store.own_drafts(work):
            if draft.remarks or any(finding.blocks for finding in draft.appraisal.findings):
                await update_version(work, draft, task_version=next_version(draft.revision))
            if draft.repeats and draft.content.vignette:
                await reexamine(work, draft.item)


async def _locked_version(work: Work, decision: TaskDecided) -> Version:
    await store.lock_bank(work)
    version = await store.decided_version(work, decision)
    assert version is not None, "versions are never deleted"
    return version
