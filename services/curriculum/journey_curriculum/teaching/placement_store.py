"""The session that each chunk belongs to, in Postgres and in the graph."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from uuid import UUID

from journey_contracts.base import BUILTIN, derived_id
from journey_contracts.graph import Edge, Patch, Ref
from journey_curriculum.plans.patches import edge
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import changed
from journey_curriculum.store import RecordTable
from journey_curriculum.teaching.schemas import PlacedChunk, Placement
from journey_runtime import Work
from journey_runtime.http import Window
from journey_runtime.postgres import fetch_all, fetch_mapping

PLACEMENTS = RecordTable("placements", Placement)


async def replace_placements(
    work: Work, before: Mapping[UUID, Placement], after: Iterable[Placement]
) -> None:
    """Both hold every placement of the documents and offerings that they touch."""
    wanted = {placement.id: placement for placement in after}
    both = {**before, **wanted}
    touched = {both[key].aggregate for key in await PLACEMENTS.replace(work, before, wanted)}
    edges: dict[str, list[Edge]] = defaultdict(list)
    for placement in sorted(wanted.values(), key=lambda placement: placement.id):
        if (
            placement.session
            and not placement.is_kept_for_restoring
            and placement.aggregate in touched
        ):
            edges[placement.aggregate].append(_edge(placement))
    patches = [Patch(aggregate=name, edges=tuple(edges[name])) for name in touched]
    await work.project_changed(patches)


async def drop_placements(work: Work, offering: UUID, sessions: Collection[UUID]) -> None:
    before = await PLACEMENTS.load(work, offering=offering)
    remaining = (placement for placement in before.values() if placement.session not in sessions)
    await replace_placements(work, before, remaining)


async def follow_new_version(work: Work, document: UUID) -> None:
    """Drops the chunks that it has lost. Those that it has gained go where it was put."""
    if not (before := await PLACEMENTS.load(work, document=document)):
        return
    query = """
        SELECT passages.id, offering FROM passages JOIN courses ON courses.id = course
        WHERE document = $1
    """
    offering_of: dict[UUID, UUID] = await fetch_mapping(work.db, query, document)
    after = {key: placement for key, placement in before.items() if placement.chunk in offering_of}
    wholes = {
        placement.offering: placement for placement in before.values() if placement.with_document
    }
    for chunk, offering in offering_of.items():
        key = derived_id(offering, chunk)
        if offering in wholes and not (key in after and after[key].stated):
            after[key] = changed(wholes[offering], id=key, chunk=chunk)
    if not offering_of:
        kept = (
            changed(whole, id=derived_id(whole.offering, document), chunk=document)
            for whole in wholes.values()
        )
        after = {placement.id: placement for placement in kept}
    await replace_placements(work, before, after.values())


async def copy_placements(work: Work, old: UUID, new: UUID) -> None:
    copies = (
        changed(
            placement,
            id=derived_id(new, placement.chunk),
            offering=new,
            session=placement.session and derived_id(new, placement.session),
        )
        for placement in (await PLACEMENTS.load(work, offering=old)).values()
    )
    await replace_placements(work, {}, copies)


async def placed_chunks(
    work: Work, plan: Plan, session: UUID | None, document: UUID | None, window: Window
) -> list[PlacedChunk]:
    query = """
        SELECT passages.*, session, confidence, stated
        FROM passages LEFT JOIN placements ON chunk = passages.id AND offering = $2
        WHERE course = $1 AND kind <> 'syllabus' AND ($3::uuid IS NULL OR session = $3)
          AND ($4::uuid IS NULL OR passages.document = $4)
          AND ($5::uuid IS NULL OR (passages.document, position, passages.id)
               > (SELECT document, position, id FROM passages WHERE id = $5))
        ORDER BY passages.document, position, passages.id LIMIT $6
    """
    arguments = plan.course.id, plan.offering.id, session, document, window.after, window.limit
    return await fetch_all(work.db, PlacedChunk, query, *arguments)


async def document_titles(work: Work, offering: UUID) -> dict[UUID, list[str]]:
    """By session, the documents that have passages in it."""
    query = """
        SELECT session, array_agg(title ORDER BY title) FROM (
            SELECT DISTINCT session, passages.document, title
            FROM placements JOIN passages ON passages.id = chunk
            WHERE offering = $1 AND session IS NOT NULL) AS placed
        GROUP BY session
    """
    return await fetch_mapping(work.db, query, offering)


def _edge(placement: Placement) -> Edge:
    start = Ref("ContentChunk", str(placement.chunk))
    end = Ref("Session", str(placement.session))
    if placement.stated:
        return edge(start, "FROM_SESSION", end, stated_by=placement.stated.by)
    return edge(start, "FROM_SESSION", end, provider=BUILTIN, confidence=placement.confidence)
