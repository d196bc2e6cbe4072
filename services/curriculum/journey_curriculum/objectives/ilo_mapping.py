"""FULFILLS in its three steps: suggested, mapped by faculty, then judged by a second person."""

import datetime
from uuid import UUID

from journey_contracts.reviews import Verdict
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Fulfilment, LinkState, Signature, Slo, changed
from journey_runtime import Problem, forbidden, found


def map_to(plan: Plan, slo: Slo, ilo: UUID, signature: Signature, remark: str | None = None) -> Slo:
    found(plan.ilos.get(ilo), "ILO")
    if not slo.is_approved:
        raise Problem(409, "not-approved", "Approve the objective before you map it.")
    if slo.link_to(ilo) in slo.live_links:
        return slo
    confidences = {suggestion.target: suggestion.confidence for suggestion in slo.suggestions}
    confidence = confidences.get(str(ilo))
    link = Fulfilment(
        ilo=ilo, mapped=signature, ai_confidence=confidence, since=signature.at, remark=remark
    )
    return _with_link(slo, link)


def unmap(slo: Slo, ilo: UUID) -> Slo:
    return changed(slo, fulfills=tuple(link for link in slo.fulfills if link.ilo != ilo))


def apply_choice(
    plan: Plan, slo: Slo, verdict: Verdict, choice: UUID | None, signature: Signature
) -> Slo:
    """The queue's question of which ILO it fulfills. A rejection says that none of them fits."""
    if earlier := slo.link_to(slo.asking.chosen):
        slo = _take_back(slo, earlier)
    chosen = choice if verdict is Verdict.APPROVE else None
    if verdict is Verdict.APPROVE:
        slo = map_to(plan, slo, found(choice, "ILO"), signature)
    asking = changed(slo.asking, answered=verdict is not Verdict.UNDO, chosen=chosen)
    return changed(slo, asking=asking)


def judge(
    plan: Plan,
    slo: Slo,
    link: Fulfilment,
    target: UUID | None,
    signature: Signature,
    reason: str | None = None,
) -> Slo:
    """Verifies it if the target is its own ILO, rejects it if there is none, or reassigns it.

    Whoever reassigns it has mapped it anew, so the new link waits for its own second person.
    """
    if plan.second_person and link.mapped.by == signature.by:
        raise forbidden("The one who mapped it may not verify it. Another director or admin must.")
    if target == link.ilo:
        return _with_link(slo, changed(link, state=LinkState.VERIFIED, decided=signature))
    is_new = target is not None and slo.link_to(target) not in slo.live_links
    if target is not None:
        slo = map_to(plan, slo, target, signature, f"Reassigned from {plan.ilos[link.ilo].code}.")
    if is_new and not plan.second_person:
        new = changed(found(slo.link_to(target), "mapping"), queued=False)
        slo = judge(plan, slo, new, target, signature)
    rejected = changed(
        link,
        state=LinkState.REJECTED,
        decided=signature,
        remark=reason,
        reassigned_to=target if is_new else None,
    )
    return changed(_with_link(slo, rejected), asking=slo.asking.again(signature.at))


def unjudge(slo: Slo, link: Fulfilment) -> Slo:
    replacement = slo.link_to(link.reassigned_to)
    if replacement and replacement.mapped == link.decided:
        is_own_verdict = replacement.decided == link.decided
        slo = unmap(slo, replacement.ilo) if is_own_verdict else _take_back(slo, replacement)
    remark = None if link.state is LinkState.REJECTED else link.remark
    return _with_link(slo, _waiting(link, link.since, remark))


def reopen_mappings(slo: Slo, why: str, at: datetime.datetime, ilo: UUID | None = None) -> Slo:
    """Its links, or that to one ILO, wait to be verified again."""
    for link in slo.fulfills:
        if link.state is not LinkState.REJECTED and ilo in (None, link.ilo):
            slo = _with_link(slo, _waiting(link, at, why))
    return slo


def _waiting(link: Fulfilment, since: datetime.datetime, remark: str | None) -> Fulfilment:
    kept = link.model_dump(include={"ilo", "mapped", "ai_confidence"})
    return Fulfilment(**kept, since=since, remark=remark)


def _take_back(slo: Slo, link: Fulfilment) -> Slo:
    if link.state is not LinkState.MAPPED:
        raise Problem(409, "judged", f"The mapping has since been {link.state}. Undo that first.")
    return unmap(slo, link.ilo)


def _with_link(slo: Slo, link: Fulfilment) -> Slo:
    by_ilo = {link.ilo: link for link in (*slo.fulfills, link)}
    return changed(slo, fulfills=tuple(by_ilo.values()))
