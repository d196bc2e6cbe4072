"""The clients that this service's handlers, jobs and routes are given."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from journey_item_bank.settings import ItemBankSettings
from journey_items.tagging import BuiltinTagger, ItemTagger, LlmTagger
from journey_llm.client import open_llm
from journey_terminology.starter import open_vocabulary
from journey_terminology.vocabulary_store import Vocabulary


@dataclass(frozen=True)
class Deps:
    vocabulary: Vocabulary
    tagger: ItemTagger


@asynccontextmanager
async def open_deps(settings: ItemBankSettings) -> AsyncIterator[Deps]:
    async with open_vocabulary() as vocabulary, open_llm(settings) as llm:
        tagger = LlmTagger(llm, settings.tagging_model) if llm else BuiltinTagger(vocabulary)
        yield Deps(vocabulary, tagger)
