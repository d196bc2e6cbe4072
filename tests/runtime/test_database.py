import asyncio
from itertools import permutations
from uuid import uuid4

import asyncpg
import pytest

from journey_runtime.failures.retries import is_outage
from journey_runtime.migrator import migrate
from journey_runtime.read_models import BatchArrival, register_batch
from journey_runtime.replica import Replica
from journey_runtime.settings import BadSettings
from tests.harness.sample_service import NOTES, migrated, settings_for

SCHOOL, OTHER = uuid4(), uuid4()


@pytest.fixture
async def runtime(corner, tmp_path):
    sql = f"{NOTES} CREATE VIEW all_notes AS SELECT * FROM notes;"
    async with await migrated(corner, tmp_path, sql=sql) as made:
        await made.open()
        async with made.work(SCHOOL) as work:
            await work.db.execute("INSERT INTO notes (text) VALUES ('ours')")
        yield made


async def test_another_school_sees_and_changes_nothing_even_through_a_view(runtime):
    async with runtime.work(OTHER) as work:
        assert await work.db.fetch("SELECT * FROM notes UNION SELECT * FROM all_notes") == []
        assert await work.db.execute("DELETE FROM notes") == "DELETE 0"
    async with runtime.work(SCHOOL) as work:
        assert await work.db.fetchval("SELECT text FROM all_notes") == "ours"


async def test_a_connection_forgets_its_school_when_the_work_ends(runtime):
    async with runtime.database.connection() as db:
        assert await db.fetch("SELECT * FROM notes") == []


async def test_a_row_cannot_be_written_for_another_school(runtime):
    with pytest.raises(asyncpg.InsufficientPrivilegeError):
        async with runtime.work(OTHER) as work:
            await work.db.execute("INSERT INTO notes VALUES ($1, 'planted')", SCHOOL)


async def test_a_service_cannot_read_another_services_tables(runtime, corner, tmp_path):
    async with await migrated(corner, tmp_path, name="nosy") as nosy:
        await nosy.open()
        for table in ("notes.notes", "notes.graph_sync"):
            with pytest.raises(asyncpg.InsufficientPrivilegeError):
                async with nosy.work(SCHOOL) as work:
                    await work.db.fetch(f"SELECT * FROM {table}")


async def test_a_table_without_an_institution_fails_its_migration(corner, tmp_path, sql):
    with pytest.raises(asyncpg.UndefinedColumnError):
        await migrated(corner, tmp_path, sql="CREATE TABLE forgotten (text text)")
    assert await sql("SELECT tablename FROM pg_tables WHERE schemaname = 'notes'") == []


async def test_rival_migrations_apply_a_new_file_once(runtime, corner, tmp_path):
    (tmp_path / "002_more.sql").write_text("ALTER TABLE notes ADD COLUMN more text")
    async with Replica(runtime.service, runtime.settings) as newer:
        with pytest.raises(BadSettings, match=r"lacks notes/002_more\.sql. Run `journey migrate`"):
            await newer.open()
    roles = [(runtime.service, runtime.settings.postgres_url.get_secret_value())]
    rivals = [migrate(corner["JOURNEY_POSTGRES_ADMIN_URL"], roles) for _ in range(3)]
    assert sorted(await asyncio.gather(*rivals)) == [[], [], ["notes: notes/002_more.sql"]]


@pytest.mark.parametrize("fault", ["wrong password", "superuser"])
async def test_a_wrong_role_stops_the_start_by_name(runtime, corner, fault):
    environment = settings_for(corner, "notes")
    environment["JOURNEY_POSTGRES_URL"] = {
        "wrong password": environment["JOURNEY_POSTGRES_URL"].replace(":sample@", ":guess@"),
        "superuser": corner["JOURNEY_POSTGRES_ADMIN_URL"],
    }[fault]
    async with Replica(runtime.service, runtime.service.load_settings(environment)) as wrong:
        with pytest.raises(BadSettings, match="JOURNEY_NOTES_POSTGRES_URL"):
            await wrong.open()


async def test_a_copy_completes_its_latest_version_once_in_any_order(runtime):
    batches = [(1, 1, 1), (2, 1, 2), (2, 2, 2), (2, 2, 2)]
    async with runtime.work(SCHOOL) as work:
        for order in set(permutations(batches)):
            document = uuid4()
            taken = [(batch, await register_batch(work, document, *batch)) for batch in order]
            taken = [
                (batch[0], arrival) for batch, arrival in taken if arrival is not BatchArrival.STALE
            ]
            assert taken[-2:] == [(2, BatchArrival.PARTIAL), (2, BatchArrival.COMPLETE)]
            assert taken[:-2] in ([], [(1, BatchArrival.COMPLETE)])


async def test_a_connection_that_postgres_has_just_ended_counts_as_an_outage(runtime, corner):
    ender = await asyncpg.connect(corner["JOURNEY_POSTGRES_ADMIN_URL"])
    # How it fails depends on how much of the server's farewell has arrived.
    for turns in range(12):
        db = await runtime.database.dedicated_connection()
        await ender.execute("SELECT pg_terminate_backend($1)", db.get_server_pid())
        for _ in range(turns % 3):
            await asyncio.sleep(0)
        try:
            while True:
                await db.execute("SELECT 1")
        except Exception as error:
            failure = error
        assert is_outage(failure), repr(failure)
    await ender.close()
