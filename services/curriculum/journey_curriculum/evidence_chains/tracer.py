"""Gathers the links around an item, a chunk, a concept, an objective or an ILO."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby, islice
from uuid import UUID

from more_itertools import only

from journey_contracts.formatting import shortened
from journey_contracts.items import FlagCause, ItemStatus, Source, SourceFlag
from journey_contracts.roles import Rights
from journey_curriculum.evidence_chains import store
from journey_curriculum.evidence_chains.chain import links_above, links_to_frameworks, slo_node
from journey_curriculum.evidence_chains.schemas import ChainLink, ChainNode, Signer, Standing
from journey_curriculum.evidence_chains.store import MOST_PASSAGES
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import Slo
from journey_curriculum.plans.store import OFFERINGS, load_as_recorded, load_plan
from journey_curriculum.teaching.schemas import PassageLink
from journey_curriculum.teaching.store import concepts_by_id, courses_of_chunks
from journey_curriculum.term_records.schemas import RecordedTeaching
from journey_curriculum.term_records.store import offering_that_holds, recorded_teaching
from journey_runtime import Work, found, not_found


class Tracer:
    def __init__(self, work: Work, caller: Rights, offering: UUID | None = None) -> None:
        """With `offering`, an ILO or an objective is traced as it was when that term ended."""
        self._work = work
        self._caller = caller
        self._chosen_offering = offering
        self._recorded: RecordedTeaching | None = None

    async def item(self, key: UUID) -> list[ChainLink]:
        item = found(await store.latest_item(self._work, key), "item")
        plan = await self._plan(item.course, "item")
        start = ChainNode(label="AssessmentItem", id=str(key), name=shortened(item.content.stem))
        approved = None
        if item.status is ItemStatus.APPROVED and item.decided_by and item.decided_at:
            approved = Signer(id=item.decided_by, at=item.decided_at)
        standing = Standing.APPROVED if approved else Standing.DRAFT
        sources = item.content.sources
        targets = [target.concept for target in item.targets]
        ends = [
            *(("SOURCED_FROM", _source(source, item.flags)) for source in sources),
            *(("TARGETS", node) for node in (await self._concepts(targets)).values()),
        ]
        link = partial(ChainLink, start=start, standing=standing)
        links = [link(type=kind, end=end, approved=approved) for kind, end in ends]
        for assessed in item.assesses if approved else ():
            if (slo := plan.slos.get(assessed.objective)) and slo.is_approved:
                signer = Signer(id=assessed.verified_by, at=assessed.verified_at)
                links.append(link(type="ASSESSES", end=slo_node(slo), approved=signer))
                links += links_above(plan, slo)
        chunks = [source.chunk for source in sources] or None
        return links + await self._links_around(plan, targets, chunks)

    async def chunk(self, key: UUID) -> list[ChainLink]:
        course = found(only(await courses_of_chunks(self._work, [key])), "chunk")
        plan = await self._plan(course, "chunk")
        return await self._links_around(plan, await store.concepts_of_chunk(self._work, key), [key])

    async def concept(self, key: UUID) -> list[ChainLink]:
        """In each course that the caller may see."""
        known = found((await concepts_by_id(self._work, [key])).get(key), "concept")
        key = known.merged_into or key
        courses = [*filter(self._caller.may_see, await store.courses_with_concept(self._work, key))]
        if not courses and self._caller.visible_courses is not None:
            raise not_found("concept")
        links = []
        for course in courses:
            links += await self._links_around(await load_plan(self._work, course), [key])
        return links

    async def objective(self, key: UUID) -> list[ChainLink]:
        plan = await self._plan_holding(key, "objective")
        slo = found(plan.slos.get(key), "objective")
        slos = [slo] if slo.is_approved else []
        return await self._links_through(plan, slos, _tagged(slos))

    async def ilo(self, key: UUID) -> list[ChainLink]:
        plan = await self._plan_holding(key, "ILO")
        ilo = found(plan.ilos.get(key), "ILO")
        slos = [slo for slo in plan.ordered_slos if slo.link_to(key) in slo.live_links]
        links = await self._links_through(plan, slos, _tagged(slos), ilo=key)
        return [*links, *links_to_frameworks(plan, ilo)]

    async def _plan_holding(self, key: UUID, what: str) -> Plan:
        """The plan with this ILO or objective. If its term has ended, the rest is as then too."""
        holder = self._chosen_offering or found(await offering_that_holds(self._work, key), what)
        offering = found(await OFFERINGS.get(self._work, holder), what)
        plan = await self._plan(offering.course, what, holder)
        if plan.is_current and not self._chosen_offering and key in {*plan.ilos, *plan.slos}:
            return plan
        self._recorded = await recorded_teaching(self._work, holder)
        return await load_as_recorded(self._work, offering.course, holder)

    async def _plan(self, course: UUID, what: str, offering: UUID | None = None) -> Plan:
        if not self._caller.may_see(course):
            raise not_found(what)
        return await load_plan(self._work, course, offering)

    async def _links_around(
        self, plan: Plan, concepts: Collection[UUID], chunks: Sequence[UUID] | None = None
    ) -> list[ChainLink]:
        slos = [
            slo for slo in plan.ordered_slos if slo.is_approved and _tagged([slo]) & {*concepts}
        ]
        return await self._links_through(plan, slos, concepts, chunks)

    async def _links_through(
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
        if self._recorded:
            names = {key: name for key, name in self._recorded.concepts.items() if key in keys}
        else:
            concepts = await concepts_by_id(self._work, keys)
            names = {concept.id: concept.name for concept in concepts.values()}
        return {
            key: ChainNode(label="SubConcept", id=str(key), name=name)
            for key, name in names.items()
        }

    async def _teaching(
        self, course: UUID, concepts: Mapping[UUID, ChainNode], chunks: Sequence[UUID] | None
    ) -> list[ChainLink]:
        if self._recorded:
            taught = (link for link in self._recorded.links if link.concept in concepts)
            by_concept = groupby(taught, lambda link: link.concept)
            links = [link for _, group in by_concept for link in islice(group, MOST_PASSAGES)]
        else:
            links = await store.teaching_links(self._work, course, concepts, chunks)
        return [_teaches(link, concepts[link.concept]) for link in links]


def _teaches(link: PassageLink, concept: ChainNode) -> ChainLink:
    approved = None
    if link.verified_by and link.verified_at:
        approved = Signer(id=link.verified_by, at=link.verified_at)
    return ChainLink(
        start=_chunk(link.chunk, link.citation),
        type="TEACHES_VERIFIED" if approved else "TEACHES",
        end=concept,
        standing=Standing.APPROVED if approved else Standing.DRAFT,
        approved=approved,
        confidence=link.confidence,
    )


def _source(source: Source, flags: Sequence[SourceFlag]) -> ChainNode:
    """The slide that a lost passage was on is another by now."""
    causes = {flag.cause for flag in flags if flag.chunk == source.chunk}
    remark = " (since changed or removed)" if FlagCause.PASSAGE_CHANGED in causes else ""
    return _chunk(source.chunk, source.cited_in(source.document_title) + remark)


def _chunk(key: UUID, citation: str) -> ChainNode:
    return ChainNode(label="ContentChunk", id=str(key), name=citation)


def _tagged(slos: Sequence[Slo]) -> set[UUID]:
    return {concept for slo in slos for concept in slo.concept_ids}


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
