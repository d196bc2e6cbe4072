"""A small service in this process, for trying the runtime on its own."""

import asyncio
import contextlib
from urllib.parse import urlsplit

from journey_contracts.base import Event
from journey_runtime import Service
from journey_runtime.migrator import migrate
from journey_runtime.replica import Replica
from journey_runtime.server.serving import serve
from journey_stack import ports
from tests.harness.waiting import eventually

NOTES = """
CREATE TABLE notes (institution uuid NOT NULL DEFAULT current_institution(), text text NOT NULL);
"""


class NoteTaken(Event):
    event_type = "test.note.taken.v1"
    text: str

    @property
    def key(self):
        return self.text


class NoteFiled(NoteTaken):
    event_type = "test.note.filed.v1"


def settings_for(corner, name):
    admin = urlsplit(corner["JOURNEY_POSTGRES_ADMIN_URL"])
    sign_in = f"{admin.path[1:]}_{name}:sample@{admin.netloc.rpartition('@')[2]}"
    return corner | {
        "JOURNEY_POSTGRES_URL": admin._replace(netloc=sign_in).geturl(),
        "JOURNEY_LISTEN": f"127.0.0.1:{ports.pick(avoid=set())}",
    }


async def migrated(corner, folder, name="notes", sql=NOTES, **wiring):
    (folder / "001_notes.sql").write_text(sql)
    service = Service(name, migrations=folder, **wiring)
    environment = settings_for(corner, name)
    roles = [(service, environment["JOURNEY_POSTGRES_URL"])]
    await migrate(corner["JOURNEY_POSTGRES_ADMIN_URL"], roles)
    return Replica(service, service.load_settings(environment))


@contextlib.asynccontextmanager
async def serving(runtime):
    task = asyncio.create_task(serve(runtime))
    try:
        await eventually(lambda: task.done() or (runtime.opened and not runtime.starting))
        assert not task.done(), task.exception()
        yield runtime
    finally:
        task.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await task
