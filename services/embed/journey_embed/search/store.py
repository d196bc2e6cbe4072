"""The three rankings. Each keeps to the given courses, where None means all."""

import math
from collections.abc import Sequence, Set
from typing import Any, NamedTuple
from uuid import UUID

from pgvector import Vector

from journey_embed import hnsw_store
from journey_embed.concepts.phrases import longest, phrases_of
from journey_embed.deps import Deps
from journey_embed.passages.store import UNEMBEDDED
from journey_embed.search.fusion import DEPTH, Ranking
from journey_embed.words import words_of
from journey_runtime import Work
from journey_runtime.postgres import fetch_column, fetch_mapping

Courses = Sequence[UUID] | None

# A passage is found through its best window, and its other windows take up places too.
_WINDOWS = 2 * DEPTH
# About how many passages are scored by their words, however many have one of them.
SCORED = 900
# Up to this many passages, comparing with each is quicker than sifting them out of the index.
MOST_COMPARED = 6000
# The size for which those were chosen.
_MEASURED_AMONG = 65_000
# For a query that is nothing but a name, its links count as much as the other rankings together.
_WEIGHT_OF_A_NAME = 2
_DISTANCE = "embedding <=> (SELECT $1::text::vector)"


class _CorpusSize(NamedTuple):
    wanted: int
    """The passages of the courses."""
    indexed: float
    """Those of all schools."""

    @property
    def is_small(self) -> bool:
        """The fewer of the index's passages are wanted, the more of it has to be sifted."""
        return self.wanted <= MOST_COMPARED * math.sqrt(max(1, self.indexed / _MEASURED_AMONG))

    def effort(self, usual: int) -> int:
        """More passages need more candidates for a like recall. pgvector takes at most 1,000."""
        return round(usual * min(max(1, self.wanted / _MEASURED_AMONG) ** 0.25, 5))


async def _corpus_size(work: Work, courses: Courses) -> _CorpusSize:
    marks = [f"@{key}" for key in ([work.institution] if courses is None else courses)]
    query = """
        SELECT coalesce(sum(passages), 0),
               (SELECT reltuples FROM pg_class WHERE oid = 'passages'::regclass)
        FROM stem_counts WHERE stem = ANY($1)
    """
    return _CorpusSize(*(await work.db.fetch(query, marks))[0])


async def by_text(work: Work, query: str, courses: Courses) -> Ranking:
    statement = "SELECT passage, score FROM best_by_words($1, $2, $3, $4)"
    words = " ".join(words_of(query))
    scored = (await _corpus_size(work, courses)).effort(SCORED)
    return Ranking(await fetch_mapping(work.db, statement, words, courses, DEPTH, scored))


def _passages_of(windows: str) -> str:
    return f"""
        WITH near AS MATERIALIZED ({windows})
        SELECT id AS passage, 1 - min(distance) AS score FROM near JOIN passages USING (input_hash)
        WHERE $3::uuid[] IS NULL OR course = ANY($3)
        GROUP BY id ORDER BY score DESC, id LIMIT {DEPTH}
    """


def nearest_query(dimensions: int) -> str:
    distance = hnsw_store.distance(
        dimensions, "embedding", f"(SELECT $1::text::vector({dimensions:d}))"
    )
    return _passages_of(f"""
        SELECT input_hash, {distance} AS distance FROM vectors
        WHERE dimensions = {dimensions:d} AND model = $2 AND (
            $3::uuid[] IS NULL
            OR input_hash IN (SELECT input_hash FROM passages WHERE course = ANY($3)))
        ORDER BY distance LIMIT {_WINDOWS}
    """)


# The school is named, so that the planner can see how few of the rows are its own.
_EXACT_SCAN = _passages_of(f"""
    SELECT input_hash, min({_DISTANCE}) AS distance FROM vectors
    WHERE institution = $4 AND model = $2 AND (
        $3::uuid[] IS NULL
        OR input_hash = ANY(ARRAY(SELECT input_hash FROM passages WHERE course = ANY($3))))
    GROUP BY input_hash ORDER BY distance LIMIT {_WINDOWS}
""")


async def by_vectors(work: Work[Deps], query: list[float], courses: Courses) -> Ranking:
    embedder = work.deps.embedder
    corpus = await _corpus_size(work, courses)
    await hnsw_store.prepare_scan(work, corpus.effort(_WINDOWS))
    arguments = Vector(query).to_text(), embedder.model, courses
    if corpus.is_small:
        return Ranking(await fetch_mapping(work.db, _EXACT_SCAN, *arguments, work.institution))
    return Ranking(await fetch_mapping(work.db, nearest_query(embedder.dimensions), *arguments))


async def without_vectors(work: Work[Deps], passages: Set[UUID]) -> set[UUID]:
    """Those that are still waiting for this model's."""
    query = f"SELECT id FROM passages WHERE id = ANY($1) AND {UNEMBEDDED}"
    model = work.deps.embedder.model
    return set(await fetch_column(work.db, query, list(passages), model))


async def by_vectors_among(
    work: Work[Deps], query: list[float], passages: Sequence[UUID]
) -> Ranking:
    statement = f"""
        SELECT id AS passage, 1 - min({_DISTANCE}) AS score
        FROM passages JOIN vectors USING (input_hash) WHERE id = ANY($3) AND model = $2 GROUP BY id
    """
    model = work.deps.embedder.model
    scores = await fetch_mapping(work.db, statement, Vector(query).to_text(), model, passages)
    return Ranking(scores, blind_to=set(passages) - scores.keys())


# Each link to a concept that has the name, or that was merged with one that has.
_LINKS_OF_NAME = """
    FROM concept_names AS name
    JOIN concepts AS named ON named.id = name.concept
    CROSS JOIN LATERAL (
        SELECT named.counts_as AS id UNION SELECT id FROM concepts WHERE counts_as = named.counts_as
    ) AS same
    JOIN links ON links.concept = same.id
"""
# As a value and not a join, so that it is asked only until enough have been found.
_IS_IN_COURSES = """
    (SELECT $2::uuid[] IS NULL OR course = ANY($2) FROM passages WHERE passages.id = chunk)
"""


async def by_concepts(work: Work, query: str, courses: Courses) -> Ranking:
    phrases = phrases_of(query)
    statement = f"""
        SELECT key FROM unnest($1::text[]) AS asked (key)
        WHERE (SELECT true {_LINKS_OF_NAME} WHERE name.key = asked.key AND {_IS_IN_COURSES} LIMIT 1)
    """
    taught = await work.db.fetch(statement, [phrase.key for phrase in phrases], courses)
    named = longest(phrases, {row["key"] for row in taught})
    if not named:
        return Ranking({}, weight=0)
    statement = f"""
        SELECT chunk AS passage, score FROM (
            SELECT chunk, sum(share * strength ORDER BY key) AS score
            FROM (
                -- The least sure verified link is stronger than the surest unverified one.
                SELECT name.key, chunk, max(confidence + 2 * verified::integer) AS strength
                {_LINKS_OF_NAME} WHERE name.key = ANY($1) GROUP BY name.key, chunk
            ) AS teaching
            JOIN unnest($1::text[], $3::double precision[]) AS asked (key, share) USING (key)
            GROUP BY chunk ORDER BY score DESC, chunk OFFSET 0
        ) AS strongest_first
        WHERE {_IS_IN_COURSES} ORDER BY score DESC, chunk LIMIT {DEPTH}
    """
    shares = [phrase.share for phrase in named]
    keys = [phrase.key for phrase in named]
    scores = await fetch_mapping(work.db, statement, keys, courses, shares)
    # Links know nothing of the rest of a query, so their say falls quickly as that grows.
    return Ranking(scores, weight=_WEIGHT_OF_A_NAME * max(shares) ** 2)


async def passages_by_id(work: Work, passages: list[UUID]) -> dict[UUID, dict[str, Any]]:
    query = "SELECT *, id AS chunk FROM passages WHERE id = ANY($1)"
    return {row["id"]: dict(row) for row in await work.db.fetch(query, passages)}
