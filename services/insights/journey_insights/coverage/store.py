"""What each scan leaves for coverage: a snapshot of each heatmap, and concepts' betweenness."""

from collections.abc import Mapping
from datetime import date
from uuid import UUID

from journey_insights.coverage.tally import CoverageCount
from journey_runtime import Work
from journey_runtime.postgres import fetch_mapping


def cell_key(system: str | None, discipline: str | None) -> str:
    """The total is under the empty key."""
    return f"{system}/{discipline}" if system else ""


async def last_snapshot(work: Work, scope: UUID) -> dict[str, CoverageCount]:
    query = "SELECT cells FROM snapshots WHERE scope = $1 ORDER BY day DESC LIMIT 1"
    cells = await work.db.fetchval(query, scope) or {}
    return {key: CoverageCount(*numbers) for key, numbers in cells.items()}


async def save_snapshot(
    work: Work, scope: UUID, day: date, school_year: str | None, cells: dict[str, list[int]]
) -> None:
    query = """
        INSERT INTO snapshots (scope, day, school_year, cells) VALUES ($1, $2, $3, $4)
        ON CONFLICT (institution, scope, day) DO UPDATE SET school_year = $3, cells = $4
    """
    await work.db.execute(query, scope, day, school_year, cells)


async def trend(
    work: Work, scope: UUID, school_year: str | None, cell: str
) -> dict[date, CoverageCount]:
    query = """
        SELECT day, cells->$3::text FROM snapshots
        WHERE scope = $1 AND school_year IS NOT DISTINCT FROM $2 ORDER BY day
    """
    rows = await work.db.fetch(query, scope, school_year, cell)
    return {day: CoverageCount(*numbers or ()) for day, numbers in rows}


async def save_betweenness(work: Work, scores: Mapping[str, float]) -> None:
    await work.db.execute("DELETE FROM bridges")
    query = """
        INSERT INTO bridges (concept, betweenness) SELECT * FROM unnest($1::uuid[], $2::float8[])
    """
    await work.db.execute(query, list(scores), list(scores.values()))


async def betweenness_of(work: Work, concepts: list[str]) -> dict[str, float] | None:
    """None until the first scan."""
    if not await work.db.fetchval("SELECT true FROM scans WHERE finished_at IS NOT NULL LIMIT 1"):
        return None
    query = "SELECT concept::text, betweenness FROM bridges WHERE concept = ANY($1)"
    return await fetch_mapping(work.db, query, concepts)
