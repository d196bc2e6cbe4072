"""Which questions of a course repeat an earlier one."""

from collections.abc import Mapping, Sequence
from uuid import UUID

import numpy
from pgvector import Vector

from journey_contracts.calls.embed import (
    FIND_DUPLICATES,
    MOST_TEXTS,
    DuplicatesRequest,
    IndexedQuestion,
    Repeat,
)
from journey_embed.texts import vectors_of
from journey_runtime import Work
from journey_runtime.http import Context, RequestContext, Routes
from journey_terminology.names import fold

routes = Routes("similarity")

_MOST_REPEATS = 3
_KEEP = """
    INSERT INTO questions AS kept (id, course, text, key, model, embedding)
    VALUES ($1, $2, $3, $4, $5, $6::text::vector)
    ON CONFLICT (institution, id) DO UPDATE
    SET arrival = excluded.arrival, text = $3, key = $4, model = $5, embedding = excluded.embedding
    WHERE kept.text <> $3
"""
_EARLIER = f"""
    WITH earlier AS MATERIALIZED (
        SELECT id, key, 1 - (embedding <=> (SELECT $5::text::vector)) AS cosine FROM questions
        WHERE course = $2 AND model = $4 AND id <> $1 AND arrival < coalesce(
            (SELECT arrival FROM questions WHERE id = $1 AND text = $3), {2**63 - 1})
    )
    SELECT id, cosine, key = $6 AND cosine >= $8 AS is_same FROM earlier WHERE cosine >= $7
    ORDER BY is_same DESC, cosine DESC LIMIT {_MOST_REPEATS}
"""


@routes.serve(FIND_DUPLICATES)
async def find_repeats(asked: DuplicatesRequest, ctx: Context) -> dict[UUID, list[Repeat]]:
    model = ctx.deps.embedder.model
    await _embed_again(ctx, asked.course, model)
    vectors = await _as_text(ctx, [_text(each) for each in asked.questions])
    async with ctx.work() as work:
        # Of two drafts at once, the second sees the first.
        await work.lock(f"questions/{asked.course}")
        await work.db.execute("DELETE FROM questions WHERE id = ANY($1)", asked.forget)
        for each in asked.questions if asked.keep else ():
            text = _text(each)
            await work.db.execute(
                _KEEP, each.id, asked.course, text, fold(each.key), model, vectors[text]
            )
    async with ctx.work() as work:
        return {
            each.id: await _repeats(work, asked.course, each, vectors) for each in asked.questions
        }


def _text(question: IndexedQuestion) -> str:
    return f"{question.stem}\n{question.key}"


async def _as_text(ctx: RequestContext, texts: Sequence[str]) -> dict[str, str]:
    vectors = await vectors_of(ctx, texts)
    return {text: Vector(numpy.frombuffer(it, "<f4")).to_text() for text, it in vectors.items()}


async def _repeats(
    work: Work, course: UUID, question: IndexedQuestion, vectors: Mapping[str, str]
) -> list[Repeat]:
    """Left and right embed alike, so two questions with different keys are never the same."""
    settings, text = work.deps.settings, _text(question)
    rows = await work.db.fetch(
        _EARLIER,
        *(question.id, course, text, work.deps.embedder.model, vectors[text]),
        *(fold(question.key), settings.similar_question_cosine, settings.same_question_cosine),
    )
    return [
        Repeat(item=str(key), similarity=round(cosine, 2), is_same=it) for key, cosine, it in rows
    ]


async def _embed_again(ctx: RequestContext, course: UUID, model: str) -> None:
    """After a change of model. Each batch commits, so a caller that tries again gets further."""
    query = f"SELECT id, text FROM questions WHERE course = $1 AND model <> $2 LIMIT {MOST_TEXTS}"
    while True:
        async with ctx.work() as work:
            rows = await work.db.fetch(query, course, model)
        if not rows:
            return
        vectors = await _as_text(ctx, [row["text"] for row in rows])
        async with ctx.work() as work:
            await work.db.executemany(
                """
                UPDATE questions SET model = $3, embedding = $4::text::vector
                WHERE id = $1 AND text = $2
                """,
                [(key, text, model, vectors[text]) for key, text in sorted(map(tuple, rows))],
            )
