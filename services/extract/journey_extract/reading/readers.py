"""Who reads a document for concepts: the built-in reader, or a language model.

The model notes objectives and class sessions in the same call, so this choice covers syllabi too.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from journey_contracts.base import BUILTIN
from journey_contracts.documents import Chunk
from journey_extract.concepts.concept_ids import with_terms
from journey_extract.reading.builtin.reader import read_document
from journey_extract.reading.llm.prompt import CourseContext
from journey_extract.reading.llm.reader import PassageReader, WrapClient, groups
from journey_extract.reading.proposal import GroupReading
from journey_extract.reading.variants import tidied
from journey_llm.client import LlmClient
from journey_terminology.vocabulary_store import Vocabulary

LoadCourse = Callable[[], Awaitable[CourseContext]]


class ConceptReader(Protocol):
    provider: str
    needs_whole_document: bool

    def groups(self, chunks: Sequence[Chunk]) -> list[Sequence[Chunk]]:
        """Each becomes a job of its own, so that several run at once."""

    async def read(
        self, chunks: Sequence[Chunk], wrap: WrapClient, course: LoadCourse
    ) -> GroupReading: ...


@dataclass
class BuiltinConceptReader:
    vocabulary: Vocabulary
    provider: str = BUILTIN
    needs_whole_document: bool = True  # to settle its abbreviations

    def groups(self, chunks: Sequence[Chunk]) -> list[Sequence[Chunk]]:
        return [chunks] if chunks else []

    async def read(
        self, chunks: Sequence[Chunk], wrap: WrapClient, course: LoadCourse
    ) -> GroupReading:
        return await asyncio.to_thread(read_document, chunks, self.vocabulary)


@dataclass
class LlmConceptReader:
    vocabulary: Vocabulary
    client: LlmClient
    provider: str
    needs_whole_document: bool = False

    def groups(self, chunks: Sequence[Chunk]) -> list[Sequence[Chunk]]:
        return groups(chunks)

    async def read(
        self, chunks: Sequence[Chunk], wrap: WrapClient, course: LoadCourse
    ) -> GroupReading:
        reading = await PassageReader(wrap(self.client), self.provider, await course()).read(chunks)
        return await asyncio.to_thread(self._settled, reading, chunks)

    def _settled(self, reading: GroupReading, chunks: Sequence[Chunk]) -> GroupReading:
        named = with_terms(reading, self.vocabulary)
        return replace(named, proposals=tidied(named.proposals, chunks, self.vocabulary))


def choose_reader(llm: LlmClient | None, model: str, vocabulary: Vocabulary) -> ConceptReader:
    return LlmConceptReader(vocabulary, llm, model) if llm else BuiltinConceptReader(vocabulary)
