"""How an ILO and its mappings change."""

import datetime
from collections.abc import Mapping
from uuid import UUID

from journey_contracts.reviews import Verdict
from journey_curriculum.frameworks.editions import HeldEdition
from journey_curriculum.objectives.fulfilling import sent_back
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import (
    Doubt,
    EntryMapping,
    EntryState,
    IloRecord,
    Signature,
    Suggestion,
)
from journey_curriculum.storage import changed
from journey_curriculum.wording import text_key
from journey_runtime import Problem, not_found
from journey_terminology.prose.stems import keeps_meaning


def state_ilo(plan: Plan, key: UUID, code: str, text: str, signed: Signature) -> IloRecord:
    """Adds it, or edits it. New words send all of its mappings back for another look."""
    ilo = plan.ilos.get(key) or IloRecord(
        id=key, offering=plan.offering.id, code=code, text=text, stated=signed
    )
    if text_key(ilo.text) != text_key(text):
        mappings = tuple(_after_rewording(each, signed.at) for each in ilo.mappings)
        ilo = changed(ilo, mappings=mappings)
        for slo in list(plan.slos.values()):
            if slo.link_to(key):
                plan.put(sent_back(slo, f"{code} was reworded.", signed.at, key))
    if (ilo.code, ilo.text) != (code, text):
        ilo = changed(ilo, code=code, text=text, stated=signed)
    plan.put(ilo)
    return ilo


def _after_rewording(mapping: EntryMapping, at: datetime.datetime) -> EntryMapping:
    if mapping.state is EntryState.ACCEPTED:
        return _doubted(mapping, Doubt.ILO_REWORDED, at)
    if mapping.state is EntryState.WAITING:
        return changed(mapping, since=at)
    return changed(mapping, doubt=None)


def remove_ilo(plan: Plan, key: UUID, at: datetime.datetime) -> None:
    del plan.ilos[key]
    for slo in list(plan.slos.values()):
        links = tuple(each for each in slo.fulfills if each.ilo != key)
        suggestions = tuple(each for each in slo.suggestions if each.target != str(key))
        asking = slo.asking.again(at) if links != slo.fulfills else slo.asking
        plan.put(changed(slo, fulfills=links, suggestions=suggestions, asking=asking))


def mapping_of(ilo: IloRecord, framework: str, code: str) -> EntryMapping | None:
    return next((each for each in ilo.mappings if each.key == (framework, code)), None)


def accept(ilo: IloRecord, edition: HeldEdition, code: str, signed: Signature) -> IloRecord:
    if code not in edition.targets:
        raise Problem(404, "not-found", f'{edition.name} has no entry "{code}" to map an ILO to.')
    held = mapping_of(ilo, edition.framework, code)
    if held and held.state is EntryState.ACCEPTED:
        return ilo
    return _with(ilo, changed(_mapping(edition, code, signed.at), decided=signed))


def turn_down(ilo: IloRecord, edition: HeldEdition, code: str, signed: Signature) -> IloRecord:
    """A mapping, or a suggestion that has none yet."""
    mapping = mapping_of(ilo, edition.framework, code)
    if mapping is None:
        if code not in {each.target for each in ilo.suggestions.get(edition.framework, ())}:
            raise not_found("mapping")
        mapping = _mapping(edition, code, signed.at)
    return _with(ilo, changed(mapping, state=EntryState.REJECTED, doubt=None, decided=signed))


def decide(
    ilo: IloRecord,
    edition: HeldEdition,
    mapping: EntryMapping,
    verdict: Verdict,
    choice: str | None,
    signed: Signature,
) -> IloRecord:
    """A decision from the queue, which leaves the task in place so that it can be undone."""
    replacement = mapping_of(ilo, mapping.framework, mapping.replaced_by or "")
    if replacement and replacement.decided == mapping.decided:
        ilo = changed(ilo, mappings=tuple(each for each in ilo.mappings if each != replacement))
    mapping = changed(mapping, state=EntryState.WAITING, decided=None, replaced_by=None)
    if verdict is Verdict.UNDO:
        return _with(ilo, mapping)
    mapping = changed(mapping, state=EntryState.REJECTED, decided=signed)
    if verdict is Verdict.REJECT:
        return _with(ilo, mapping)
    code = choice or mapping.code
    ilo = accept(ilo, edition, code, signed)
    if code != mapping.code:
        return _with(ilo, changed(mapping, replaced_by=code))
    accepted = _mapping(edition, code, mapping.since)
    return _with(ilo, changed(accepted, doubt=mapping.doubt, decided=signed))


def with_suggestions(
    ilo: IloRecord,
    frameworks: Mapping[str, HeldEdition],
    suggestions: Mapping[str, tuple[Suggestion, ...]],
    least: float,
    at: datetime.datetime,
) -> IloRecord:
    """The best of each framework goes to the queue, unless a person has spoken on that one."""
    untouched = {each.key: each for each in ilo.mappings if _is_bare_suggestion(each)}
    mappings = [each for each in ilo.mappings if each.key not in untouched]
    spoken = {each.framework for each in mappings}
    for framework, ranked in suggestions.items():
        if ranked and ranked[0].confidence >= least and framework not in spoken:
            code = ranked[0].target
            new = _doubted(_mapping(frameworks[framework], code, at), Doubt.SUGGESTED, at)
            mappings.append(untouched.get((framework, code), new))
    return changed(ilo, mappings=tuple(mappings), suggestions=dict(suggestions))


def under_edition(ilo: IloRecord, edition: HeldEdition, at: datetime.datetime) -> IloRecord:
    """A mapping carries over if its code is there with the same meaning. Others wait."""
    mappings = []
    for each in ilo.mappings:
        entry = edition.targets.get(each.code)
        is_same = entry is not None and keeps_meaning(each.title, entry.title)
        if each.framework != edition.framework:
            mappings.append(each)
        elif each.state is EntryState.REJECTED:
            mappings += [changed(each, doubt=None)] if is_same else []
        elif _is_bare_suggestion(each):
            continue
        elif is_same and each.state is EntryState.ACCEPTED:
            mappings.append(changed(_mapping(edition, each.code, each.since), decided=each.decided))
        elif is_same:
            mappings.append(each)
        else:
            mappings.append(_doubted(each, Doubt.ENTRY_RETITLED if entry else Doubt.STRANDED, at))
    others = {name: each for name, each in ilo.suggestions.items() if name != edition.framework}
    return changed(ilo, mappings=tuple(mappings), suggestions=others, ranked_for=None)


def _is_bare_suggestion(mapping: EntryMapping) -> bool:
    return (mapping.state, mapping.doubt) == (EntryState.WAITING, Doubt.SUGGESTED)


def _mapping(edition: HeldEdition, code: str, since: datetime.datetime) -> EntryMapping:
    return EntryMapping(
        framework=edition.framework,
        code=code,
        title=edition.targets[code].title,
        edition=edition.edition,
        node=edition.node(code),
        state=EntryState.ACCEPTED,
        since=since,
    )


def _doubted(mapping: EntryMapping, doubt: Doubt, at: datetime.datetime) -> EntryMapping:
    return changed(mapping, state=EntryState.WAITING, doubt=doubt, since=at, decided=None)


def _with(ilo: IloRecord, mapping: EntryMapping) -> IloRecord:
    by_key = {each.key: each for each in (*ilo.mappings, mapping)}
    return changed(ilo, mappings=tuple(by_key.values()))
