"""embed alone in this process, on its real tables and with its own role, but without Kafka."""

import asyncio
import json
from contextlib import asynccontextmanager
from uuid import uuid4

import httpx2

from journey_contracts.base import derived_id
from journey_contracts.documents import Chunk, DocumentChunked
from journey_contracts.institutions import BudgetChanged
from journey_embed.service import service
from journey_runtime.auth.tokens import Caller
from journey_runtime.jobs.worker import Worker
from journey_runtime.migrator import migrate
from journey_runtime.replica import Replica
from journey_runtime.server.application import build_application
from tests.harness.installation import query
from tests.harness.sample_service import settings_for
from tests.harness.waiting import eventually

_SUBSCRIPTIONS = {taken.event: taken for taken in service.subscriptions}


async def migrated(corner):
    """The service's settings. It calls no other service here."""
    settings = settings_for(corner, "embed")
    roles = [(service, settings["JOURNEY_POSTGRES_URL"])]
    await migrate(corner["JOURNEY_POSTGRES_ADMIN_URL"], roles)
    urls = json.dumps({"accounts": "http://accounts.invalid"})
    return settings | {"JOURNEY_SERVICE_URLS": urls, "JOURNEY_SECRET": "unused" * 8}


async def _claims_as_they_are(token):
    return Caller.model_validate_json(token)


@asynccontextmanager
async def started(settings, institution):
    async with Replica(service, service.load_settings(settings)) as runtime:
        await runtime.open()
        for task in service.tasks:
            await task(runtime)
        application = build_application(runtime)
        runtime.tokens.caller = _claims_as_they_are
        transport = httpx2.ASGITransport(application)
        async with httpx2.AsyncClient(transport=transport, base_url="http://embed") as http:
            yield Embed(runtime, http, settings["JOURNEY_POSTGRES_ADMIN_URL"], institution)


class Embed:
    """As one school sees it. Jobs run only in `work_off`."""

    def __init__(self, runtime, http, admin_url, institution):
        self.runtime, self.http, self.admin_url = runtime, http, admin_url
        self.institution = institution
        self.course = derived_id(institution, "course")

    def another_school(self):
        return Embed(self.runtime, self.http, self.admin_url, uuid4())

    async def call(self, method, path, claims, status, **options):
        token = Caller(institution=self.institution, **claims).model_dump_json()
        headers = {"Authorization": f"Bearer {token}"}
        reply = await self.http.request(method, path, headers=headers, **options)
        assert reply.status_code == status, reply.text
        return reply.json()

    async def ask(self, path, status=200, sender="extract", **body):
        claims = {"sub": f"service:{sender}", "role": "service"}
        return await self.call("POST", f"/internal/{path}", claims, status, json=body)

    async def search(self, q, status=200, teaches=None, **more):
        """As an admin, or as one who teaches the given courses."""
        role = "admin" if teaches is None else "faculty"
        claims = {"sub": "sample", "role": role, "courses": teaches or ()}
        return await self.call("GET", "/v1/search", claims, status, params={"q": q, **more})

    async def take(self, *events):
        async with self.runtime.work(self.institution) as work:
            for event in events:
                subscription = _SUBSCRIPTIONS[type(event)]
                await subscription.handler([event] if subscription.takes_list else event, work)

    async def add(self, *texts, title="Sample", version=1, course=None, **place):
        """A document, known by its title, with a chunk for each text. Gives the chunks' ids."""
        document = derived_id(self.institution, title)
        chunks = [
            Chunk(id=derived_id(document, text), position=position, text=text, tokens=1, **place)
            for position, text in enumerate(texts)
        ]
        whole = {"kind": "lecture", "batch": 1, "batches": 1, "course": course or self.course}
        await self.take(
            DocumentChunked(document=document, version=version, title=title, chunks=chunks, **whole)
        )
        return [chunk.id for chunk in chunks]

    async def work_off(self):
        await self.take(BudgetChanged(institution=self.institution, version=1))

        async def idle():
            # Nothing here listens for Postgres's word of a new job.
            self.runtime.jobs_waiting.set()
            async with self.runtime.database.connection() as db:
                return not await db.fetchval("SELECT count(*) FROM jobs WHERE failure IS NULL")

        worker = asyncio.create_task(Worker(self.runtime, service.jobs).run())
        try:
            await eventually(idle)
        finally:
            worker.cancel()
            await asyncio.wait([worker])

    async def column(self, name, table, condition="true"):
        """Of this school's rows."""
        statement = f"SELECT {name} FROM embed.{table} WHERE institution::text = $1 AND {condition}"
        rows = await query(self.admin_url, statement, str(self.institution))
        return [row[name] for row in rows]

    async def paid_tokens(self):
        costs = await self.column("data", "outbox", "type = 'journey.cost.incurred.v1'")
        return sum(json.loads(cost)["input_tokens"] for cost in costs)
