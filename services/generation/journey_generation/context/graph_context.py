"""What the graph, the vocabulary and Hetionet add to a concept. A run can do without each."""

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass, field
from typing import TypeVar
from uuid import UUID

from journey_contracts.concepts import ConceptTeachingChanged
from journey_contracts.standard_terms import ConceptGrounded, ConceptPath, ConceptRelated
from journey_generation.context.store import neighbours_of
from journey_graph.connection import Graph
from journey_runtime import JobRun, Problem
from journey_runtime.failures.retries import is_outage
from journey_runtime.read_models import latest
from journey_school.concept_briefs import concept_brief

T = TypeVar("T")

NO_GRAPH = "The knowledge graph does not answer, so this is written from verified passages alone."
_PATIENCE_SECONDS = 5


@dataclass
class GraphContext:
    near: list[UUID] = field(default_factory=list)
    misconceptions: list[str] = field(default_factory=list)
    """The categories that approved items on the concept aim at."""
    brief: str = ""
    paths: list[ConceptPath] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    async def optional(self, call: Awaitable[T], note: str) -> T | None:
        """In an outage the run goes on without the reply, and the note tells its user so."""
        try:
            return await asyncio.wait_for(call, _PATIENCE_SECONDS)
        except Problem:
            return None  # It has not heard of the concept yet.
        except Exception as error:
            if not is_outage(error):
                raise
            self.notes.append(note)
            return None


async def load_graph_context(job: JobRun, graph: Graph, concept: UUID) -> GraphContext:
    context = GraphContext()
    nearby = await context.optional(neighbours_of(graph, job.institution, concept), NO_GRAPH)
    if nearby is None:
        return context
    context.near = nearby.concepts
    context.misconceptions = nearby.misconceptions
    await job.catch_up(ConceptTeachingChanged, ConceptGrounded, ConceptRelated, required=False)
    async with job.work() as work:
        teaching = await latest(work, ConceptTeachingChanged, concept)
        grounding = await latest(work, ConceptGrounded, concept)
        related = await latest(work, ConceptRelated, concept)
    if teaching:
        relations = related.relations if related else ()
        context.brief = concept_brief(teaching.name, teaching.definition, grounding, relations)
    context.paths = list(related.paths) if related else []
    return context
