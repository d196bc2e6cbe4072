"""A plan's ILOs, objectives and items, as a record holds them."""

from collections.abc import Collection, Iterable, Sequence
from uuid import UUID

from journey_contracts.courses import MappableEdition
from journey_contracts.term_records import (
    ApprovedVersion,
    RecordedIlo,
    RecordedLink,
    RecordedObjective,
)
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import IloRecord, LinkState, Signature, Slo
from journey_curriculum.storage import changed
from journey_school.editions import MAPPED


def _link(end: str, signed: Signature) -> RecordedLink:
    return RecordedLink(end=end, verified_by=signed.by, verified_at=signed.at)


def recorded_ilo(ilo: IloRecord) -> RecordedIlo:
    mappings = (
        _link(f"{MAPPED[mapping.framework].label}/{mapping.node}", mapping.decided)
        for mapping in ilo.accepted
        if mapping.decided
    )
    return RecordedIlo(id=ilo.id, code=ilo.code, text=ilo.text, mappings=tuple(mappings))


def recorded_objective(slo: Slo) -> RecordedObjective:
    verified = {
        link.ilo: link.decided
        for link in slo.live_links
        if link.state is LinkState.VERIFIED and link.decided
    }
    return RecordedObjective(
        id=slo.id,
        code=slo.code,
        text=slo.text,
        fulfills=tuple(_link(str(ilo), signed) for ilo, signed in verified.items()),
        unverified=tuple(link.ilo for link in slo.live_links if link.ilo not in verified),
        concepts=tuple(UUID(tag.target) for tag in slo.concepts if tag.holds),
    )


def editions_used(
    plan: Plan, framework: str, editions: Sequence[MappableEdition]
) -> tuple[MappableEdition, ...]:
    """The first, which is in force, and those that a mapping leads to."""
    prefixes = {
        mapping.node.removesuffix(mapping.code)
        for ilo in plan.ilos.values()
        for mapping in ilo.accepted
        if mapping.framework == framework
    }
    return editions[0], *(edition for edition in editions[1:] if edition.id_prefix in prefixes)


def versions_of_term(plan: Plan, versions: Iterable[ApprovedVersion]) -> list[ApprovedVersion]:
    """Those in use, and the retired ones that assessed this term's objectives."""
    own = (
        changed(held, assesses=tuple(link for link in held.assesses if link.objective in plan.slos))
        for held in versions
    )
    return [version for version in own if version.assesses or not version.is_retired]


def as_at_rollover(
    plan: Plan, versions: Iterable[ApprovedVersion], later: Collection[UUID]
) -> list[ApprovedVersion]:
    """For a rollover that left no record. `later` are the objectives of the terms since.

    A rollover links each version in use to the new term's objectives too. So one with links on
    both sides was in use then, and one with later links alone was approved afterwards.
    """
    then = []
    for version in versions:
        objectives = {link.objective for link in version.assesses}
        if objectives.isdisjoint(later):
            then.append(version)
        elif not objectives.isdisjoint(plan.slos):
            then.append(changed(version, is_retired=False))
    return then
