"""An item's link to an objective holds only for the words that a person has confirmed."""

from collections.abc import Mapping
from datetime import datetime
from uuid import UUID

from journey_contracts.formatting import same_words
from journey_contracts.items import Assessed
from journey_contracts.reviews import Outcome, TaskDecided, Verdict
from journey_item_bank.approval.review_tasks import link_task
from journey_item_bank.items import lifecycle
from journey_item_bank.items.lifecycle import CheckLinks
from journey_item_bank.items.version import LapsedLink, Version
from journey_runtime import Work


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
    task = link_task(version, link)
    if decision.sequence <= link.sequence:
        is_repeat = decision.sequence == link.sequence
        work.publish(decision.answer(Outcome.APPLIED if is_repeat else Outcome.SUPERSEDED))
        return
    if task.closed or task.parts != decision.parts:
        reason = "The question or its objective has changed since you read it."
        work.publish(decision.answer(Outcome.REFUSED, reason))
        return
    assesses = [other for other in version.assesses if other.objective != link.objective]
    if decision.verdict is Verdict.APPROVE:
        assesses.append(confirmed(link.objective, link.wording, decision))
    decided = link.model_copy(update={"sequence": decision.sequence, "verdict": decision.verdict})
    lapsed = tuple(decided if other == link else other for other in version.lapsed)
    await lifecycle.update_version(work, version, assesses=tuple(assesses), lapsed=lapsed)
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
