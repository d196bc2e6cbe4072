"""Brings a school's graph in line with its concepts, the loaded network and the settings."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from datetime import timedelta
from uuid import UUID

from journey_contracts.base import PLATFORM, derived_id
from journey_contracts.standard_terms import ConceptGrounded, ConceptRelated, GroundingStatus
from journey_hetionet_importer.importing.share import BLOCK, Share
from journey_hetionet_importer.network.matching import Claim, GroundedConcept
from journey_hetionet_importer.network.network import Network
from journey_hetionet_importer.relations import relations_of
from journey_hetionet_importer.settings import HetionetSettings
from journey_runtime import Job, JobRun, Runtime, Work
from journey_runtime.postgres import fetch_all
from journey_runtime.read_models import publish_changed

_GATHERING = timedelta(seconds=1)
_WATCH_SECONDS = 5
_SENT_AT_ONCE = 12 * BLOCK
# A longer backlog would only fill graph-writer's memory, and Kafka's disk with what is stale.
_MOST_PENDING, _POLL_SECONDS = 60, 0.1
_CONCEPTS_AT_ONCE = 500


class ImportShare(Job):
    pass


class _Overtaken(Exception):
    """A later run has begun, and it sends what this one has not."""


async def on_concepts_grounded(groundings: list[ConceptGrounded], work: Work) -> None:
    await work.lock("concepts")
    await work.db.executemany(
        """
        INSERT INTO concepts AS kept (id, version, name, type, term, codes, by_name, wanted)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
        ON CONFLICT (institution, id) DO UPDATE
        SET version = $2, name = $3, type = $4, term = $5, codes = $6, by_name = $7, wanted = $8
        WHERE kept.version < $2
        """,
        [
            (
                *(each.concept, each.version, each.name, each.type),
                *((each.term.id, each.term.codes) if each.term else (None, [])),
                *(each.status is not GroundingStatus.AMBIGUOUS, each.wanted),
            )
            for each in groundings
        ],
    )
    await work.queue_unless_waiting(ImportShare(), delay=_GATHERING)


async def import_share(job: ImportShare, run: JobRun) -> None:
    settings = run.deps.settings
    if (loaded := await run.deps.memory.current(run.runtime)) is None:
        return
    async with run.work() as work:
        number = await work.db.fetchval(
            """
            INSERT INTO imports DEFAULT VALUES
            ON CONFLICT (institution) DO UPDATE SET run = imports.run + 1 RETURNING run
            """
        )
        concepts = await fetch_all(work.db, GroundedConcept, "SELECT * FROM concepts WHERE wanted")
        sent = {row["aggregate"]: row["digest"] for row in await work.db.fetch("TABLE blocks")}
    claims = await asyncio.to_thread(loaded.references.claims, concepts)
    share = await asyncio.to_thread(Share, loaded.id, loaded.network, claims, settings)
    digests = await asyncio.to_thread(share.digests)
    changed = [each for each in digests | sent if digests.get(each) != sent.get(each)]
    mark = mark_of(loaded.id, settings)
    try:
        await _note_matches(run, number, loaded.network, claims, mark)
        await _send(run, number, share, changed, digests)
    except _Overtaken:
        return
    async with run.finish() as work:
        query = "UPDATE imports SET made_from = $2, entities = $3, edges = $4 WHERE run = $1"
        await work.db.execute(query, number, mark, *share.sizes)


async def watch_network(runtime: Runtime) -> None:
    """Another network, or other settings, change every school's share."""
    seen = None
    while True:
        async with runtime.work(PLATFORM) as work:
            network = await work.db.fetchval("SELECT id FROM network")
        if network not in (None, seen):
            await want_all_imports(runtime, network)
            seen = network
        await asyncio.sleep(_WATCH_SECONDS)


async def want_all_imports(runtime: Runtime, network: UUID) -> None:
    mark = mark_of(network, runtime.deps.settings)
    for institution in await runtime.active_institutions():
        async with runtime.work(institution) as work:
            if await work.db.fetchval("SELECT made_from FROM imports") != mark:
                await work.queue_unless_waiting(ImportShare())


def mark_of(network: UUID, settings: HetionetSettings) -> UUID:
    return derived_id(network, [pair for pair in settings if pair[0].startswith("hetionet_")])


async def _hold(work: Work, number: int, unsent: int | None = None) -> None:
    """Until this work commits, no later run begins."""
    query = "UPDATE imports SET unsent = coalesce($2, unsent) WHERE run = $1 RETURNING true"
    if not await work.db.fetchval(query, number, unsent):
        raise _Overtaken


async def _note_matches(
    run: JobRun, number: int, network: Network, claims: Mapping[int, Claim], mark: UUID
) -> None:
    places: dict[UUID, list[int]] = defaultdict(list)
    for entity, claim in sorted(claims.items()):
        places[claim.concept].append(entity)
    async with run.work() as work:
        rows = await work.db.fetch("SELECT id, entities FROM concepts WHERE entities <> '{}'")
        is_same_network = await work.db.fetchval("SELECT made_from FROM imports") == mark
    before = {row["id"]: row["entities"] for row in rows}
    now = {it: [network.entities.ids[at] for at in places[it]] for it in {*places, *before}}
    news = [it for it in now if now[it] != before.get(it) or not is_same_network]
    for start in range(0, len(news), _CONCEPTS_AT_ONCE):
        some = news[start : start + _CONCEPTS_AT_ONCE]
        related = [
            ConceptRelated(concept=it, version=1, relations=relations_of(network, places[it]))
            for it in some
        ]
        async with run.work() as work:
            await work.lock("concepts")
            await _hold(work, number)
            query = "UPDATE concepts SET entities = $2 WHERE id = $1"
            await work.db.executemany(query, [(it, now[it]) for it in some])
            await publish_changed(work, ConceptRelated, related)


async def _send(
    run: JobRun, number: int, share: Share, changed: Sequence[str], digests: Mapping[str, int]
) -> None:
    waiting = deque(changed)
    while True:
        patches, size = [], 0
        while waiting and size < _SENT_AT_ONCE:
            patches.append(patch := share.patch(waiting.popleft()))
            size += 1 + len(patch.nodes) + len(patch.edges)
            await asyncio.sleep(0)
        names = [patch.aggregate for patch in patches]
        async with run.work() as work:
            await _hold(work, number, len(waiting))
            await work.db.execute("DELETE FROM blocks WHERE aggregate = ANY($1)", names)
            await work.db.executemany(
                "INSERT INTO blocks (aggregate, digest) VALUES ($1, $2)",
                [(name, digests[name]) for name in names if name in digests],
            )
            for patch in patches:
                work.project(patch, bulk=True)
        if not waiting:
            return
        await _await_room(run, max(_MOST_PENDING, 2 * len(patches)))


async def _await_room(run: JobRun, most: int) -> None:
    while True:
        async with run.work() as work:
            if await pending_blocks(work) <= most:
                return
        await asyncio.sleep(_POLL_SECONDS)


async def pending_blocks(work: Work) -> int:
    query = "SELECT count(*) FROM graph_sync WHERE state = 'pending' AND institution = $1"
    return int(await work.db.fetchval(query, work.institution))
