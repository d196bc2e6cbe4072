"""What the review queue should hold of a plan.

A task's last part says when its question was put. Putting it again opens the task, and a
decision on the earlier question is refused.
"""

import datetime
from collections.abc import Iterator
from uuid import UUID

from journey_contracts import reviews
from journey_contracts.base import derived_id
from journey_contracts.formatting import shortened
from journey_contracts.reviews import Audience, Choice, Detail, Evidence, TaskFlag, TaskStated
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import (
    IMPORTED,
    Approval,
    Doubt,
    EntryMapping,
    Fulfilment,
    IloRecord,
    Origin,
    Slo,
    changed,
)

OWNER = "curriculum"
PERSON = "person"
# Above every concept link, since a few of these carry many of those. Each frees those after it.
_PRIORITY = {
    reviews.CLASS_SESSION: 1.9,
    reviews.OBJECTIVE: 1.8,
    reviews.MAPPING_VERIFICATION: 1.7,
    reviews.OBJECTIVE_MAPPING: 1.5,
    reviews.FRAMEWORK_MAPPING: 1.2,
}
# Above every draft question.
_FLAGGED_PRIORITY = 2.8
# Each proposed objective's task repeats them.
_MOST_ILOS_ON_OFFER = 40
_DOUBTS = {
    Doubt.SUGGESTED: "It was suggested from the ILO's wording.",
    Doubt.ILO_REWORDED: "The ILO was reworded after this was accepted.",
    Doubt.ENTRY_RETITLED: "The entry with this code has another title in the new edition.",
    Doubt.STRANDED: "The new edition has no entry with this code. Choose another, or reject it.",
}


def session_tasks(plan: Plan, key: UUID) -> Iterator[TaskStated]:
    session = plan.sessions.get(key)
    if session and session.queued and (origin := session.origin):
        details = _details(Week=session.week, Date=session.date, Remark=origin.remark)
        evidence = _proposal(session.title, origin, details)
        yield _task(plan, reviews.CLASS_SESSION, key, session.title, evidence, origin=origin)


def slo_tasks(plan: Plan, key: UUID) -> Iterator[TaskStated]:
    if (slo := plan.slos.get(key)) is None:
        return
    if slo.queued and (origin := slo.origin):
        stated = _details(Topics="; ".join(origin.points), Codes=", ".join(origin.codes))
        evidence = _proposal(slo.text, origin, _context(plan, slo) + stated)
        evidence = changed(evidence, optional_choices=_ilos_on_offer(plan, slo))
        yield _task(plan, reviews.OBJECTIVE, key, slo.text, evidence, origin=origin)
    if not slo.is_approved:
        return
    is_asked = slo.asking.answered or slo.rejection or (slo.open_suggestions and not slo.live_links)
    if is_asked and not slo.asking.with_approval:
        yield _mapping_task(plan, slo)
    yield from (_verification_task(plan, slo, link) for link in slo.fulfills if link.queued)


def ilo_tasks(plan: Plan, key: UUID) -> Iterator[TaskStated]:
    if ilo := plan.ilos.get(key):
        for mapping in ilo.mappings:
            if mapping.doubt:
                yield _entry_task(plan, ilo, mapping, mapping.doubt)


def _mapping_task(plan: Plan, slo: Slo) -> TaskStated:
    best = next(iter(slo.open_suggestions), None)
    rejected = [link for link in slo.fulfills if link not in slo.live_links]
    evidence = Evidence(
        summary=slo.text,
        provider=best.provider if best else PERSON,
        # A share of the ILOs on offer is high even where none of them fits.
        confidence=best.confidence if best and best.fits else None,
        details=_context(plan, slo)
        + tuple(
            Detail(label=f"Rejected for {plan.ilos[link.ilo].code}", text=link.remark or "—")
            for link in rejected
        ),
        choices=_suggested_ilos(plan, slo),
        needs_choice=not (best and best.fits),
        # An import may bring thousands of unmapped objectives, which are left to the mapper.
        optional_choices=_other_ilos(plan, slo) if slo.origin or slo.rejection else (),
    )
    parts = (_moment(slo.asking.since),)
    task = _task(plan, reviews.OBJECTIVE_MAPPING, slo.id, slo.text, evidence, parts, slo.origin)
    if (link := slo.rejection) is None:
        return task
    why = link.remark or "No reason was given."
    flag = TaskFlag(
        reason=f"Its mapping to {plan.ilos[link.ilo].code} was rejected. {why}",
        raised_by=link.decided and link.decided.person,
        assignee=link.mapped.person,
    )
    return task.model_copy(update={"flag": flag, "priority": _FLAGGED_PRIORITY})


def _verification_task(plan: Plan, slo: Slo, link: Fulfilment) -> TaskStated:
    ilo = plan.ilos[link.ilo]
    by = link.mapped.by
    is_imported = by.startswith(IMPORTED)
    how = "From a spreadsheet" if is_imported else None
    present = Choice(id=str(ilo.id), label=ilo.label, confidence=link.ai_confidence)
    others = (choice for choice in _suggested_ilos(plan, slo) if choice.id != present.id)
    evidence = Evidence(
        summary=slo.text,
        provider=PERSON,
        confidence=link.ai_confidence,
        details=_context(plan, slo) + _details(ILO=ilo.label, Mapped=how, Remark=link.remark),
        proposed_by=link.mapped.person,
        proposed_at=link.mapped.at,
        choices=(present, *others),
    )
    title = f"{ilo.code}: {slo.text}"
    parts = (str(ilo.id), _moment(link.since))
    task = _task(plan, reviews.MAPPING_VERIFICATION, slo.id, title, evidence, parts, slo.origin)
    barred = (UUID(by),) if plan.second_person and not is_imported else ()
    return task.model_copy(update={"audience": Audience.DIRECTORS, "barred": barred})


def _entry_task(plan: Plan, ilo: IloRecord, mapping: EntryMapping, doubt: Doubt) -> TaskStated:
    edition = plan.frameworks[mapping.framework]
    ranked = ilo.suggestions.get(mapping.framework, ())
    suggested = {suggestion.target: suggestion for suggestion in ranked}
    codes = [code for code in dict.fromkeys([mapping.code, *suggested]) if code in edition.targets]
    present = suggested.get(mapping.code)
    evidence = Evidence(
        summary=ilo.text,
        provider=present.provider if present and doubt is Doubt.SUGGESTED else PERSON,
        confidence=present.confidence if present else None,
        details=_details(
            Framework=f"{edition.name} ({edition.edition})",
            Entry=f"{mapping.code} {mapping.title} ({mapping.edition})",
            Why=_DOUBTS[doubt],
        ),
        choices=tuple(
            Choice(
                id=code,
                label=f"{code} {edition.targets[code].title}".strip(),
                confidence=suggested[code].confidence if code in suggested else None,
            )
            for code in codes
        ),
        # An admin once chose the entry that a reworded ILO has. Any other must fit on its merits.
        needs_choice=doubt is not Doubt.ILO_REWORDED and not (present and present.fits),
    )
    title = f"{ilo.code}: {mapping.framework.upper()} {mapping.code} {mapping.title}"
    parts = (*mapping.key, _moment(mapping.since))
    task = _task(plan, reviews.FRAMEWORK_MAPPING, ilo.id, title, evidence, parts)
    if doubt is not Doubt.SUGGESTED:
        flag = TaskFlag(reason=f"It no longer counts. {_DOUBTS[doubt]}")
        task = task.model_copy(update={"flag": flag, "priority": _FLAGGED_PRIORITY})
    return task.model_copy(update={"audience": Audience.ADMINS})


def _task(
    plan: Plan,
    kind: str,
    subject: UUID,
    title: str,
    evidence: Evidence,
    parts: tuple[str, ...] = (),
    origin: Origin | None = None,
) -> TaskStated:
    return TaskStated(
        task=derived_id(subject, kind, *parts[:-1]),
        owner=OWNER,
        kind=kind,
        course=plan.course.id,
        document=origin.document if origin else None,
        subject=subject,
        parts=parts,
        version=1,
        title=shortened(title, 200),
        evidence=evidence,
        priority=_PRIORITY[kind] + (evidence.confidence or 0) / 20,
    )


def _moment(since: datetime.datetime | None) -> str:
    return since.astimezone(datetime.UTC).isoformat() if since else "first"


def _proposal(wording: str, origin: Origin, details: tuple[Detail, ...]) -> Evidence:
    return Evidence(
        summary=wording,
        provider=origin.provider,
        excerpts=(origin.excerpt,),
        details=_details(Document=origin.document_title) + details,
        wording=origin.wording,
    )


def _context(plan: Plan, slo: Slo) -> tuple[Detail, ...]:
    session = plan.session_of(slo)
    return _details(Session=session and session.title, Bloom=plan.bloom_title(slo))


def _suggested_ilos(plan: Plan, slo: Slo) -> tuple[Choice, ...]:
    return tuple(
        Choice(
            id=suggestion.target,
            label=plan.ilos[UUID(suggestion.target)].label,
            confidence=suggestion.confidence,
        )
        for suggestion in slo.open_suggestions
    )


def _other_ilos(plan: Plan, slo: Slo) -> tuple[Choice, ...]:
    suggested = {suggestion.target for suggestion in slo.open_suggestions}
    return tuple(
        Choice(id=str(ilo.id), label=ilo.label)
        for ilo in plan.ordered_ilos[:_MOST_ILOS_ON_OFFER]
        if str(ilo.id) not in suggested
    )


def _ilos_on_offer(plan: Plan, slo: Slo) -> tuple[Choice, ...]:
    """For a proposal that is not mapped yet. No ILO comes first unless a suggestion fits."""
    if slo.status is not Approval.PROPOSED or slo.fulfills or not slo.suggestions:
        return ()
    no_ilo = Choice(id=reviews.NO_ILO, label="No ILO fits")
    ilos = (*_suggested_ilos(plan, slo), *_other_ilos(plan, slo))
    return (*ilos, no_ilo) if slo.suggestions[0].fits else (no_ilo, *ilos)


def _details(**texts: object) -> tuple[Detail, ...]:
    given = {label: text for label, text in texts.items() if text not in (None, "")}
    return tuple(Detail(label=label, text=str(text)) for label, text in given.items())
