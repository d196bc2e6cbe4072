from collections.abc import Sequence
from uuid import UUID

import numpy
from pgvector import Vector

from journey_contracts.calls.embed import FIND_DUPLICATES, DuplicatesRequest, Repeat
from journey_embed.deps import Deps
from journey_embed.duplicate_questions import store
from journey_embed.texts.store import cached_vectors
from journey_runtime.http import Context, Routes
from journey_terminology.names import fold

routes = Routes("similarity")


@routes.serve(FIND_DUPLICATES)
async def find_repeats(body: DuplicatesRequest, ctx: Context[Deps]) -> dict[UUID, list[Repeat]]:
    await _embed_outdated(ctx, body.course)
    texts = [f"{question.stem}\n{question.key}" for question in body.questions]
    vectors = await _vectors(ctx, texts)
    model = ctx.deps.embedder.model
    questions = [
        store.EmbeddedQuestion(
            question.id, body.course, text, fold(question.key), model, vectors[text]
        )
        for question, text in zip(body.questions, texts, strict=True)
    ]
    async with ctx.work() as work:
        # Of two drafts at once, the second sees the first.
        await work.lock(f"questions/{body.course}")
        await store.update_index(work, body.forget, questions if body.keep else [])
    async with ctx.work() as work:
        return {question.id: await store.repeats_of(work, question) for question in questions}


async def _vectors(ctx: Context[Deps], texts: Sequence[str]) -> dict[str, str]:
    """By text, as pgvector writes them."""
    vectors = await cached_vectors(ctx, texts)
    return {text: Vector(numpy.frombuffer(raw, "<f4")).to_text() for text, raw in vectors.items()}


async def _embed_outdated(ctx: Context[Deps], course: UUID) -> None:
    """After a change of model. Each batch commits, so a caller that tries again gets further."""
    while True:
        async with ctx.work() as work:
            texts = await store.outdated_texts(work, course)
        if not texts:
            return
        vectors = await _vectors(ctx, list(texts.values()))
        async with ctx.work() as work:
            await store.replace_vectors(work, texts, vectors)
