"""How sessions and objectives are approved, edited and tagged."""

import datetime
from collections.abc import Collection, Iterable
from typing import TypeVar
from uuid import UUID

from journey_contracts.base import BUILTIN
from journey_contracts.reviews import Verdict
from journey_curriculum.frameworks.editions import FrameworkEdition
from journey_curriculum.objectives.ilo_mapping import reopen_mappings
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import (
    Approval,
    Asking,
    Proposable,
    Signature,
    Slo,
    SloTag,
    changed,
    text_key,
)
from journey_curriculum.teaching.document_sessions import sessions_titled
from journey_terminology.bloom.levels import bloom_level

P = TypeVar("P", bound=Proposable)

# About how often the level agrees with people's labels. See docs/reference/evaluation.md.
_BLOOM_CONFIDENCE = 0.8
_STATUS = {
    Verdict.APPROVE: Approval.APPROVED,
    Verdict.REJECT: Approval.REJECTED,
    Verdict.UNDO: Approval.PROPOSED,
}


def with_verdict(record: P, verdict: Verdict, signature: Signature) -> P:
    decided = None if verdict is Verdict.UNDO else signature
    return changed(record, status=_STATUS[verdict], decided=decided)


def edited(before: P, after: P, signature: Signature) -> P:
    """A person's edit approves it in that form, and settles its task."""
    if before == after and before.is_approved:
        return before
    return changed(with_verdict(after, Verdict.APPROVE, signature), queued=False)


def bloom_of(text: str) -> SloTag:
    return SloTag(target=str(bloom_level(text)), provider=BUILTIN, confidence=_BLOOM_CONFIDENCE)


def new_slo(plan: Plan, key: UUID, text: str, signature: Signature) -> Slo:
    return Slo(
        id=key,
        offering=plan.offering.id,
        text=text,
        status=Approval.APPROVED,
        decided=signature,
        bloom=bloom_of(text),
    )


def reworded(slo: Slo, text: str, at: datetime.datetime) -> Slo:
    """New words send its mappings back for another look."""
    if text_key(text) == text_key(slo.text):
        return changed(slo, text=text)
    return changed(
        reopen_mappings(slo, "The objective was reworded.", at),
        text=text,
        bloom=slo.bloom if slo.bloom and bloom_of(text) == bloom_of(slo.text) else bloom_of(text),
        ume=_outdated(slo.ume),
        concepts=_outdated(slo.concepts),
        asking=slo.asking.again(at),
        suggestions=(),
        ranked_for=None,
    )


def _outdated(tags: Iterable[SloTag]) -> tuple[SloTag, ...]:
    return tuple(changed(tag, outdated=bool(tag.stated) and not tag.removed) for tag in tags)


def with_bloom_level(slo: Slo, level: int, signature: Signature) -> Slo:
    if slo.bloom and slo.bloom.target == str(level):
        return slo
    return changed(slo, bloom=SloTag(target=str(level), stated=signature))


def remove_slo(plan: Plan, slo: Slo, signature: Signature) -> None:
    """One that a document states is kept as rejected, so that it is not proposed again."""
    del plan.slos[slo.id]
    if slo.origin:
        rejected = with_verdict(slo, Verdict.REJECT, signature)
        plan.put(changed(rejected, queued=False, fulfills=(), asking=Asking(since=signature.at)))


def remove_session(plan: Plan, key: UUID) -> None:
    """Its objectives stay, without a session."""
    title = plan.sessions.pop(key).title
    # One of many weekly "Labs" can't be known again by its title.
    former = None if sessions_titled(plan, title) else title
    for slo in list(plan.slos.values()):
        if slo.session == key:
            plan.put(changed(slo, session=None, former_session=former if slo.is_approved else None))


def rejoin_sessions(plan: Plan) -> bool:
    """Puts objectives back where their removed session has been added again. True if any moved."""
    has_moved = False
    for slo in list(plan.slos.values()):
        if slo.former_session is None:
            continue
        if slo.session:
            plan.put(changed(slo, former_session=None))
            continue
        namesakes = sessions_titled(plan, slo.former_session)
        if len(namesakes) == 1 and namesakes[0].is_approved:
            plan.put(changed(slo, session=namesakes[0].id, former_session=None))
            has_moved = True
    return has_moved


def with_chosen_tags(
    tags: Iterable[SloTag], wanted: Collection[str], signature: Signature
) -> tuple[SloTag, ...]:
    """The person stands behind those that are wanted, and has taken the others off."""
    by_target = {tag.target: tag for tag in tags}
    for target in dict.fromkeys([*by_target, *wanted]):
        tag = by_target.get(target)
        removed = target not in wanted
        is_settled = tag and tag.stated and not tag.outdated and tag.removed == removed
        if not (is_settled or (tag and tag.stated and tag.dormant)):
            by_target[target] = SloTag(target=target, stated=signature, removed=removed)
    return tuple(by_target.values())


def in_edition(tags: Iterable[SloTag], ume: FrameworkEdition) -> tuple[SloTag, ...]:
    return tuple(
        changed(tag, node=ume.node(tag.target), dormant=tag.target not in ume.targets)
        for tag in tags
    )


def with_found_tags(tags: Iterable[SloTag], found: Iterable[SloTag]) -> tuple[SloTag, ...]:
    """What software has found, around what people have said."""
    stated = {tag.target: tag for tag in tags if tag.stated}
    settled = {target for target, tag in stated.items() if not tag.outdated}
    by_target = stated | {tag.target: tag for tag in found if tag.target not in settled}
    return tuple(by_target.values())
