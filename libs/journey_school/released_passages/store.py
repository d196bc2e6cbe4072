from collections.abc import Sequence
from uuid import UUID

from journey_contracts.released_passages import PassagesReleased, ReleasedPassage
from journey_runtime import Work
from journey_runtime.postgres import fetch_all, fetch_column

_COLUMNS = ", ".join(ReleasedPassage.model_fields)


async def save_batch(work: Work, event: PassagesReleased) -> None:
    """Older versions go with the first batch, so that nothing is shown once it is taken back."""
    query = "DELETE FROM released_passages WHERE document = $1 AND version < $2"
    await work.db.execute(query, event.document, event.version)
    query = f"""
        INSERT INTO released_passages (course, version, {_COLUMNS})
        SELECT $1, $2, {_COLUMNS} FROM jsonb_populate_recordset(NULL::released_passages, $3)
    """
    await work.db.execute(query, event.course, event.version, event.passages)


async def passages_of(
    work: Work, courses: Sequence[UUID], chunks: Sequence[UUID]
) -> list[ReleasedPassage]:
    query = """
        SELECT * FROM released_passages WHERE course = ANY($1) AND chunk = ANY($2)
        ORDER BY array_position($2, chunk)
    """
    return await fetch_all(work.db, ReleasedPassage, query, courses, chunks)


async def quotes_in(work: Work, courses: Sequence[UUID], quotes: Sequence[str]) -> set[str]:
    query = """
        SELECT quote FROM unnest($2::text[]) AS quote WHERE EXISTS (
            SELECT FROM released_passages WHERE course = ANY($1) AND strpos(text, quote) > 0)
    """
    return set(await fetch_column(work.db, query, courses, quotes))
