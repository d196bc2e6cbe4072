"""Search at school size, on synthetic passages that are loaded straight into embed's tables."""

import statistics
import time
from uuid import uuid4

import asyncpg
import uvloop

from journey_embed.search.fusion import Way
from journey_embed.settings import open_embedder
from journey_runtime.terminal import note
from tests.benchmarks.synthetic_school import PASSAGES, SyntheticSchool
from tests.embed import alone
from tests.harness.installation import own_corner

QUERIES = 60
TARGET_MS = 300


def rows(stores):
    note(f"Search among {PASSAGES:,} passages, p90 in ms")
    with own_corner(stores) as corner:
        timings = uvloop.run(_measure(corner))
    for title, ours, floor in timings:
        figures = f"{ours:.1f}", f"{floor:.1f}", f"{ours / floor:.2f}"
        yield title, *figures, f"under {TARGET_MS} ms", ours < TARGET_MS


async def _measure(corner):
    """The floor is the same route with the ranking by vectors alone."""
    async with alone.started(await alone.migrated(corner), uuid4()) as embed:
        school = SyntheticSchool(embed.institution, embed.runtime.use(open_embedder))
        db = await asyncpg.connect(embed.admin_url)
        try:
            await school.load(db)
        finally:
            await db.close()
        questions, names = school.questions(QUERIES), school.names(QUERIES)
        cases = {
            "Search, a question in all courses, p90 in ms": (questions, None),
            "  a question in one course": (questions, school.courses[:1]),
            "  a concept's name in all courses": (names, None),
        }
        timings = []
        for title, (queries, teaches) in cases.items():
            floor = await _p90(embed, queries, teaches=teaches, by=Way.VECTORS.value)
            timings.append((title, await _p90(embed, queries, teaches=teaches), floor))
        return timings


async def _p90(embed, queries, **options):
    """The first queries warm the caches, and don't count."""
    spent = []
    for query in queries:
        started = time.perf_counter()
        found = await embed.search(query, **options)
        spent.append((time.perf_counter() - started) * 1000)
        assert (len(found["items"]), found["warnings"]) == (10, [])
    return statistics.quantiles(spent[len(spent) // 6 :], n=10)[-1]
