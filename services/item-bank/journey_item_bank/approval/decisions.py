"""Applies what teachers decide about a version: to approve it, reject it or keep it in use."""

from collections.abc import Sequence

from journey_contracts.base import Event
from journey_contracts.common_events import NotificationKind, NotificationRequested
from journey_contracts.concepts import TeachingLink
from journey_contracts.items import NO_OBJECTIVE_CHOICE, ItemStatus
from journey_contracts.reviews import Outcome, TaskDecided, Verdict
from journey_item_bank.alignment.reworded_objectives import confirmed
from journey_item_bank.approval.review_tasks import approval_task, title_of
from journey_item_bank.items import retirement
from journey_item_bank.items.lifecycle import CheckLinks, update_version
from journey_item_bank.items.version import Version
from journey_items.rules import RULES, in_words
from journey_runtime import Job, Work

_REPLACED = "This version has been retired, or a newer one has replaced it."


class ApproveItem(Job):
    decision: TaskDecided

    def failure(self, service: str, cause: str) -> Event:
        return self.decision.answer(Outcome.REFUSED, cause)


async def take_decision(work: Work, decision: TaskDecided, version: Version) -> None:
    if decision.sequence == version.sequence:
        # Its first answer may have been lost. An approval's own job answers until it is through.
        if decision.verdict is not Verdict.APPROVE or version.standing is ItemStatus.APPROVED:
            work.publish(decision.answer(Outcome.APPLIED))
        return
    if answer_if_overtaken(work, decision, version):
        return
    if decision.verdict is Verdict.APPROVE and _needs_no_check(version, decision):
        await approve(work, decision, version)
        return
    # Until an approval has passed its check, the version is a draft.
    rejected = decision.verdict is Verdict.REJECT
    await update_version(
        work,
        version,
        sequence=decision.sequence,
        standing=ItemStatus.REJECTED if rejected else ItemStatus.DRAFT,
        decided_by=decision.decided_by if rejected else None,
        decided_at=decision.decided_at if rejected else None,
        assesses=(),
        lapsed=version.lapses_settled,
    )
    if version.standing is ItemStatus.APPROVED:
        await retirement.reinstate_earlier(work, version)
    if rejected:
        _notify_author(work, decision, version)
    if decision.verdict is Verdict.APPROVE:
        work.queue(ApproveItem(decision=decision))
    else:
        _answer_applied(work, decision)


async def take_flag_decision(work: Work, decision: TaskDecided, version: Version) -> None:
    """Keeping a flagged item needs no check: the person has seen why it is flagged."""
    last = version.flag_decision.sequence if version.flag_decision else 0
    if decision.sequence < last:
        work.publish(decision.answer(Outcome.SUPERSEDED))
    elif decision.sequence == last:
        work.publish(decision.answer(Outcome.APPLIED))
    elif version.standing is ItemStatus.RETIRED:
        work.publish(decision.answer(Outcome.REFUSED, _REPLACED))
    else:
        await update_version(work, version, flag_decision=decision)
        _answer_applied(work, decision)


def _needs_no_check(version: Version, decision: TaskDecided) -> bool:
    """With no source to ask about, an approval takes no job, which makes thousands quick."""
    return not (
        version.relies_on or objection_to(version, ()) or is_another_choice(version, decision)
    )


async def approve(work: Work, decision: TaskDecided, version: Version) -> None:
    objectives = version.placement.confirmed_by(decision.choice)
    await retirement.replace_earlier(work, version)
    await update_version(
        work,
        version,
        sequence=decision.sequence,
        standing=ItemStatus.APPROVED,
        decided_by=decision.decided_by,
        decided_at=decision.decided_at,
        assesses=tuple(
            confirmed(objective, text, decision) for objective, text in objectives.items()
        ),
        lapsed=version.lapses_settled,
    )
    if objectives:
        await work.queue_unless_waiting(CheckLinks(course=version.course))
    _answer_applied(work, decision)


def is_another_choice(version: Version, decision: TaskDecided) -> bool:
    task = approval_task(version)
    links_nothing = decision.choice in (None, NO_OBJECTIVE_CHOICE)
    return not links_nothing and task is not None and decision.approves_other_words(task.evidence)


def _notify_author(work: Work, decision: TaskDecided, version: Version) -> None:
    if version.author and version.author != decision.decided_by:
        work.publish(
            NotificationRequested(
                kind=NotificationKind.QUESTION_REJECTED,
                people=(version.author,),
                course=version.course,
                title=f"Rejected: {title_of(version)}",
                body=decision.reason or "No reason was given.",
                link=f"/v1/items/{version.item}",
                about=str(version.item),
            )
        )


def objection_to(version: Version, unverified: Sequence[TeachingLink]) -> str | None:
    if version.missing_key:
        return version.missing_key
    if blocking := version.blocking:
        is_waivable = all(RULES[finding.rule].waivable for finding in blocking)
        cure = "Edit it, or ask a course director to waive the rule." if is_waivable else "Edit it."
        return f"It breaks a rule that blocks approval. {in_words(blocking)} {cure}"
    if version.lost_source or not unverified:
        return version.lost_source
    names = ", ".join(dict.fromkeys(f'"{link.concept_name}"' for link in unverified))
    return (
        f"It draws on a passage that is no longer verified as teaching {names}. "
        "Confirm that link again, or edit or reject the item."
    )


def answer_if_overtaken(work: Work, decision: TaskDecided, version: Version) -> bool:
    """Answers the decision if a later one, or a later version, has made it moot."""
    if decision.sequence < version.sequence:
        work.publish(decision.answer(Outcome.SUPERSEDED))
    elif version.standing is ItemStatus.RETIRED:
        work.publish(decision.answer(Outcome.REFUSED, _REPLACED))
    else:
        return False
    return True


def _answer_applied(work: Work, decision: TaskDecided) -> None:
    work.report_when_in_graph(decision.watched)
    work.publish(decision.answer(Outcome.APPLIED))
