"""Gathers the links around an item, a chunk, a concept, an objective or an ILO."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from uuid import UUID

from journey_contracts.items import ItemChanged, ItemStatus
from journey_contracts.phrasing import shortened
from journey_contracts.roles import Rights
from journey_curriculum.chains.chain import (
    ChainLink,
    ChainNode,
    Signer,
    Standing,
    links_above,
    links_to_frameworks,
    slo_node,
)
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Slo
from journey_curriculum.plans.store import ILOS, OFFERINGS, SLOS, load_plan
from journey_curriculum.teaching.copies import concepts_by_id
from journey_runtime.http.problems import found, not_found
from journey_runtime.work import Work

# Of each concept in each course, the confirmed ones first.
MOST_PASSAGES = 20


class Tracer:
    def __init__(self, work: Work, caller: Rights) -> None:
        self._work = work
        self._caller = caller

    async def item(self, key: UUID) -> list[ChainLink]:
        held = await self._work.db.fetchval("SELECT event FROM items WHERE id = $1", key)
        item = ItemChanged.model_validate(found(held, "item"))
        plan = await self._plan(item.course, "item")
        start = ChainNode(label="AssessmentItem", id=str(key), name=shortened(item.content.stem))
        approved = None
        if item.status is ItemStatus.APPROVED and item.decided_by and item.decided_at:
            approved = Signer(id=item.decided_by, at=item.decided_at)
        standing = Standing.APPROVED if approved else Standing.DRAFT
        sources = item.content.sources
        targets = [each.concept for each in item.targets]
        ends = [
            *(("SOURCED_FROM", _chunk(it.chunk, it.cited_in(it.document_title))) for it in sources),
            *(("TARGETS", node) for node in (await self._concepts(targets)).values()),
        ]
        own = [
            ChainLink(start=start, type=kind, end=end, standing=standing, approved=approved)
            for kind, end in ends
        ]
        for assessed in item.assesses if approved else ():
            if (slo := plan.slos.get(assessed.objective)) and slo.is_approved:
                signer = Signer(id=assessed.verified_by, at=assessed.verified_at)
                link = ChainLink(
                    start=start,
                    type="ASSESSES",
                    end=slo_node(slo),
                    standing=standing,
                    approved=signer,
                )
                own += [link, *links_above(plan, slo)]
        return own + await self._around(plan, targets, [it.chunk for it in sources] or None)

    async def chunk(self, key: UUID) -> list[ChainLink]:
        course = await self._work.db.fetchval("SELECT course FROM passages WHERE id = $1", key)
        plan = await self._plan(found(course, "chunk"), "chunk")
        rows = await self._work.db.fetch("SELECT concept FROM teachings WHERE chunk = $1", key)
        return await self._around(plan, [row["concept"] for row in rows], [key])

    async def concept(self, key: UUID) -> list[ChainLink]:
        """In each course that the caller may see."""
        known = found((await concepts_by_id(self._work, [key])).get(key), "concept")
        key = known.merged_into or key
        rows = await self._work.db.fetch(
            """
            SELECT id FROM courses WHERE offering IN (
                SELECT offering FROM slo_concepts WHERE concept = $1
            ) OR id IN (
                SELECT course FROM teachings JOIN passages ON passages.id = chunk WHERE concept = $1
            ) ORDER BY code
            """,
            key,
        )
        courses = [row["id"] for row in rows if self._caller.may_see(row["id"])]
        if not courses and self._caller.visible_courses is not None:
            raise not_found("concept")
        links = []
        for course in courses:
            links += await self._around(await load_plan(self._work, course), [key])
        return links

    async def objective(self, key: UUID) -> list[ChainLink]:
        offering = found(await SLOS.get(self._work, key), "objective").offering
        plan = await self._offering(offering, "objective")
        slos = [slo for slo in plan.slos.values() if slo.id == key and slo.is_approved]
        return await self._through(plan, slos, _tagged(slos))

    async def ilo(self, key: UUID) -> list[ChainLink]:
        ilo = found(await ILOS.get(self._work, key), "ILO")
        plan = await self._offering(ilo.offering, "ILO")
        slos = [slo for slo in plan.ordered_slos if slo.link_to(key) in slo.live_links]
        links = await self._through(plan, slos, _tagged(slos), ilo=key)
        return [*links, *links_to_frameworks(plan, ilo)]

    async def _offering(self, key: UUID, what: str) -> Plan:
        return await self._plan(found(await OFFERINGS.get(self._work, key), what).course, what, key)

    async def _plan(self, course: UUID, what: str, offering: UUID | None = None) -> Plan:
        if not self._caller.may_see(course):
            raise not_found(what)
        return await load_plan(self._work, course, offering)

    async def _around(
        self, plan: Plan, concepts: Collection[UUID], chunks: Sequence[UUID] | None = None
    ) -> list[ChainLink]:
        slos = [it for it in plan.ordered_slos if it.is_approved and _tagged([it]) & {*concepts}]
        return await self._through(plan, slos, concepts, chunks)

    async def _through(
        self,
        plan: Plan,
        slos: Sequence[Slo],
        concepts: Collection[UUID],
        chunks: Sequence[UUID] | None = None,
        ilo: UUID | None = None,
    ) -> list[ChainLink]:
        nodes = await self._concepts(concepts)
        links = await self._teaching(plan.course.id, nodes, chunks)
        for slo in slos:
            links += [*_addressing(slo, nodes), *links_above(plan, slo, ilo)]
        return links

    async def _concepts(self, keys: Collection[UUID]) -> dict[UUID, ChainNode]:
        known = await concepts_by_id(self._work, keys)
        return {
            key: ChainNode(label="SubConcept", id=str(key), name=concept.name)
            for key, concept in known.items()
        }

    async def _teaching(
        self, course: UUID, concepts: Mapping[UUID, ChainNode], chunks: Sequence[UUID] | None
    ) -> list[ChainLink]:
        rows = await self._work.db.fetch(
            """
            SELECT * FROM (
                SELECT teachings.*, citation, row_number() OVER (
                    PARTITION BY concept ORDER BY verified_at IS NULL, title, position) AS rank
                FROM teachings JOIN passages ON passages.id = chunk
                WHERE concept = ANY($2) AND (chunk = ANY($3)
                    OR $3 IS NULL AND course = $1 AND kind <> 'syllabus')
            ) AS ranked WHERE rank <= $4 ORDER BY concept, rank
            """,
            *(course, list(concepts), chunks, MOST_PASSAGES),
        )
        return [
            ChainLink(
                start=_chunk(row["chunk"], row["citation"]),
                type="TEACHES_VERIFIED" if by else "TEACHES",
                end=concepts[row["concept"]],
                standing=Standing.APPROVED if by else Standing.DRAFT,
                approved=Signer(id=by, at=row["verified_at"]) if by else None,
                confidence=row["confidence"],
            )
            for row, by in ((row, row["verified_by"]) for row in rows)
        ]


def _chunk(key: UUID, citation: str) -> ChainNode:
    return ChainNode(label="ContentChunk", id=str(key), name=citation)


def _tagged(slos: Sequence[Slo]) -> set[UUID]:
    return {UUID(tag.target) for slo in slos for tag in slo.concepts if tag.holds}


def _addressing(slo: Slo, concepts: Mapping[UUID, ChainNode]) -> Iterator[ChainLink]:
    for tag in slo.concepts:
        if tag.holds and (concept := concepts.get(UUID(tag.target))):
            yield ChainLink(
                start=slo_node(slo),
                type="ADDRESSED_BY",
                end=concept,
                standing=Standing.APPROVED if tag.stated else Standing.AUTOMATIC,
                approved=Signer.of(tag.stated),
                provider=tag.provider,
                confidence=tag.confidence,
            )
