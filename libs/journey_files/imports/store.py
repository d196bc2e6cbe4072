"""The records of this service's own imports."""

from collections.abc import Collection
from typing import Any, TypeVar
from uuid import UUID

from journey_contracts.base import Model, derived_id
from journey_files.imports.changes import Changes, ListedChange
from journey_files.imports.schemas import ImportRecord, PastChange, RowChange
from journey_runtime import Work
from journey_runtime.http import Window
from journey_runtime.postgres import WhereClause, fetch_all, fetch_one

M = TypeVar("M", bound=Model)

# An erased student's changes are deleted by a job, and must count for nothing until it has run.
_NOT_ERASED = "NOT students && ARRAY(SELECT student FROM erased_students)"


class StoredChange(PastChange):
    key: str
    before: Any
    """As JSON, or None for what the import added."""
    after: Any
    """As JSON, or None for what the import removed."""

    def states(self, model: type[M]) -> tuple[M | None, M | None]:
        """Before the import, and after it."""
        before = None if self.before is None else model.model_validate(self.before)
        after = None if self.after is None else model.model_validate(self.after)
        return before, after


async def add_import(work: Work, kind: str, filename: str, digest: str, changes: Changes) -> None:
    import_id = changes.import_id
    listed = changes.in_order()
    await work.db.execute(
        """
        INSERT INTO import_records
            (id, kind, filename, sha256, courses, imported_by, counts, total_changes, subjects)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
        """,
        *(import_id, kind, filename, digest, sorted(changes.courses), UUID(work.actor)),
        *(changes.tallies(), len(listed), changes.subjects),
    )
    rows = [
        {"id": derived_id(import_id, position), "position": position, **vars(change)}
        for position, change in enumerate(listed)
    ]
    await work.db.execute(
        """
        INSERT INTO import_changes (import, id, position, shown, key, before, after, students)
        SELECT $1, id, position, shown, key, before, after, students
        FROM jsonb_populate_recordset(NULL::import_changes, $2)
        """,
        *(import_id, rows),
    )


async def import_record(work: Work, import_id: UUID) -> ImportRecord | None:
    query = "SELECT * FROM import_records WHERE id = $1"
    return await fetch_one(work.db, ImportRecord, query, import_id)


async def import_records(
    work: Work, window: Window, kinds: Collection[str], courses: Collection[UUID] | None
) -> list[ImportRecord]:
    where = WhereClause()
    where.among("kind", list(kinds))
    where.add("courses && ?", None if courses is None else list(courses))
    order = window.falling("imported_at", "import_records", where)
    query = f"SELECT * FROM import_records WHERE {where} {order}"
    return await fetch_all(work.db, ImportRecord, query, *where.values)


async def past_changes(work: Work, import_id: UUID, window: Window) -> list[PastChange]:
    where = WhereClause()
    where.add("import = ?", import_id)
    order = window.rising("position", "import_changes", where)
    query = f"SELECT id, undone, shown FROM import_changes WHERE {where} AND {_NOT_ERASED} {order}"
    rows = await work.db.fetch(query, *where.values)
    return [PastChange(id=row["id"], undone=row["undone"], **row["shown"]) for row in rows]


async def changes_in_force(work: Work, import_id: UUID) -> list[StoredChange]:
    query = f"""
        SELECT id, undone, key, before, after, shown FROM import_changes
        WHERE import = $1 AND NOT undone AND {_NOT_ERASED} ORDER BY position
    """
    return [StoredChange(**row, **row["shown"]) for row in await work.db.fetch(query, import_id)]


async def earlier_changes(
    work: Work, changes: Collection[ListedChange]
) -> list[tuple[str, RowChange]]:
    """With their keys, those in force that have a key or a label of these. The oldest first."""
    rows = await work.db.fetch(
        """
        SELECT key, shown FROM import_changes JOIN import_records ON import_records.id = import
        WHERE NOT undone AND (
            key IN (SELECT unnest($1::text[])) OR shown->>'label' IN (SELECT unnest($2::text[])))
        ORDER BY imported_at
        """,
        [change.key for change in changes],
        [change.shown.label for change in changes],
    )
    return [(row["key"], RowChange(**row["shown"])) for row in rows]


async def undone_additions(work: Work, course: UUID) -> set[UUID]:
    """The keys of what the course's imports have added, if the last to add it was undone."""
    query = """
        SELECT DISTINCT ON (key) key, undone
        FROM import_changes JOIN import_records ON import_records.id = import
        WHERE before IS NULL AND $1 = ANY(courses) ORDER BY key, imported_at DESC
    """
    return {UUID(row["key"]) for row in await work.db.fetch(query, course) if row["undone"]}


async def mark_undone(
    work: Work, import_id: UUID, changes: Collection[UUID], *, wholly: bool
) -> None:
    query = "UPDATE import_changes SET undone = true WHERE id = ANY($1)"
    await work.db.execute(query, list(changes))
    await work.db.execute(
        "UPDATE import_records SET status = $2, undone_by = $3, undone_at = now() WHERE id = $1",
        *(import_id, "undone" if wholly else "partly_undone", UUID(work.actor)),
    )
