from collections.abc import Iterable

from journey_embed.deps import Deps
from journey_embed.passages.store import UNEMBEDDED
from journey_embed.search.hybrid import StoredPassage
from journey_embed.search.store import Courses
from journey_embed.words import words_of
from journey_runtime import Work
from journey_runtime.postgres import fetch_all


async def passages_with(
    work: Work, names: Iterable[str], courses: Courses, most: int
) -> list[StoredPassage]:
    """By stems, so "organ" also finds "organization". The caller checks the words themselves."""
    query = """
        SELECT *, id AS chunk FROM passages
        WHERE id = ANY(ARRAY(SELECT passages_with_phrase($1, $2, $3)))
    """
    phrases = [" ".join(words_of(name)) for name in names]
    return await fetch_all(work.db, StoredPassage, query, phrases, courses, most)


async def is_embedding(work: Work[Deps], courses: Courses) -> bool:
    """Only a document with a job, waiting or failed, lacks vectors. So no other is looked at."""
    query = f"""
        SELECT EXISTS (
            SELECT FROM passages WHERE document = ANY(ARRAY(
                SELECT (payload->'document'->>'id')::uuid FROM jobs
                WHERE institution = $3 AND payload ? 'document'))
            AND ($1::uuid[] IS NULL OR course = ANY($1)) AND {UNEMBEDDED})
    """
    model = work.deps.embedder.model
    return bool(await work.db.fetchval(query, courses, model, work.institution))
