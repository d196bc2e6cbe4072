"""graph-writer from Kafka to its acknowledgement, against the same edges merged directly."""

import asyncio
import json
import random
import time
from dataclasses import replace
from itertools import chain
from uuid import uuid4

from journey_contracts.graph import Edge, PatchesApplied, PatchIssued, Ref
from journey_graph.connection import Neo4jSettings, connect_to_graph
from journey_graph.layout import lay_out
from journey_graph_writer.handlers import on_patches
from journey_graph_writer.service import service
from journey_graph_writer.store import GraphStore
from journey_runtime.kafka.client import Kafka
from journey_runtime.replica import Replica
from journey_runtime.settings import load_settings
from tests.harness.sample_service import serving, settings_for
from tests.harness.topics import stamped

CHUNKS, LINKS, CONCEPTS = 8_000, 4, 2_000
RAW_BATCH = 4_000

_RAW_MERGE = """
    UNWIND $edges AS edge
    MERGE (a:Node {uid: edge[0]})
    MERGE (b:Node {uid: edge[1]})
    MERGE (a)-[link:TEACHES]->(b) SET link = edge[2]
"""


def patches(version):
    chance = random.Random(version)
    for chunk in range(CHUNKS):
        start = Ref("ContentChunk", f"{chunk:036}")
        ends = [Ref("SubConcept", f"{each:036}") for each in chance.sample(range(CONCEPTS), LINKS)]
        proof = {"provider": "builtin", "confidence": chance.random(), "coverage": "definition"}
        edges = [Edge(start=start, type="TEACHES", end=end, properties=proof) for end in ends]
        yield PatchIssued(
            aggregate=f"links/{start.id}", owner="extract", version=version, edges=edges
        )


async def check_and_remove(corner, school):
    async with (
        connect_to_graph(load_settings(Neo4jSettings, corner)) as graph,
        graph.session() as session,
    ):
        count = "MATCH (n:Node)-[e]->() WHERE n.uid STARTS WITH $school RETURN count(e)"
        assert (await (await session.run(count, school=school)).single())[0] == CHUNKS * LINKS
        for label in ("Node", "Aggregate"):
            removal = f"""
                MATCH (n:{label}) WHERE n.uid STARTS WITH $school
                CALL (n) {{ DETACH DELETE n }} IN TRANSACTIONS OF 500 ROWS
            """
            await (await session.run(removal, school=school)).consume()


async def raw_merge(corner, folder):
    school = str(uuid4())
    laid_out = (lay_out(patch, school, "extract")[1] for patch in patches(1))
    edges = [[edge.start, edge.end, edge.properties] for some in laid_out for edge in some]
    async with connect_to_graph(load_settings(Neo4jSettings, corner)) as graph:
        await GraphStore(graph).create_constraints()
        async with graph.session() as session:
            began = time.perf_counter()
            for start in range(0, len(edges), RAW_BATCH):
                await (
                    await session.run(_RAW_MERGE, edges=edges[start : start + RAW_BATCH])
                ).consume()
            seconds = time.perf_counter() - began
    await check_and_remove(corner, school)
    return len(edges) / seconds


async def write(corner, school, version):
    """From the first batch of a backlog until the last patch is acknowledged."""
    began = []

    async def timed(patches: list[PatchIssued], work):
        began.append(time.perf_counter())
        await on_patches(patches, work)

    timed_service = replace(service, consumes=[timed], routes=[])
    settings = timed_service.load_settings(settings_for(corner, "graph_writer"))
    client = Kafka(settings)
    await client.ensure_topics([*PatchIssued.topics(), *PatchesApplied.topics()])
    await client.send([stamped(patch, school) for patch in patches(version)])
    async with client.reader() as reader:
        reader.assign(await client.partitions(PatchesApplied.topics()))
        await reader.seek_to_beginning()
        async with serving(Replica(timed_service, settings)), asyncio.timeout(300):
            applied = 0
            while applied < CHUNKS:
                for record in chain(*(await reader.getmany(timeout_ms=1000)).values()):
                    applied += list(json.loads(record.value)["versions"].values()).count(version)
            seconds = time.perf_counter() - began[0]
    await client.close()
    return CHUNKS * LINKS / seconds


async def writer_new(corner, folder, versions=(1,)):
    school = uuid4()
    rates = [await write(corner, school, version) for version in versions]
    await check_and_remove(corner, str(school))
    return rates[-1]


def writer_replacing(corner, folder):
    return writer_new(corner, folder, versions=(1, 2))
