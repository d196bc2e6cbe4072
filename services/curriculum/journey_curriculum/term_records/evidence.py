"""ILOs, objectives, concepts and items, as a record holds them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from uuid import UUID

from journey_contracts.concepts import ConceptTeachingChanged, PrerequisitesChanged
from journey_contracts.courses import MappableEdition
from journey_contracts.items import ItemChanged, ItemStatus
from journey_contracts.term_records import (
    ApprovedVersion,
    RecordedIlo,
    RecordedLink,
    RecordedObjective,
    VerifiedConcept,
)
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import IloRecord, LinkState, Signature, Slo, changed
from journey_graph.centrality import centrality
from journey_school.editions import MAPPED


def _link(end: str, signature: Signature) -> RecordedLink:
    return RecordedLink(end=end, verified_by=signature.by, verified_at=signature.at)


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
        fulfills=tuple(_link(str(ilo), signature) for ilo, signature in verified.items()),
        unverified=tuple(link.ilo for link in slo.live_links if link.ilo not in verified),
        concepts=slo.concept_ids,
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
    of_term = []
    for version in versions:
        assesses = tuple(link for link in version.assesses if link.objective in plan.slos)
        if assesses or not version.is_retired:
            of_term.append(changed(version, assesses=assesses))
    return of_term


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


def approved_version(item: ItemChanged) -> ApprovedVersion | None:
    if item.status not in (ItemStatus.APPROVED, ItemStatus.RETIRED) or item.decided_by is None:
        return None
    return ApprovedVersion(
        item=item.item,
        version=item.item_version,
        is_retired=item.status is ItemStatus.RETIRED,
        drafted_at=item.drafted_at,
        targets=tuple(target.concept for target in item.targets),
        assesses=item.assesses,
    )


def verified_concepts(
    teachings: Iterable[ConceptTeachingChanged], structure: Iterable[PrerequisitesChanged]
) -> dict[UUID, list[VerifiedConcept]]:
    """By course. Give the whole school's, because a concept is ranked among them all."""
    verified = {teaching.concept: teaching for teaching in teachings if teaching.verified_chunks}
    prerequisites = {
        event.concept: sorted(verified.keys() & set(event.prerequisites))
        for event in structure
        if event.concept in verified
    }
    pairs = [(before, after) for after, befores in prerequisites.items() for before in befores]
    ranks = centrality(verified, pairs)
    by_course = defaultdict(list)
    for concept, teaching in verified.items():
        for course, chunks in teaching.verified_chunks.items():
            by_course[course].append(
                VerifiedConcept(
                    id=concept,
                    name=teaching.name,
                    systems=teaching.usmle_systems,
                    disciplines=teaching.usmle_disciplines,
                    topics=teaching.usmle_topics,
                    prerequisites=tuple(prerequisites.get(concept, ())),
                    page_rank=ranks[concept] * len(ranks),
                    chunks=chunks,
                )
            )
    return by_course
