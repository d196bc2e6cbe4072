from collections.abc import Collection, Sequence
from typing import NamedTuple
from uuid import UUID

from journey_contracts.items import ItemChanged
from journey_runtime import Work


class ConceptUse(NamedTuple):
    item: UUID
    item_version: int
    course: UUID
    concept: UUID


async def keep_newest(work: Work, changes: Sequence[ItemChanged]) -> list[ItemChanged]:
    """Records their revisions, and returns those that nothing newer has overtaken."""
    query = """
        INSERT INTO item_revisions AS stored (item, item_version, revision)
        SELECT item, item_version, max(revision)
        FROM jsonb_populate_recordset(NULL::item_revisions, $1) GROUP BY item, item_version
        ON CONFLICT (institution, item, item_version) DO UPDATE SET revision = excluded.revision
        WHERE stored.revision <= excluded.revision
        RETURNING item, item_version, revision
    """
    revisions = [
        change.model_dump(include={"item", "item_version", "revision"}) for change in changes
    ]
    newest = set(map(tuple, await work.db.fetch(query, revisions)))
    return [
        change
        for change in changes
        if (change.item, change.item_version, change.revision) in newest
    ]


async def replace_uses(
    work: Work, versions: Sequence[ItemChanged], uses: Collection[ConceptUse]
) -> set[ConceptUse]:
    """Returns the uses that those versions had before."""
    query = """
        DELETE FROM tested
        WHERE item = ANY($1)
          AND (item, item_version) IN (SELECT * FROM unnest($1::uuid[], $2::integer[]))
        RETURNING item, item_version, course, concept
    """
    items = [version.item for version in versions]
    before = await work.db.fetch(query, items, [version.item_version for version in versions])
    query = "INSERT INTO tested (item, item_version, course, concept) VALUES ($1, $2, $3, $4)"
    await work.db.executemany(query, list(uses))
    return {ConceptUse(*row) for row in before}
