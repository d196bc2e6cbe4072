"""What courses teach just now, for the record that curriculum keeps of an ended term."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from uuid import UUID

from journey_contracts.term_records import CoursesRequest, VerifiedConcept
from journey_contracts.usmle import LABELS, Axis
from journey_extract.concepts import concept_store
from journey_extract.concepts.store import best_links
from journey_extract.concepts.tags import tag_edges
from journey_extract.teaching import store
from journey_graph.centrality import centrality
from journey_runtime.http import Context, Routes
from journey_runtime.http.rules import services

routes = Routes("teaching")


@routes.post("/internal/teaching/concepts", services("curriculum"))
async def list_verified_concepts(
    asked: CoursesRequest, ctx: Context
) -> dict[UUID, list[VerifiedConcept]]:
    """By course, as the graph will have them once it has caught up."""
    settings = ctx.deps.settings
    async with ctx.work() as work:
        # A merge between two of these readings would show half of itself.
        await work.lock("register", shared=True)
        passages = await store.verified_passages(work)
        pairs = await store.prerequisite_pairs(work)
        wanted = {concept for course, concept in passages if course in asked.courses}
        concepts = await concept_store.concepts(work, wanted)
        best = await best_links(work, wanted)
        verdicts = await concept_store.tag_verdicts(work, wanted)
    verified = {concept for _, concept in passages}
    pairs = [pair for pair in pairs if verified.issuperset(pair)]
    ranks = await asyncio.to_thread(centrality, verified, pairs)
    prerequisites = defaultdict(list)
    for before, after in pairs:
        prerequisites[after].append(before)
    taught: dict[UUID, list[VerifiedConcept]] = {course: [] for course in asked.courses}
    for (course, key), chunks in passages.items():
        if course in taught:
            codes = defaultdict(list)
            for edge in tag_edges(concepts[key], best.get(key), verdicts.get(key), settings):
                codes[edge.end.label].append(edge.end.id)
            taught[course].append(
                VerifiedConcept(
                    id=key,
                    name=concepts[key].name,
                    systems=_on_axis(codes, Axis.SYSTEM),
                    disciplines=_on_axis(codes, Axis.DISCIPLINE),
                    topics=_on_axis(codes, Axis.TOPIC),
                    prerequisites=tuple(prerequisites[key]),
                    page_rank=ranks[key] * len(ranks),
                    chunks=chunks,
                )
            )
    return taught


def _on_axis(codes: Mapping[str, Sequence[str]], axis: Axis) -> tuple[str, ...]:
    return tuple(sorted(set(codes.get(LABELS[axis], ()))))
