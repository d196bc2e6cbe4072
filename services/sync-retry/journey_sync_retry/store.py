"""The owners' graph_sync and graph_watches tables, which only this service may enter."""

from collections.abc import AsyncIterator, Mapping, Sequence
from datetime import datetime, timedelta
from uuid import UUID

from pydantic import Json

from journey_contracts.base import Model
from journey_contracts.common_events import Subject
from journey_contracts.graph import OwnerSync, Patch
from journey_contracts.ontology import OWNERS
from journey_runtime import Work
from journey_runtime.postgres import Connection, fetch_all, fetch_column
from journey_runtime.postgres.database import Database
from journey_runtime.service import schema_of

PAGE = 500
# A large import may keep graph-writer busy for some minutes.
_OVERDUE = timedelta(minutes=5)


class StoredPatch(Model):
    """The latest patch of an aggregate."""

    institution: UUID
    aggregate: str
    version: int
    bulk: bool
    patch: Json[Patch]


async def seconds_ago(db: Connection, seconds: float = 0) -> datetime:
    """By the database's clock, which also stamps the patches."""
    moment: datetime = await db.fetchval("SELECT now() - $1 * interval '1 second'", seconds)
    return moment


async def sync_tables(db: Connection) -> list["SyncTable"]:
    """Of the owners that are installed."""
    schemas = await db.fetchval(
        "SELECT array_agg(schemaname::text) FROM pg_tables WHERE tablename = 'graph_sync'"
    )
    return [SyncTable(owner) for owner in OWNERS if schema_of(owner) in schemas]


class SyncTable:
    """One owner's graph_sync table, with the watches that wait for its patches."""

    def __init__(self, owner: str) -> None:
        assert owner in OWNERS, "the name is written into SQL"
        self.owner = owner
        self._patches = f"{schema_of(owner)}.graph_sync"
        self._watches = f"{schema_of(owner)}.graph_watches"

    async def mark_synced(self, work: Work, versions: Mapping[str, int]) -> None:
        """Also heals what had been marked as failed."""
        query = f"""
            WITH locked AS (
                SELECT aggregate, applied.version
                FROM {self._patches} JOIN unnest($2::text[], $3::bigint[])
                    AS applied (aggregate, version) USING (aggregate)
                WHERE institution = $1 ORDER BY aggregate COLLATE "C" FOR UPDATE OF graph_sync
            )
            UPDATE {self._patches} AS stored
            SET synced_version = greatest(synced_version, locked.version),
                state = CASE WHEN locked.version >= stored.version THEN 'synced' ELSE state END,
                failure = CASE WHEN locked.version < stored.version THEN failure END
            FROM locked WHERE institution = $1 AND stored.aggregate = locked.aggregate
        """
        await work.db.execute(query, work.institution, list(versions), list(versions.values()))

    async def end_watches(self, work: Work, aggregates: Sequence[str]) -> list[Subject]:
        """Those that waited for one of these aggregates, and now wait for nothing."""
        # Or two replicas could each mark one of a watch's last two, and neither end it.
        await work.lock(f"watches of {self.owner}")
        query = f"""
            DELETE FROM {self._watches} AS watch
            WHERE aggregates && $1::text[] AND NOT EXISTS (
                SELECT FROM unnest(aggregates, versions) AS awaited (aggregate, version)
                JOIN {self._patches} AS stored USING (aggregate)
                WHERE stored.institution = watch.institution AND synced_version < awaited.version
            )
            RETURNING subject
        """
        rows = await work.db.fetch(query, aggregates)
        return [Subject.model_validate(row["subject"]) for row in rows]

    async def waiting_subjects(self, work: Work, aggregates: Sequence[str]) -> list[Subject]:
        query = f"SELECT subject FROM {self._watches} WHERE aggregates && $1::text[]"
        rows = await work.db.fetch(query, aggregates)
        return [Subject.model_validate(row["subject"]) for row in rows]

    async def mark_refused(self, work: Work, aggregate: str, version: int, reason: str) -> bool:
        query = f"""
            UPDATE {self._patches} SET state = 'failed', failure = $4
            WHERE institution = $1 AND aggregate = $2 AND version = $3 AND state = 'pending'
            RETURNING true
        """
        return bool(await work.db.fetchval(query, work.institution, aggregate, version, reason))

    async def overdue_institutions(self, db: Connection, bulk: bool, sent: datetime) -> list[UUID]:
        query = f"""
            SELECT DISTINCT institution FROM {self._patches}
            WHERE state = 'pending' AND bulk = $1 AND sent_at < $2
        """
        return await fetch_column(db, query, bulk, sent)

    async def give_up(
        self, work: Work, bulk: bool, sent: datetime, resends: int, reason: str
    ) -> list[str]:
        query = f"""
            UPDATE {self._patches} SET state = 'failed', failure = $5
            WHERE institution = $1 AND state = 'pending' AND bulk = $2 AND sent_at < $3
              AND resends >= $4
            RETURNING aggregate
        """
        return await fetch_column(work.db, query, work.institution, bulk, sent, resends, reason)

    async def take_overdue(self, work: Work, bulk: bool, sent: datetime) -> list[StoredPatch]:
        query = f"""
            UPDATE {self._patches} SET resends = resends + 1, sent_at = now()
            WHERE institution = $1 AND aggregate IN (
                SELECT aggregate FROM {self._patches}
                WHERE institution = $1 AND state = 'pending' AND bulk = $2 AND sent_at < $3
                ORDER BY sent_at LIMIT {PAGE} FOR UPDATE SKIP LOCKED
            )
            RETURNING *
        """
        return await fetch_all(work.db, StoredPatch, query, work.institution, bulk, sent)

    async def mark_pending(self, db: Connection, sent_before: datetime | None) -> None:
        query = f"""
            UPDATE {self._patches}
            SET state = 'pending', sent_at = now(), resends = 0, failure = NULL
            WHERE $1::timestamptz IS NULL OR sent_at < $1
        """
        await db.execute(query, sent_before, timeout=3600)

    async def count(self, db: Connection, state: str | None = None) -> int:
        query = f"SELECT count(*) FROM {self._patches} WHERE $1::text IS NULL OR state = $1"
        return int(await db.fetchval(query, state))

    async def count_pending_at(self, db: Connection, moment: datetime) -> int:
        """Those that were already pending then, and still are."""
        query = f"""
            SELECT count(*) FROM {self._patches}
            WHERE state = 'pending' AND (sent_at <= $1 OR resends > 0)
        """
        return int(await db.fetchval(query, moment))

    async def changed_after(self, db: Connection, moment: datetime) -> list[tuple[UUID, str]]:
        query = f"""
            SELECT institution, aggregate FROM {self._patches} WHERE sent_at > $1 AND resends = 0
        """
        return [(row["institution"], row["aggregate"]) for row in await db.fetch(query, moment)]

    async def backlog(self, work: Work) -> OwnerSync:
        query = f"""
            SELECT count(*) FILTER (WHERE state = 'pending') AS pending,
                   count(*) FILTER (WHERE state = 'pending' AND sent_at < now() - $2::interval)
                       AS overdue,
                   count(*) FILTER (WHERE state = 'failed') AS failed
            FROM {self._patches} WHERE institution = $1 AND state <> 'synced'
        """
        (row,) = await work.db.fetch(query, work.institution, _OVERDUE)
        return OwnerSync(owner=self.owner, **row)

    async def settled_at(self, work: Work) -> int | None:
        """A number that rises with every change, or None while the graph lacks one."""
        query = f"""
            SELECT CASE WHEN bool_and(state = 'synced') IS NOT false
                        THEN coalesce(sum(version), 0)::bigint END
            FROM {self._patches} WHERE institution = $1
        """
        number: int | None = await work.db.fetchval(query, work.institution)
        return number

    async def sizes(self, work: Work) -> tuple[int, int]:
        """The school's nodes and edges."""
        query = f"""
            SELECT coalesce(sum(json_array_length(nodes)), 0),
                   coalesce(sum(json_array_length(edges)), 0)
            FROM {self._patches}, json_to_record(patch::json) AS parts (nodes json, edges json)
            WHERE institution = $1
        """
        ((nodes, edges),) = await work.db.fetch(query, work.institution)
        return nodes, edges

    async def pages(
        self, database: Database, institution: UUID | None = None
    ) -> AsyncIterator[list[StoredPatch]]:
        """Every patch of that institution, or of all."""
        query = f"""
            SELECT * FROM {self._patches} WHERE (institution, aggregate) > ($1, $2)
            AND institution <= $3 ORDER BY institution, aggregate LIMIT {PAGE}
        """
        after = (institution or UUID(int=0), "")
        last = institution or UUID(int=2**128 - 1)
        while True:
            async with database.connection() as db:
                page = await fetch_all(db, StoredPatch, query, *after, last)
            if not page:
                return
            yield page
            after = (page[-1].institution, page[-1].aggregate)


async def backlogs(work: Work) -> list[OwnerSync]:
    return [await table.backlog(work) for table in await sync_tables(work.db)]


async def count_patches(database: Database, state: str | None = None) -> int:
    async with database.connection() as db:
        return sum([await table.count(db, state) for table in await sync_tables(db)])


async def mark_all_pending(database: Database, sent_before: datetime | None = None) -> None:
    async with database.connection() as db:
        for table in await sync_tables(db):
            await table.mark_pending(db, sent_before)


async def all_pages(database: Database) -> AsyncIterator[tuple[str, list[StoredPatch]]]:
    """Every patch of every school, a page at a time, with its owner."""
    async with database.connection() as db:
        tables = await sync_tables(db)
    for table in tables:
        async for page in table.pages(database):
            yield table.owner, page
