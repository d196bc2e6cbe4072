"""The design in the graph: a proficiency variable for each concept, and the shells that test it."""

from collections.abc import Collection
from uuid import UUID

from journey_contracts.graph import Edge, Node, Patch, Property, Ref
from journey_generation.item_design import store
from journey_generation.item_design.task_shells import Shells
from journey_items.misconceptions import MISCONCEPTIONS
from journey_runtime import Job, JobRun, Work

_AT_ONCE = 500


class ProjectAll(Job):
    """After a change of shells. It takes some concepts, and queues itself for the rest."""

    after: UUID = UUID(int=0)


async def project_all(job: ProjectAll, run: JobRun) -> None:
    async with run.finish() as work:
        await store.lock_design(work)
        concepts = await store.concepts_after(work, job.after, _AT_ONCE)
        await project(work, concepts)
        if len(concepts) == _AT_ONCE:
            work.queue(ProjectAll(after=concepts[-1]))


async def project(work: Work, concepts: Collection[UUID]) -> None:
    shells = await store.school_shells(work)
    tested = await store.tested_concepts(work, concepts)
    patches = [_variable_patch(concept, shells) for concept in tested]
    await work.project_changed([_design_patch(shells), *patches], bulk=True)


def _design_patch(shells: Shells) -> Patch:
    nodes = [
        Node(ref=Ref("TaskShell", name), properties={"name": shell.title, "enabled": shell.enabled})
        for name, shell in shells.items()
    ]
    for name in MISCONCEPTIONS:
        title: dict[str, Property] = {"name": name.replace("_", " ").capitalize()}
        nodes.append(Node(ref=Ref("MisconceptionCategory", name), properties=title))
    return Patch(aggregate="design", nodes=tuple(nodes))


def _variable_patch(tested: store.ConceptDesign, shells: Shells) -> Patch:
    aggregate = f"proficiency/{tested.id}"
    if not tested.stands:
        return Patch(aggregate=aggregate)
    concept = Ref("SubConcept", str(tested.id))
    variable = Ref("ProficiencyVariable", str(tested.id))
    edges = [Edge(start=concept, type="MAPPED_TO", end=variable)]
    edges += [
        Edge(start=variable, type="ASSESSED_BY", end=Ref("TaskShell", name))
        for name, shell in shells.items()
        if shell.suits(tested.type)
    ]
    for category, person in sorted((tested.approvers or {}).items()):
        end = Ref("MisconceptionCategory", category)
        edges.append(
            Edge(start=concept, type="HAS_MISCONCEPTION", end=end, properties={"stated_by": person})
        )
    return Patch(aggregate=aggregate, nodes=(Node(ref=variable),), edges=tuple(edges))
