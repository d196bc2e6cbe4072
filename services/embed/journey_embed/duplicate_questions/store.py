from collections.abc import Mapping, Sequence
from typing import NamedTuple
from uuid import UUID

from journey_contracts.calls.embed import MOST_TEXTS, Repeat
from journey_embed.deps import Deps
from journey_runtime import Work
from journey_runtime.postgres import fetch_mapping

_MOST_REPEATS = 3


class EmbeddedQuestion(NamedTuple):
    """Its fields are $1 to $6 of the queries here."""

    id: UUID
    course: UUID
    text: str
    key: str
    model: str
    vector: str


async def update_index(work: Work, removed: Sequence[UUID], added: list[EmbeddedQuestion]) -> None:
    await work.db.execute("DELETE FROM questions WHERE id = ANY($1)", removed)
    await work.db.executemany(
        """
        INSERT INTO questions AS stored (id, course, text, key, model, embedding)
        VALUES ($1, $2, $3, $4, $5, $6::text::vector)
        ON CONFLICT (institution, id) DO UPDATE
        SET arrival = excluded.arrival, text = $3, key = $4, model = $5,
            embedding = excluded.embedding
        WHERE stored.text <> $3
        """,
        added,
    )


async def repeats_of(work: Work[Deps], question: EmbeddedQuestion) -> list[Repeat]:
    """Left and right embed alike, so two questions with different keys are never the same."""
    rows = await work.db.fetch(
        f"""
        WITH earlier AS MATERIALIZED (
            SELECT id, key, 1 - (embedding <=> (SELECT $6::text::vector)) AS cosine FROM questions
            WHERE course = $2 AND model = $5 AND id <> $1 AND arrival < coalesce(
                (SELECT arrival FROM questions WHERE id = $1 AND text = $3), {2**63 - 1})
        )
        SELECT id, cosine, key = $4 AND cosine >= $8 AS is_same FROM earlier WHERE cosine >= $7
        ORDER BY is_same DESC, cosine DESC LIMIT {_MOST_REPEATS}
        """,
        *question,
        work.deps.settings.similar_question_cosine,
        work.deps.settings.same_question_cosine,
    )
    return [
        Repeat(item=str(item), similarity=round(cosine, 2), is_same=is_same)
        for item, cosine, is_same in rows
    ]


async def outdated_texts(work: Work[Deps], course: UUID) -> dict[UUID, str]:
    query = f"SELECT id, text FROM questions WHERE course = $1 AND model <> $2 LIMIT {MOST_TEXTS}"
    return await fetch_mapping(work.db, query, course, work.deps.embedder.model)


async def replace_vectors(
    work: Work[Deps], texts: Mapping[UUID, str], vectors: Mapping[str, str]
) -> None:
    model = work.deps.embedder.model
    query = """
        UPDATE questions SET model = $3, embedding = $4::text::vector WHERE id = $1 AND text = $2
    """
    rows = [(key, text, model, vectors[text]) for key, text in sorted(texts.items())]
    await work.db.executemany(query, rows)
