"""What the graph, the vocabulary and Hetionet add to a concept. A run can do without each."""

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass, field
from typing import TypeVar
from uuid import UUID

from journey_contracts.graph import Ref
from journey_contracts.standard_terms import ConceptPath
from journey_generation.peers import Others
from journey_graph.layout import node_uid
from journey_runtime import JobRun, Problem
from journey_runtime.failures.retries import is_outage

T = TypeVar("T")

NO_GRAPH = "The knowledge graph does not answer, so this is written from verified passages alone."
_PATIENCE_SECONDS = 5
# The closest ties first.
_TIES = (
    *("TARGETS", "CAUSES", "CONTRAINDICATES", "TREATS", "BINDS", "INCLUDES"),
    *("RELATED_TO", "PREREQUISITE_OF"),
)
_AROUND = """
    MATCH (:Node {uid: $uid})-[tie]-(other)
    WHERE type(tie) IN $ties AND other:SubConcept OR type(tie) = 'HAS_MISCONCEPTION'
    RETURN other.id AS id, type(tie) AS type LIMIT 200
"""


@dataclass
class Surroundings:
    near: list[UUID] = field(default_factory=list)
    misconceptions: list[str] = field(default_factory=list)
    """The categories that approved items on the concept aim at."""
    brief: str = ""
    paths: list[ConceptPath] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    async def or_without(self, asked: Awaitable[T], note: str) -> T | None:
        try:
            return await asyncio.wait_for(asked, _PATIENCE_SECONDS)
        except Problem:
            return None  # It has not heard of the concept yet.
        except Exception as error:
            if not is_outage(error):
                raise
            self.notes.append(note)
            return None


async def surroundings_of(job: JobRun, others: Others, concept: UUID) -> Surroundings:
    found = Surroundings()
    if (ties := await found.or_without(_ties(job, concept), NO_GRAPH)) is None:
        return found
    found.misconceptions = sorted(key for key, kind in ties if kind not in _TIES)
    closest = sorted((_TIES.index(kind), key) for key, kind in ties if kind in _TIES)
    found.near = list(dict.fromkeys(UUID(key) for _, key in closest))
    brief, paths = await asyncio.gather(
        found.or_without(
            others.brief(concept), "The vocabulary does not answer, so there is no brief."
        ),
        found.or_without(others.paths(concept), "Hetionet does not answer, so there are no paths."),
    )
    found.brief, found.paths = brief or "", paths or []
    return found


async def _ties(job: JobRun, concept: UUID) -> list[tuple[str, str]]:
    uid = node_uid(job.institution, Ref("SubConcept", str(concept)))
    async with job.deps.graph.session() as session:
        result = await session.run(_AROUND, uid=uid, ties=list(_TIES))
        return [(record["id"], record["type"]) async for record in result]
