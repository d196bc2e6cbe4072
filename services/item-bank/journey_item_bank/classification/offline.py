"""Tags a file's questions on this machine, as the bank would in a course with no title."""

import asyncio
import os
from collections.abc import Callable, Sequence

from journey_contracts.base import Model
from journey_item_bank.formats.entries import FileEntry
from journey_items.subject import question_clues
from journey_items.tagging import profile_by_wording
from journey_runtime.settings import Settings, load_settings
from journey_terminology.usmle.meaning import MeaningModel
from journey_terminology.usmle.tagger import tag_all
from journey_terminology.vocabulary_store import Vocabulary
from journey_text.minilm import Encoder, MiniLmSettings, download


class _OfflineSettings(Settings, MiniLmSettings):
    pass


class TaggedEntry(Model):
    id: str
    system: str
    discipline: str
    bloom: int | None


class OfflineTagger:
    def __init__(self, vocabulary: Vocabulary, report: Callable[[str], None]) -> None:
        folder = load_settings(_OfflineSettings, os.environ, "embed").minilm_folder
        self._meaning = MeaningModel(Encoder(folder or download(report)))
        self._vocabulary = vocabulary

    def tag(self, entry: FileEntry) -> TaggedEntry:
        clues = question_clues(entry.item)
        ((system, discipline),) = asyncio.run(tag_all([clues], self._score, self._vocabulary))
        bloom = profile_by_wording(entry.item, self._vocabulary).bloom
        return TaggedEntry(
            id=entry.label, system=system.code, discipline=discipline.code, bloom=bloom
        )

    async def _score(self, texts: Sequence[str]) -> list[dict[str, float]]:
        return list(map(self._meaning.scores, texts))
