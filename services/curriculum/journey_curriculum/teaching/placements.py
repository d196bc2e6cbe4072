"""The session that each chunk belongs to, in Postgres and in the graph."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from uuid import UUID

from journey_contracts.base import BUILTIN, derived_id
from journey_contracts.graph import Edge, Patch, Ref
from journey_curriculum.plans.patches import edge
from journey_curriculum.plans.records import Signature
from journey_curriculum.storage import Record, Shelf, changed
from journey_runtime import Work
from journey_runtime.postgres import fetch_all

# A document's edges are spread over this many patches, so that a textbook's fit in messages.
_PATCHES = 16


class Placement(Record):
    offering: UUID
    document: UUID
    chunk: UUID
    session: UUID | None
    """Null if a person has said that it belongs to none."""
    confidence: float | None = None
    stated: Signature | None = None

    @property
    def aggregate(self) -> str:
        return f"placements/{self.offering}/{self.document}/{self.chunk.int % _PATCHES}"


PLACEMENTS = Shelf("placements", Placement)


def placement_id(offering: UUID, chunk: UUID) -> UUID:
    return derived_id(offering, chunk)


async def replace_placements(
    work: Work, before: Mapping[UUID, Placement], after: Iterable[Placement]
) -> None:
    """Both hold every placement of the documents and offerings that they touch."""
    wanted = {each.id: each for each in after}
    both = {**before, **wanted}
    touched = {both[key].aggregate for key in await PLACEMENTS.replace(work, before, wanted)}
    edges: dict[str, list[Edge]] = defaultdict(list)
    for each in sorted(wanted.values(), key=lambda each: each.id):
        if each.session and each.aggregate in touched:
            edges[each.aggregate].append(_edge(each))
    await work.project_changed([Patch(aggregate=it, edges=tuple(edges[it])) for it in touched])


async def drop_placements(work: Work, offering: UUID, sessions: Collection[UUID]) -> None:
    before = await PLACEMENTS.load(work, offering=offering)
    kept = (each for each in before.values() if each.session not in sessions)
    await replace_placements(work, before, kept)


async def drop_lost_chunks(work: Work, document: UUID) -> None:
    query = "SELECT * FROM placements WHERE document = $1 AND chunk IN (SELECT id FROM passages)"
    if before := await PLACEMENTS.load(work, document=document):
        await replace_placements(work, before, await fetch_all(work.db, Placement, query, document))


async def copy_placements(work: Work, old: UUID, new: UUID) -> None:
    copies = (
        changed(
            each,
            id=placement_id(new, each.chunk),
            offering=new,
            session=each.session and derived_id(new, each.session),
        )
        for each in (await PLACEMENTS.load(work, offering=old)).values()
    )
    await replace_placements(work, {}, copies)


def _edge(placement: Placement) -> Edge:
    start, end = Ref("ContentChunk", str(placement.chunk)), Ref("Session", str(placement.session))
    if placement.stated:
        return edge(start, "FROM_SESSION", end, stated_by=placement.stated.by)
    return edge(start, "FROM_SESSION", end, provider=BUILTIN, confidence=placement.confidence)
