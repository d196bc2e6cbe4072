"""An item's Bloom and Miller levels, its difficulty, and its competency and activity."""

import re
from dataclasses import dataclass
from importlib.resources import files
from typing import Protocol

from journey_contracts.base import BUILTIN, Model
from journey_contracts.common_events import Subject
from journey_contracts.frameworks import shipped
from journey_contracts.items import Difficulty, ItemContent, ItemText, Profile
from journey_items.parsed_item import ParsedItem
from journey_llm.client import LlmClient
from journey_llm.errors import BadReply
from journey_llm.metering import MeteredLlm
from journey_llm.requests import Llm, LlmRequest
from journey_runtime import JobRun
from journey_terminology.vocabulary_store import Vocabulary

PROMPT = files(__package__).joinpath("tagger.md").read_text("utf-8")
_DOMAINS = {code: entry.title for code, entry in shipped("acgme").labelled("ACGME_Domain").items()}
_ACTIVITIES = {code: entry.title for code, entry in shipped("epa").labelled("EPA").items()}
_LEAST_CASE = 20
_EXPLAINS = re.compile(r"\b(?:why|how|mechanism|explains?)\b", re.IGNORECASE)
_ACTIVITY_OF_LEAD_IN = {
    "EPA3": re.compile(r"\b(?:tests?|stud(?:y|ies)|confirm|step in diagnosis)\b", re.IGNORECASE),
    "EPA2": re.compile(r"\bdiagnosis\b", re.IGNORECASE),
    "EPA4": re.compile(r"\bappropriate\b.*\b(?:treatment|therapy|management)\b", re.IGNORECASE),
}


class TagsReply(Model):
    bloom: int
    miller: int
    difficulty: Difficulty
    acgme: str
    epa: str | None

    def profile(self, model: str) -> Profile:
        """What is not in its framework is left out."""
        return Profile(
            provider=model,
            bloom=self.bloom if 1 <= self.bloom <= 6 else None,
            miller=self.miller if 1 <= self.miller <= 4 else None,
            difficulty=self.difficulty,
            acgme=self.acgme if self.acgme in _DOMAINS else None,
            epa=self.epa if self.epa in _ACTIVITIES else None,
        )


class _Tagged(Model):
    acgme: dict[str, str]
    epa: dict[str, str]
    stem: str
    key: str
    distractors: list[str]


def tagging_request(item: ItemContent, model: str) -> LlmRequest[TagsReply]:
    question = _Tagged(
        acgme=_DOMAINS,
        epa=_ACTIVITIES,
        stem=item.stem,
        key=item.key.text,
        distractors=[option.text for option in item.distractors],
    )
    return LlmRequest(PROMPT, question.model_dump_json(), TagsReply, 2_000, model, "low")


def profile_by_wording(item: ItemText, vocabulary: Vocabulary) -> Profile:
    """From whether there is a case, and from the lead-in. It makes no guess at difficulty."""
    parsed = ParsedItem(item, vocabulary)
    if len(parsed.case.split()) < _LEAST_CASE:
        bloom = 2 if _EXPLAINS.search(parsed.lead_in) else 1
        return Profile(provider=BUILTIN, bloom=bloom, miller=1, acgme="MK")
    activities = (
        code for code, lead_in in _ACTIVITY_OF_LEAD_IN.items() if lead_in.search(parsed.lead_in)
    )
    epa = next(activities, None)
    return Profile(provider=BUILTIN, bloom=3, miller=2, acgme="PC" if epa else "MK", epa=epa)


async def profile_by_llm(item: ItemContent, llm: Llm, model: str) -> Profile:
    """A reply that can't be used leaves the item untagged."""
    try:
        return (await llm(tagging_request(item, model))).profile(model)
    except BadReply:
        return Profile(provider=model)


class ItemTagger(Protocol):
    async def tag(self, run: JobRun, subject: Subject, item: ItemContent) -> Profile:
        """Any cost is booked to the subject."""


@dataclass(frozen=True)
class LlmTagger:
    client: LlmClient
    model: str

    async def tag(self, run: JobRun, subject: Subject, item: ItemContent) -> Profile:
        return await profile_by_llm(item, MeteredLlm(self.client, run, subject), self.model)


@dataclass(frozen=True)
class BuiltinTagger:
    vocabulary: Vocabulary

    async def tag(self, run: JobRun, subject: Subject, item: ItemContent) -> Profile:
        return profile_by_wording(item, self.vocabulary)
