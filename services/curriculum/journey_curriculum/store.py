"""Tables whose columns are the fields of a model."""

from collections.abc import Collection, Mapping
from typing import Generic
from uuid import UUID

from journey_curriculum.plans.records import R
from journey_runtime import Work
from journey_runtime.postgres import fetch_all


async def lock_curriculum(work: Work) -> None:
    """One change at a time in a school. An import touches every course, and changes are few."""
    await work.lock("curriculum")


class RecordTable(Generic[R]):
    def __init__(self, table: str, model: type[R]) -> None:
        self._table = table
        self._model = model
        columns = ", ".join(model.model_fields)
        updates = ", ".join(f"{column} = excluded.{column}" for column in model.model_fields)
        self._upsert = f"""
            INSERT INTO {table} ({columns})
            SELECT {columns} FROM jsonb_populate_recordset(NULL::{table}, $1)
            ON CONFLICT (id) DO UPDATE SET {updates}
        """

    async def load(self, work: Work, **equal: object) -> dict[UUID, R]:
        where = " AND ".join(f"{column} = ${index}" for index, column in enumerate(equal, 1))
        query = f"SELECT * FROM {self._table} WHERE {where or 'true'} ORDER BY id"
        rows = await fetch_all(work.db, self._model, query, *equal.values())
        return {row.id: row for row in rows}

    async def get(self, work: Work, wanted: UUID) -> R | None:
        return (await self.load(work, id=wanted)).get(wanted)

    async def save(self, work: Work, records: Collection[R]) -> None:
        if records:
            await work.db.execute(self._upsert, list(records))

    async def delete(self, work: Work, ids: Collection[UUID]) -> None:
        if ids:
            await work.db.execute(f"DELETE FROM {self._table} WHERE id = ANY($1)", list(ids))

    async def replace(
        self, work: Work, before: Mapping[UUID, R], after: Mapping[UUID, R]
    ) -> set[UUID]:
        """Returns the ids of those that were added, changed or deleted."""
        changed = {key: record for key, record in after.items() if before.get(key) != record}
        gone = before.keys() - after.keys()
        await self.delete(work, gone)
        await self.save(work, changed.values())
        return gone | changed.keys()
