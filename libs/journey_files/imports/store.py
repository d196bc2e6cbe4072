"""The records of this service's own imports."""

from collections.abc import Collection
from datetime import datetime
from typing import Any
from uuid import UUID

from journey_contracts.base import derived_id
from journey_files.imports.changes import Changes
from journey_files.imports.reports import ImportRecord, PastChange
from journey_runtime.conditions import Conditions
from journey_runtime.database import fetch_all, fetch_one
from journey_runtime.http.paging import Window
from journey_runtime.work import Work

# An erased student's changes are deleted by a job, and must count for nothing until it has run.
_NOT_ERASED = "NOT students && ARRAY(SELECT student FROM erased_students)"


class StoredChange(PastChange):
    key: str
    before: Any
    """As JSON, or None for what the import added."""
    after: Any
    """As JSON, or None for what the import removed."""


async def add_import(work: Work, kind: str, filename: str, digest: str, changes: Changes) -> None:
    import_id = changes.import_id
    listed = changes.in_order()
    await work.db.execute(
        """
        INSERT INTO import_records
            (id, kind, filename, sha256, courses, imported_by, counts, total_changes)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
        """,
        *(import_id, kind, filename, digest, sorted(changes.courses), UUID(work.actor)),
        *(changes.tallies(), len(listed)),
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
    work: Work,
    window: Window,
    kinds: Collection[str],
    courses: Collection[UUID] | None,
    before: datetime | None,
) -> list[ImportRecord]:
    where = Conditions()
    where.among("kind", list(kinds))
    where.add("courses && ?", None if courses is None else list(courses))
    where.add("imported_at < ?", before)
    order = window.falling("imported_at", "import_records", where)
    query = f"SELECT * FROM import_records WHERE {where} {order}"
    return await fetch_all(work.db, ImportRecord, query, *where.values)


async def past_changes(work: Work, import_id: UUID, window: Window) -> list[PastChange]:
    where = Conditions()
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


async def mark_undone(
    work: Work, import_id: UUID, changes: Collection[UUID], *, wholly: bool
) -> None:
    query = "UPDATE import_changes SET undone = true WHERE id = ANY($1)"
    await work.db.execute(query, list(changes))
    await work.db.execute(
        "UPDATE import_records SET status = $2, undone_by = $3, undone_at = now() WHERE id = $1",
        *(import_id, "undone" if wholly else "partly_undone", UUID(work.actor)),
    )
