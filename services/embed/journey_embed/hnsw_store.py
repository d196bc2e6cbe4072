"""What every query of an HNSW index needs."""

from journey_runtime import Work


def distance(dimensions: int, stored: str, other: str) -> str:
    """The size is written in, because each index is on that very expression."""
    return f"{stored}::vector({dimensions:d}) <=> {other}::vector({dimensions:d})"


async def prepare_scan(work: Work, candidates: int) -> None:
    # Filters apply after the index, so a school among many would find little without scanning on.
    # And only a plan that is made for these very courses can leave out the filter on them.
    await work.db.execute(
        """
        SELECT set_config('hnsw.iterative_scan', 'relaxed_order', true),
               set_config('hnsw.ef_search', $1, true),
               set_config('plan_cache_mode', 'force_custom_plan', true)
        """,
        str(candidates),
    )
