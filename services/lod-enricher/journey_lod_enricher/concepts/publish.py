"""Tells the graph, review and other services of concepts' groundings. Callers hold the lock."""

from collections.abc import Collection
from uuid import UUID

from journey_contracts.base import BUILTIN, PLATFORM, derived_id
from journey_contracts.graph import Edge, Node, Patch, Property, Ref
from journey_contracts.reviews import STANDARD_TERM, Choice, Evidence, TaskStated
from journey_contracts.standard_terms import ConceptGrounded, GroundingStatus, StandardTerm
from journey_lod_enricher.concepts import store
from journey_lod_enricher.concepts.concept import StoredConcept
from journey_lod_enricher.lookup.terminology import DescribedTerm
from journey_runtime import Work
from journey_runtime.read_models import publish_changed
from journey_school.review_tasks import restate_tasks
from journey_terminology.codes import system_of

OWNER = "lod-enricher"
# After the links that a person is likely to confirm.
_PRIORITY = 0.75


async def publish_groundings(work: Work, ids: Collection[UUID]) -> None:
    concepts = await store.concepts(work, ids)
    groundings = filter(None, (concept.current_grounding for concept in concepts))
    terms = {grounding.term.id: grounding.term for grounding in groundings if grounding.term}
    if terms:
        async with work.within(PLATFORM) as platform:
            await _project_terms(platform, terms.values())
    await work.project_changed([grounding_patch(concept) for concept in concepts])
    await publish_changed(work, ConceptGrounded, [grounded_event(concept) for concept in concepts])
    await restate_tasks(work, {f"term/{concept.id}": tasks_of(concept) for concept in concepts})


def grounding_patch(concept: StoredConcept) -> Patch:
    aggregate = f"grounding/{concept.id}"
    grounding = concept.current_grounding
    if grounding is None or grounding.term is None:
        return Patch(aggregate=aggregate)
    source = system_of(grounding.term.id)
    proof: dict[str, Property] = {"source": source, "status": grounding.status}
    if concept.stated:
        proof["stated_by"] = str(concept.stated.by)
    start = Ref("SubConcept", str(concept.id))
    end = Ref("StandardTerm", grounding.term.id)
    edge = Edge(start=start, type="GROUNDED_IN", end=end, properties=proof)
    return Patch(aggregate=aggregate, edges=(edge,))


def tasks_of(concept: StoredConcept) -> list[TaskStated]:
    """The review task in which a person picks its term, if it needs one."""
    lookup = concept.grounding
    if not (concept.stands and lookup):
        return []
    is_ambiguous = lookup.status is GroundingStatus.AMBIGUOUS
    if not (concept.stated.in_queue if concept.stated else is_ambiguous):
        return []
    choices = (
        Choice(id=term.id, label=f"{term.name} ({term.kind}, {term.id})")
        for term in lookup.candidates
    )
    task = TaskStated(
        task=derived_id(concept.id, STANDARD_TERM),
        version=1,
        owner=OWNER,
        kind=STANDARD_TERM,
        course=lookup.course,
        subject=concept.id,
        title=f'Which standard term is "{concept.name}"?',
        evidence=Evidence(
            summary=f"{lookup.reason} Reject if none of these is right.",
            provider=BUILTIN,
            excerpts=lookup.excerpts,
            choices=tuple(choices),
        ),
        priority=_PRIORITY,
    )
    return [task]


def grounded_event(concept: StoredConcept) -> ConceptGrounded:
    grounding = concept.current_grounding
    term = grounding.term if grounding else None
    return ConceptGrounded(
        concept=concept.id,
        version=1,
        status=grounding.status if grounding else GroundingStatus.WAITING,
        name=concept.name,
        type=concept.type,
        term=StandardTerm(**dict(term)) if term else None,
        wanted=grounding is not None,
        definition=term.definition if term else "",
        parents=term.parents if term else (),
    )


async def _project_terms(work: Work, terms: Collection[DescribedTerm]) -> None:
    """Each other code of a term is a node too, unless some concept has it as its own term."""
    await work.lock("terms")
    await store.add_terms(work, [term.id for term in terms])
    taken = await store.terms_among(work, [code for term in terms for code in term.codes])
    patches = []
    for term in terms:
        ref = Ref("StandardTerm", term.id)
        same = [Ref("StandardTerm", code) for code in term.codes if code != term.id]
        codes = {system.lower(): code for system, code in term.ids.items() if system.isalnum()}
        node = Node(ref=ref, properties={**codes, "name": term.name, "system": system_of(term.id)})
        edges = [
            Edge(start=ref, type="SAME_AS", end=end, properties={"source": "cross-reference"})
            for end in same
        ]
        patches.append(Patch(aggregate=f"term/{term.id}", nodes=(node,), edges=tuple(edges)))
        for end in same:
            if end.id not in taken:
                bare = Node(ref=end, properties={"system": system_of(end.id)})
                patches.append(Patch(aggregate=f"term/{end.id}", nodes=(bare,)))
    await work.project_changed(patches)
