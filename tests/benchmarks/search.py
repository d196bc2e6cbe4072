"""Search at school size, on synthetic passages that are loaded straight into embed's tables."""

import statistics
import time
from uuid import uuid4

import asyncpg
import pytest
import uvloop

from journey_embed.search import store
from journey_embed.topics import judging
from journey_runtime.terminal import note
from tests.benchmarks.synthetic_school import PASSAGES, SyntheticSchool
from tests.embed import alone
from tests.harness.installation import own_corner

WARMING, QUERIES, COMPARED = 15, 100, 40
TARGET_MS, LEAST_RECALL = 50, 0.95


def rows(stores):
    for title, (p95, recall) in measured_among(stores, PASSAGES).items():
        yield f"{title}: p95 in ms", f"{p95:.0f}", "", "", "under 50", p95 < TARGET_MS
        yield "  recall@10", f"{recall:.3f}", "", "", "0.95", recall >= LEAST_RECALL


def measured_among(stores, passages):
    """Each case's p95 and recall."""
    note(f"Search among {passages:,} passages")
    with own_corner(stores) as corner:
        return uvloop.run(_load_and_measure(corner, passages))


async def _load_and_measure(corner, passages):
    async with alone.started(await alone.migrated(corner), uuid4()) as embed:
        other, embedder = embed.another_school(), embed.runtime.deps.embedder
        large = SyntheticSchool(embed.institution, embedder, passages)
        small = SyntheticSchool(other.institution, embedder, passages // 99)
        db = await asyncpg.connect(embed.admin_url)
        try:
            await large.load(db, small)
        finally:
            await db.close()
        return await measured(embed, large, other, small)


async def measured(embed, large, other, small):
    count = WARMING + QUERIES
    cases = {
        "A question, in all courses": (embed, large.questions(count), None),
        "A question, in one course": (embed, large.questions(count), large.courses[:1]),
        "A concept's name, in all courses": (embed, large.names(count), None),
        "A question, in a school with 1% of the vectors": (other, small.questions(count), None),
    }
    return {title: await _measure(*case) for title, case in cases.items()}


async def _measure(embed, queries, teaches):
    embedder = embed.runtime.deps.embedder
    vectors = {query: await embedder.embed_query(query) for query in queries}

    async def embedded_before(query):
        return vectors[query]

    async def unlike_all(ctx, text):
        # The model's time is left out here too, and the verdict takes its longest way.
        return [0]

    async def search(query):
        began, reply = time.perf_counter(), await embed.search(query, teaches=teaches)
        assert (len(reply["items"]), reply["warnings"]) == (10, [])
        return 1000 * (time.perf_counter() - began), {each["chunk"] for each in reply["items"]}

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(embedder, "embed_query", embedded_before)
        patch.setattr(judging, "_vector", unlike_all)
        times, hits = zip(*[await search(query) for query in queries], strict=True)
        patch.setattr(store, "SCORED", 10**8)
        patch.setattr(store, "MOST_COMPARED", 10**8)
        exact = [(await search(query))[1] for query in queries[:COMPARED]]
    recall = statistics.mean(len(it & ours) / 10 for it, ours in zip(exact, hits, strict=False))
    return statistics.quantiles(times[WARMING:], n=20)[-1], recall
