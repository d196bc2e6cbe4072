"""Who judges a textbook's difficulties and edges: the built-in rules, or a language model."""

import asyncio
from dataclasses import dataclass
from typing import Protocol

from journey_extract.chunk_graph.assembly import GraphJudgement
from journey_extract.chunk_graph.builtin.provider import judge
from journey_extract.chunk_graph.llm.provider import OnBatchDone, judge_with_llm
from journey_extract.chunk_graph.textbook.book import Book
from journey_extract.reading.llm.reader import WrapClient
from journey_llm.client import LlmClient


class ChunkGraphJudge(Protocol):
    async def judge(
        self, book: Book, wrap: WrapClient, progress: OnBatchDone
    ) -> GraphJudgement: ...


class BuiltinJudge:
    async def judge(self, book: Book, wrap: WrapClient, progress: OnBatchDone) -> GraphJudgement:
        return await asyncio.to_thread(judge, book)


@dataclass
class LlmJudge:
    client: LlmClient
    model: str

    async def judge(self, book: Book, wrap: WrapClient, progress: OnBatchDone) -> GraphJudgement:
        builtin = await asyncio.to_thread(judge, book)
        return await judge_with_llm(book, builtin, wrap(self.client), self.model, progress)


def choose_judge(llm: LlmClient | None, model: str) -> ChunkGraphJudge:
    return LlmJudge(llm, model) if llm else BuiltinJudge()
