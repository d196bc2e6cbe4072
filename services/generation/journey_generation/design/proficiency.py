"""The design in the graph: a proficiency variable for each concept, and the shells that test it."""

from collections.abc import Collection, Mapping
from uuid import UUID

from journey_contracts.concepts import ConceptChanged, ConceptType
from journey_contracts.graph import Edge, Node, Patch, Property, Ref
from journey_contracts.items import ItemChanged, ItemStatus
from journey_generation.design.shells import MISCONCEPTIONS, Shell, shells_of
from journey_runtime import Job, JobRun, Work

_AT_ONCE = 500


class ProjectAll(Job):
    """After a change of shells. It takes some concepts, and queues itself for the rest."""

    after: UUID = UUID(int=0)


async def on_concepts_changed(changes: list[ConceptChanged], work: Work) -> None:
    await lock_design(work)
    await work.db.executemany(
        """
        INSERT INTO concepts AS kept (id, version, type, stands) VALUES ($1, $2, $3, $4)
        ON CONFLICT (institution, id) DO UPDATE SET version = $2, type = $3, stands = $4
        WHERE kept.version < $2
        """,
        [(it.concept, it.version, it.type, not (it.gone or it.merged_into)) for it in changes],
    )
    await project(work, {each.concept for each in changes})


async def on_items_changed(changes: list[ItemChanged], work: Work) -> None:
    await lock_design(work)
    touched = set()
    for change in changes:
        categories = {each.misconception for each in change.content.options} & MISCONCEPTIONS.keys()
        if not categories:
            continue
        is_approved = change.status is ItemStatus.APPROVED
        query = "SELECT concept FROM aimed_at WHERE item = $1 AND item_version = $2"
        touched |= {change.concept, await work.db.fetchval(query, change.item, change.item_version)}
        await work.db.execute(
            """
            INSERT INTO aimed_at AS kept
                (item, item_version, revision, concept, misconceptions, approved_by)
            VALUES ($1, $2, $3, $4, $5, $6)
            ON CONFLICT (institution, item, item_version) DO UPDATE
            SET revision = $3, concept = $4, approved_by = $6 WHERE kept.revision < $3
            """,
            *(change.item, change.item_version, change.revision, change.concept, list(categories)),
            change.decided_by if is_approved else None,
        )
    if concepts := {concept for concept in touched if concept}:
        await project(work, concepts)


async def project_all(job: ProjectAll, run: JobRun) -> None:
    async with run.finish() as work:
        await lock_design(work)
        query = f"SELECT id FROM concepts WHERE id > $1 ORDER BY id LIMIT {_AT_ONCE}"
        concepts = [row["id"] for row in await work.db.fetch(query, job.after)]
        await project(work, concepts)
        if len(concepts) == _AT_ONCE:
            work.queue(ProjectAll(after=concepts[-1]))


async def lock_design(work: Work) -> None:
    await work.lock("design")


async def project(work: Work, concepts: Collection[UUID]) -> None:
    shells = await shells_of(work)
    rows = await work.db.fetch(
        """
        SELECT id, type, stands, (
            SELECT jsonb_object_agg(category, approved_by ORDER BY item)
            FROM aimed_at, unnest(misconceptions) AS category
            WHERE concept = concepts.id AND approved_by IS NOT NULL
        ) FROM concepts WHERE id = ANY($1)
        """,
        list(concepts),
    )
    patches = [
        _variable_patch(key, ConceptType(kind), shells, aimed_at or {})
        if stands
        else Patch(aggregate=f"proficiency/{key}")
        for key, kind, stands, aimed_at in rows
    ]
    await work.project_changed([_design_patch(shells), *patches], bulk=True)


def _design_patch(shells: Mapping[str, Shell]) -> Patch:
    nodes = [
        Node(ref=Ref("TaskShell", name), properties={"name": shell.title, "enabled": shell.enabled})
        for name, shell in shells.items()
    ]
    for name in MISCONCEPTIONS:
        title: dict[str, Property] = {"name": name.replace("_", " ").capitalize()}
        nodes.append(Node(ref=Ref("MisconceptionCategory", name), properties=title))
    return Patch(aggregate="design", nodes=tuple(nodes))


def _variable_patch(
    key: UUID, kind: ConceptType, shells: Mapping[str, Shell], approvers: Mapping[str, str]
) -> Patch:
    concept, variable = Ref("SubConcept", str(key)), Ref("ProficiencyVariable", str(key))
    edges = [Edge(start=concept, type="MAPPED_TO", end=variable)]
    edges += [
        Edge(start=variable, type="ASSESSED_BY", end=Ref("TaskShell", name))
        for name, shell in shells.items()
        if shell.suits(kind)
    ]
    for category, person in sorted(approvers.items()):
        end = Ref("MisconceptionCategory", category)
        edges.append(
            Edge(start=concept, type="HAS_MISCONCEPTION", end=end, properties={"stated_by": person})
        )
    return Patch(aggregate=f"proficiency/{key}", nodes=(Node(ref=variable),), edges=tuple(edges))
