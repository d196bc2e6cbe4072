"""Brings a school's graph in line with its concepts, the loaded network and the settings."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from uuid import UUID

from more_itertools import chunked

from journey_contracts.base import PLATFORM, derived_id
from journey_contracts.standard_terms import ConceptRelated
from journey_hetionet_importer.deps import Deps
from journey_hetionet_importer.metapaths.relations import related_event
from journey_hetionet_importer.network.matching import EntityMatch
from journey_hetionet_importer.network.network import Network
from journey_hetionet_importer.network.store import network_id
from journey_hetionet_importer.school_graph import store
from journey_hetionet_importer.school_graph.patches import BLOCK, SchoolSubgraph
from journey_hetionet_importer.settings import HetionetSettings
from journey_runtime import Job, JobRun, Runtime
from journey_runtime.read_models import publish_changed

_WATCH_SECONDS = 5
_SENT_AT_ONCE = 12 * BLOCK
# A longer backlog would only fill graph-writer's memory, and Kafka's disk with what is stale.
_MOST_PENDING = 60
_POLL_SECONDS = 0.1
_CONCEPTS_AT_ONCE = 500


class ImportShare(Job):
    """Imports the school's share of Hetionet."""


async def import_share(job: ImportShare, run: JobRun[Deps]) -> None:
    settings = run.deps.settings
    if (loaded := await run.deps.networks.current(run.runtime)) is None:
        return
    async with run.work() as work:
        number = await store.begin_import(work)
        concepts = await store.wanted_concepts(work)
        sent = await store.sent_digests(work)
    matches = await asyncio.to_thread(loaded.references.match, concepts)
    subgraph = await asyncio.to_thread(SchoolSubgraph, loaded.id, loaded.network, matches, settings)
    digests = await asyncio.to_thread(subgraph.digests)
    changed = [block for block in digests | sent if digests.get(block) != sent.get(block)]
    inputs = inputs_fingerprint(loaded.id, settings)
    try:
        await _publish_matches(run, number, loaded.network, matches, inputs)
        await _send_blocks(run, number, subgraph, changed, digests)
    except store.Overtaken:
        return
    async with run.finish() as work:
        await store.end_import(work, number, inputs, *subgraph.sizes)


async def watch_network(runtime: Runtime[Deps]) -> None:
    """Another network, or other settings, change every school's share."""
    seen = None
    while True:
        async with runtime.work(PLATFORM) as work:
            network = await network_id(work)
        if network and network != seen:
            inputs = inputs_fingerprint(network, runtime.deps.settings)
            for institution in await runtime.active_institutions():
                async with runtime.work(institution) as work:
                    last = await store.last_import(work)
                    if last is None or last.made_from != inputs:
                        await work.queue_unless_waiting(ImportShare())
            seen = network
        await asyncio.sleep(_WATCH_SECONDS)


def inputs_fingerprint(network: UUID, settings: HetionetSettings) -> UUID:
    chosen = [(name, value) for name, value in settings if name.startswith("hetionet_")]
    return derived_id(network, chosen)


async def _publish_matches(
    run: JobRun, number: int, network: Network, matches: Mapping[int, EntityMatch], inputs: UUID
) -> None:
    """Stores which entities each concept is, and tells other services what Hetionet says of it."""
    places: dict[UUID, list[int]] = defaultdict(list)
    for entity, match in sorted(matches.items()):
        places[match.concept].append(entity)
    async with run.work() as work:
        before = await store.entities_by_concept(work)
        last = await store.last_import(work)
    has_same_inputs = last is not None and last.made_from == inputs
    changed = {}
    for concept in {*places, *before}:
        entities = [network.entities.ids[place] for place in places[concept]]
        if entities != before.get(concept) or not has_same_inputs:
            changed[concept] = entities
    for concepts in chunked(changed, _CONCEPTS_AT_ONCE):
        related = [
            await asyncio.to_thread(related_event, network, concept, places[concept])
            for concept in concepts
        ]
        async with run.work() as work:
            await work.lock("concepts")
            await store.require_latest(work, number)
            await store.save_entities(work, {concept: changed[concept] for concept in concepts})
            await publish_changed(work, ConceptRelated, related)


async def _send_blocks(
    run: JobRun,
    number: int,
    subgraph: SchoolSubgraph,
    changed: Sequence[str],
    digests: Mapping[str, int],
) -> None:
    waiting = deque(changed)
    while True:
        patches = []
        size = 0
        while waiting and size < _SENT_AT_ONCE:
            patches.append(patch := subgraph.patch(waiting.popleft()))
            size += 1 + len(patch.nodes) + len(patch.edges)
            await asyncio.sleep(0)
        async with run.work() as work:
            await store.require_latest(work, number, len(waiting))
            await store.save_digests(work, [patch.aggregate for patch in patches], digests)
            for patch in patches:
                work.project(patch, bulk=True)
        if not waiting:
            return
        await _wait_for_graph_writer(run, max(_MOST_PENDING, 2 * len(patches)))


async def _wait_for_graph_writer(run: JobRun, most_pending: int) -> None:
    while True:
        async with run.work() as work:
            if await store.pending_blocks(work) <= most_pending:
                return
        await asyncio.sleep(_POLL_SECONDS)
