"""Works a course's structure out afresh, and projects what differs. Callers hold the register."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from uuid import UUID

from journey_contracts.documents import Chunk
from journey_contracts.reviews import TaskDecided
from journey_extract.features import Change, Feature, Findings
from journey_extract.reading.store import Document
from journey_extract.settings import ExtractSettings
from journey_extract.structure import store
from journey_extract.structure.groups import Group, Placement, grouping
from journey_extract.structure.lessons import Lesson, Tie, in_teaching_order
from journey_extract.structure.patches import (
    CONCEPT_GROUP,
    domain_patch,
    group_patch,
    group_tasks,
    ties_patch,
)
from journey_extract.structure.prerequisites import implied, without_cycles
from journey_extract.structure.related import related
from journey_runtime.announcements import restate_tasks
from journey_runtime.jobs import JobRun
from journey_runtime.work import Work


async def restructure(work: Work, courses: Collection[UUID]) -> None:
    threshold = work.runtime.settings_as(ExtractSettings).teaches_threshold
    changed: set[Tie] = set()
    for course in courses:
        lessons = await store.lessons(work, course, threshold)
        placed = await store.placements(work, course)
        groups, ties = await asyncio.to_thread(_structure, course, lessons, placed)
        await store.save_groups(work, course, groups)
        await restate_groups(work, course)
        changed |= await store.replace_ties(work, course, ties)
    # Two courses may teach in opposite orders, so cycles are looked for across the school.
    candidates = await store.stated_prerequisites(work) + await store.implied_prerequisites(work)
    acyclic = await asyncio.to_thread(without_cycles, candidates)
    changed |= await store.replace_prerequisites(work, acyclic)
    concepts = {tie.concept for tie in changed}
    leading_to: dict[UUID, list[Tie]] = defaultdict(list)
    for tie in await store.ties_at(work, concepts):
        leading_to[tie.concept].append(tie)
    for concept in concepts:
        work.project(ties_patch(concept, leading_to[concept]))


def _structure(
    course: UUID, lessons: Sequence[Lesson], placed: Mapping[UUID, Placement]
) -> tuple[list[Group], list[Tie]]:
    ordered = in_teaching_order(lessons)
    groups, members = grouping(course, ordered, placed)
    group_of = {tie.concept: tie.start for tie in members}
    return groups, [*members, *related(ordered, group_of), *implied(ordered)]


async def restate_groups(work: Work, course: UUID, former_domains: Collection[str] = ()) -> None:
    groups = await store.groups(work, course)
    domains = [*((name, False) for name in former_domains), *await store.domains(work)]
    await work.project_changed([*map(group_patch, groups), *(domain_patch(*e) for e in domains)])
    await restate_tasks(work, {f"groups/{course}": group_tasks(groups)})


async def _read(run: JobRun, document: Document, chunks: Sequence[Chunk]) -> Findings:
    return Findings(partial(restructure, courses=[document.course]))


async def _follow(work: Work, change: Change) -> None:
    await restructure(work, await store.courses_of(work, change.documents, change.concepts))


async def _decide_domains(work: Work, decisions: Sequence[TaskDecided]) -> None:
    for course in {each.course for each in decisions}:
        await restate_groups(work, course)


feature = Feature(read=_read, follow=_follow, decides={CONCEPT_GROUP: _decide_domains})
