"""Works a course's structure out afresh, and projects what differs. Callers hold the register."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from itertools import starmap
from uuid import UUID

from more_itertools import map_reduce

from journey_contracts.concepts import PrerequisitesChanged
from journey_contracts.documents import Chunk
from journey_contracts.reviews import CONCEPT_GROUP, TaskDecided
from journey_extract.concept_structure import patches, store
from journey_extract.concept_structure.groups import Group, GroupChoice, grouping
from journey_extract.concept_structure.prerequisites import implied, without_cycles
from journey_extract.concept_structure.related_concepts import related
from journey_extract.concept_structure.teaching_order import (
    ConceptEdge,
    EdgeKind,
    FirstLesson,
    in_teaching_order,
)
from journey_extract.concepts.link_store import lock_register
from journey_extract.deps import Deps
from journey_extract.document_hooks import ConceptChange, FeatureHooks, Findings
from journey_extract.reading.store import CopiedDocument
from journey_runtime import Job, JobRun, Work
from journey_runtime.read_models import publish_changed
from journey_school.review_tasks import restate_tasks


class RestructureCourse(Job):
    course: UUID


async def restructure_course(job: RestructureCourse, run: JobRun[Deps]) -> None:
    async with run.finish() as work:
        await lock_register(work)
        await restructure(work, [job.course])


async def restructure(
    work: Work[Deps], courses: Collection[UUID], touched: Collection[UUID] = ()
) -> None:
    """`touched` are concepts for which people's rulings may now mean something else."""
    threshold = work.deps.settings.teaches_threshold
    changed: set[ConceptEdge] = set()
    for course in courses:
        lessons = await store.lessons(work, course, threshold)
        placed = await store.placements(work, course)
        groups, edges = await asyncio.to_thread(_structure, course, lessons, placed)
        await store.save_groups(work, course, groups)
        await publish_groups(work, course)
        changed |= await store.replace_edges(work, course, edges)
    moved = {edge.concept for edge in changed if edge.type == EdgeKind.PREREQUISITE_OF}
    changed |= await _settle_prerequisites(work, {*moved, *touched})
    concepts = {edge.concept for edge in changed}
    leading_to = map_reduce(await store.edges_at(work, concepts), lambda edge: edge.concept)
    for concept in concepts:
        work.project(patches.edges_patch(concept, leading_to.get(concept, ())))


async def _settle_prerequisites(work: Work[Deps], moved: set[UUID]) -> set[ConceptEdge]:
    """Across courses, as two may teach in opposite orders.

    A cycle through an edge lies wholly downstream of it, so nothing else needs looking at.
    """
    stated = await store.stated_prerequisites(work)
    reached = await store.downstream(work, moved | {edge.concept for edge in stated})
    candidates = stated + await store.implied_prerequisites(work, reached)
    acyclic = await asyncio.to_thread(without_cycles, candidates)
    changed = await store.replace_prerequisites(work, reached, acyclic)
    await publish_prerequisites(work, {edge.concept for edge in changed})
    return changed


async def publish_prerequisites(work: Work, concepts: Collection[UUID]) -> None:
    prerequisites = await store.prerequisites_of(work, concepts)
    events = [
        PrerequisitesChanged(concept=key, version=1, prerequisites=prerequisites.get(key, ()))
        for key in concepts
    ]
    await publish_changed(work, PrerequisitesChanged, events)


def _structure(
    course: UUID, lessons: Sequence[FirstLesson], placed: Mapping[UUID, GroupChoice]
) -> tuple[list[Group], list[ConceptEdge]]:
    ordered = in_teaching_order(lessons)
    groups, members = grouping(course, ordered, placed)
    group_of = {edge.concept: edge.start for edge in members}
    return groups, [*members, *related(ordered, group_of), *implied(ordered)]


async def publish_groups(work: Work, course: UUID, former_domains: Collection[str] = ()) -> None:
    groups = await store.groups(work, course)
    domains = [*((name, False) for name in former_domains), *await store.domains(work)]
    wanted = [*map(patches.group_patch, groups), *starmap(patches.domain_patch, domains)]
    await work.project_changed(wanted)
    await restate_tasks(work, {f"groups/{course}": patches.group_tasks(groups)})


async def _read(run: JobRun[Deps], document: CopiedDocument, chunks: Sequence[Chunk]) -> Findings:
    shared = RestructureCourse(course=document.course)
    return Findings(partial(restructure, courses=[document.course]), shared=shared)


async def _follow(work: Work[Deps], change: ConceptChange) -> None:
    courses = await store.courses_of(work, change.documents, change.concepts)
    await restructure(work, courses, change.concepts)


async def _decide_domain(work: Work, decision: TaskDecided) -> None:
    await publish_groups(work, decision.course)


feature = FeatureHooks(read=_read, follow=_follow, decides={CONCEPT_GROUP: _decide_domain})
