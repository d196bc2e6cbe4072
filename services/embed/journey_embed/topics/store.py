from collections.abc import Iterable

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
