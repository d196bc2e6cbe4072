"""Tells the graph, review and other services of concepts' groundings. Callers hold the lock."""

from collections.abc import Collection, Iterator
from uuid import UUID

from journey_contracts.base import BUILTIN, PLATFORM, derived_id
from journey_contracts.graph import Edge, Node, Patch, Property, Ref
from journey_contracts.reviews import STANDARD_TERM, Choice, Evidence, TaskStated
from journey_contracts.standard_terms import ConceptGrounded, GroundingStatus, StandardTerm
from journey_lod_enricher.concepts import store
from journey_lod_enricher.concepts.concept import Concept
from journey_lod_enricher.lookup.terminology import DescribedTerm
from journey_runtime import Work
from journey_runtime.read_models import publish_changed
from journey_school.review_tasks import restate_tasks
from journey_terminology.codes import system_of

OWNER = "lod-enricher"
# After the links that a person is likely to confirm.
_PRIORITY = 0.75


async def restate(work: Work, ids: Collection[UUID]) -> None:
    concepts = await store.concepts(work, ids)
    terms = {it.term.id: it.term for each in concepts if (it := each.standing) and it.term}
    if terms:
        async with work.within(PLATFORM) as platform:
            await _project_terms(platform, terms.values())
    await work.project_changed([grounding_patch(concept) for concept in concepts])
    await publish_changed(work, ConceptGrounded, [_grounded(concept) for concept in concepts])
    await restate_tasks(work, {f"term/{each.id}": list(tasks_of(each)) for each in concepts})


def grounding_patch(concept: Concept) -> Patch:
    aggregate, standing = f"grounding/{concept.id}", concept.standing
    if standing is None or standing.term is None:
        return Patch(aggregate=aggregate)
    proof: dict[str, Property] = {"source": system_of(standing.term.id), "status": standing.status}
    if concept.stated:
        proof["stated_by"] = str(concept.stated.by)
    start, end = Ref("SubConcept", str(concept.id)), Ref("StandardTerm", standing.term.id)
    edge = Edge(start=start, type="GROUNDED_IN", end=end, properties=proof)
    return Patch(aggregate=aggregate, edges=(edge,))


def tasks_of(concept: Concept) -> Iterator[TaskStated]:
    looked, stated = concept.grounding, concept.stated
    if not (concept.stands and looked):
        return
    if stated.in_queue if stated else looked.status is GroundingStatus.AMBIGUOUS:
        choices = [
            Choice(id=term.id, label=f"{term.name} ({term.kind}, {term.id})")
            for term in looked.candidates
        ]
        yield TaskStated(
            task=derived_id(concept.id, STANDARD_TERM),
            version=1,
            owner=OWNER,
            kind=STANDARD_TERM,
            course=looked.course,
            subject=concept.id,
            title=f'Which standard term is "{concept.name}"?',
            evidence=Evidence(
                summary=f"{looked.reason} Reject if none of these is right.",
                provider=BUILTIN,
                excerpts=looked.excerpts,
                choices=tuple(choices),
            ),
            priority=_PRIORITY,
        )


def _grounded(concept: Concept) -> ConceptGrounded:
    standing = concept.standing
    return ConceptGrounded(
        concept=concept.id,
        version=1,
        status=standing.status if standing else GroundingStatus.WAITING,
        name=concept.name,
        type=concept.type,
        term=StandardTerm(**dict(standing.term)) if standing and standing.term else None,
        wanted=standing is not None,
    )


async def _project_terms(work: Work, terms: Collection[DescribedTerm]) -> None:
    """Each other code of a term is a node too, unless some concept has it as its own term."""
    await work.lock("terms")
    await work.db.execute(
        "INSERT INTO terms (id) SELECT unnest($1::text[]) ON CONFLICT DO NOTHING",
        [term.id for term in terms],
    )
    others = [code for term in terms for code in term.codes]
    rows = await work.db.fetch("SELECT id FROM terms WHERE id = ANY($1)", others)
    taken = {row["id"] for row in rows}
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
        patches += [
            Patch(
                aggregate=f"term/{end.id}",
                nodes=(Node(ref=end, properties={"system": system_of(end.id)}),),
            )
            for end in same
            if end.id not in taken
        ]
    await work.project_changed(patches)
