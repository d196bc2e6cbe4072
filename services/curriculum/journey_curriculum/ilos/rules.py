"""How an ILO and its mappings change."""

import datetime
from collections.abc import Mapping
from uuid import UUID

from journey_contracts.reviews import Verdict
from journey_curriculum.frameworks.editions import FrameworkEdition
from journey_curriculum.objectives.ilo_mapping import reopen_mappings
from journey_curriculum.objectives.rules import in_edition
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import (
    Doubt,
    EntryMapping,
    EntryState,
    IloRecord,
    Signature,
    Suggestion,
    changed,
    text_key,
)
from journey_runtime import Problem, not_found
from journey_terminology.prose.stems import keeps_meaning


def put_ilo(plan: Plan, key: UUID, code: str, text: str, signature: Signature) -> IloRecord:
    """Adds it, or edits it. New words send all of its mappings back for another look."""
    ilo = plan.ilos.get(key) or IloRecord(
        id=key, offering=plan.offering.id, code=code, text=text, stated=signature
    )
    if text_key(ilo.text) != text_key(text):
        mappings = tuple(_after_rewording(mapping, signature.at) for mapping in ilo.mappings)
        ilo = changed(ilo, mappings=mappings)
        for slo in list(plan.slos.values()):
            if slo.link_to(key):
                plan.put(reopen_mappings(slo, f"{code} was reworded.", signature.at, key))
    if (ilo.code, ilo.text) != (code, text):
        ilo = changed(ilo, code=code, text=text, stated=signature)
    plan.put(ilo)
    return ilo


def _after_rewording(mapping: EntryMapping, at: datetime.datetime) -> EntryMapping:
    if mapping.state is EntryState.ACCEPTED:
        return _put_in_review(mapping, Doubt.ILO_REWORDED, at)
    if mapping.state is EntryState.WAITING:
        return changed(mapping, since=at)
    return changed(mapping, doubt=None)


def remove_ilo(plan: Plan, key: UUID, at: datetime.datetime) -> None:
    del plan.ilos[key]
    for slo in list(plan.slos.values()):
        links = tuple(link for link in slo.fulfills if link.ilo != key)
        suggestions = tuple(other for other in slo.suggestions if other.target != str(key))
        asking = slo.asking.again(at) if links != slo.fulfills else slo.asking
        plan.put(changed(slo, fulfills=links, suggestions=suggestions, asking=asking))


def mapping_of(ilo: IloRecord, framework: str, code: str) -> EntryMapping | None:
    return next((mapping for mapping in ilo.mappings if mapping.key == (framework, code)), None)


def accept(ilo: IloRecord, edition: FrameworkEdition, code: str, signature: Signature) -> IloRecord:
    if code not in edition.targets:
        raise Problem(404, "not-found", f'{edition.name} has no entry "{code}" to map an ILO to.')
    existing = mapping_of(ilo, edition.framework, code)
    if existing and existing.state is EntryState.ACCEPTED:
        return ilo
    return _with_mapping(ilo, changed(_mapping(edition, code, signature.at), decided=signature))


def reject(ilo: IloRecord, edition: FrameworkEdition, code: str, signature: Signature) -> IloRecord:
    """A mapping, or a suggestion that has none yet."""
    mapping = mapping_of(ilo, edition.framework, code)
    if mapping is None:
        suggested = ilo.suggestions.get(edition.framework, ())
        if all(suggestion.target != code for suggestion in suggested):
            raise not_found("mapping")
        mapping = _mapping(edition, code, signature.at)
    rejected = changed(mapping, state=EntryState.REJECTED, doubt=None, decided=signature)
    return _with_mapping(ilo, rejected)


def decide(
    ilo: IloRecord,
    edition: FrameworkEdition,
    mapping: EntryMapping,
    verdict: Verdict,
    choice: str | None,
    signature: Signature,
) -> IloRecord:
    """A decision from the queue, which leaves the task in place so that it can be undone."""
    replacement = mapping_of(ilo, mapping.framework, mapping.replaced_by or "")
    if replacement and replacement.decided == mapping.decided:
        ilo = changed(ilo, mappings=tuple(other for other in ilo.mappings if other != replacement))
    mapping = changed(mapping, state=EntryState.WAITING, decided=None, replaced_by=None)
    if verdict is Verdict.UNDO:
        return _with_mapping(ilo, mapping)
    mapping = changed(mapping, state=EntryState.REJECTED, decided=signature)
    if verdict is Verdict.REJECT:
        return _with_mapping(ilo, mapping)
    code = choice or mapping.code
    ilo = accept(ilo, edition, code, signature)
    if code != mapping.code:
        return _with_mapping(ilo, changed(mapping, replaced_by=code))
    accepted = _mapping(edition, code, mapping.since)
    return _with_mapping(ilo, changed(accepted, doubt=mapping.doubt, decided=signature))


def with_suggestions(
    ilo: IloRecord,
    frameworks: Mapping[str, FrameworkEdition],
    suggestions: Mapping[str, tuple[Suggestion, ...]],
    least: float,
    at: datetime.datetime,
) -> IloRecord:
    """Each framework's best goes to the queue, unless a person has ruled on one of its entries."""
    untouched = {mapping.key: mapping for mapping in ilo.mappings if _is_bare_suggestion(mapping)}
    mappings = [mapping for mapping in ilo.mappings if mapping.key not in untouched]
    ruled_on = {mapping.framework for mapping in mappings}
    for framework, ranked in suggestions.items():
        if ranked and ranked[0].confidence >= least and framework not in ruled_on:
            code = ranked[0].target
            new = _put_in_review(_mapping(frameworks[framework], code, at), Doubt.SUGGESTED, at)
            mappings.append(untouched.get((framework, code), new))
    return changed(ilo, mappings=tuple(mappings), suggestions=dict(suggestions))


def under_edition(ilo: IloRecord, edition: FrameworkEdition, at: datetime.datetime) -> IloRecord:
    """A mapping carries over if its code is there with the same meaning. Others wait."""
    mappings = []
    for mapping in ilo.mappings:
        entry = edition.targets.get(mapping.code)
        is_same = entry is not None and keeps_meaning(mapping.title, entry.title)
        if mapping.framework != edition.framework:
            mappings.append(mapping)
        elif mapping.state is EntryState.REJECTED:
            mappings += [changed(mapping, doubt=None)] if is_same else []
        elif _is_bare_suggestion(mapping):
            continue
        elif is_same and mapping.state is EntryState.ACCEPTED:
            carried = _mapping(edition, mapping.code, mapping.since)
            mappings.append(changed(carried, decided=mapping.decided))
        elif is_same:
            mappings.append(mapping)
        else:
            doubt = Doubt.ENTRY_RETITLED if entry else Doubt.STRANDED
            mappings.append(_put_in_review(mapping, doubt, at))
    others = {name: ranked for name, ranked in ilo.suggestions.items() if name != edition.framework}
    return changed(ilo, mappings=tuple(mappings), suggestions=others, ranked_for=None)


def _is_bare_suggestion(mapping: EntryMapping) -> bool:
    return (mapping.state, mapping.doubt) == (EntryState.WAITING, Doubt.SUGGESTED)


def _mapping(edition: FrameworkEdition, code: str, since: datetime.datetime) -> EntryMapping:
    return EntryMapping(
        framework=edition.framework,
        code=code,
        title=edition.targets[code].title,
        edition=edition.edition,
        node=edition.node(code),
        state=EntryState.ACCEPTED,
        since=since,
    )


def _put_in_review(mapping: EntryMapping, doubt: Doubt, at: datetime.datetime) -> EntryMapping:
    return changed(mapping, state=EntryState.WAITING, doubt=doubt, since=at, decided=None)


def _with_mapping(ilo: IloRecord, mapping: EntryMapping) -> IloRecord:
    by_key = {mapping.key: mapping for mapping in (*ilo.mappings, mapping)}
    return changed(ilo, mappings=tuple(by_key.values()))


def plan_under(before: Plan, edition: FrameworkEdition, signature: Signature) -> Plan:
    plan = before.copy()
    plan.frameworks = {**plan.frameworks, edition.framework: edition}
    for ilo in before.ilos.values():
        plan.put(under_edition(ilo, edition, signature.at))
    for slo in before.slos.values() if edition.framework == "ume" else ():
        plan.put(changed(slo, ume=in_edition(slo.ume, edition), ranked_for=None))
    return plan
