"""A request in words becomes parameters."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol
from uuid import UUID

from pydantic import ValidationError
from pydantic_core import to_json

from journey_contracts.base import Model
from journey_contracts.common_events import Subject
from journey_contracts.items import Difficulty, ItemUse
from journey_generation.item_design.task_shells import Shells
from journey_generation.parameters import BatchScope, Parameters
from journey_generation.writers.prompt_runner import prompt_text
from journey_llm.client import LlmClient
from journey_llm.metering import MeteredLlm
from journey_llm.requests import LlmRequest
from journey_runtime import JobRun
from journey_runtime.failures import HopelessInPrivate
from journey_runtime.failures.validation import invalid_fields
from journey_school.outlines import outline_of
from journey_terminology.names import fold

_NUMBERS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
)
_COUNTS = {word: count for count, word in enumerate(_NUMBERS.split(), 1)}
_COUNTS |= {"a": 1, "an": 1, "another": 1, "a couple of": 2, "a few": 3, "a dozen": 12}
_COUNTS |= {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "a hundred": 100}
_NUMBER = "|".join([r"\d{1,6}", *sorted(_COUNTS, key=len, reverse=True)])
_THINGS = r"(?:questions?|items?|mcqs?|vignettes?)"
_COUNT = re.compile(rf"\b({_NUMBER})\s+(?:[\w-]+\s+){{0,4}}?{_THINGS}\b", re.IGNORECASE)
_WEEK = re.compile(rf"(?:\b(?:for|in|from|of|on)\s+)?\bweek\s*({_NUMBER})\b", re.IGNORECASE)
_USE = re.compile(
    r"\bfor\s+(?:(?:the|an?|my)\s+)?(practice|exam|midterm|final)\b(?: exam)?", re.IGNORECASE
)
_LEVEL = re.compile(r"(?:\bat\s+)?\bbloom(?:['’]s)?(?:\s+level)?\s*([1-5])\b", re.IGNORECASE)
_TOPIC = re.compile(
    rf"\b(?:on|about|covering|regarding|concerning)\s+(.+)|\b{_THINGS}\s+for\s+(.+)",
    re.IGNORECASE | re.DOTALL,
)
_GAPS = re.compile(
    r"\b(?:gaps?(?! junction)(?<!anion gap)|uncovered|untested|no (?:questions|items))\b", re.I
)
_WHOLE = re.compile(
    r"\b(?:(?:whole|entire|the|this) course|(?:every|all|each) (?:the )?objectives?)\b", re.I
)
_DIFFICULTIES = {
    Difficulty.EASY: "easy simple basic",
    Difficulty.MEDIUM: "medium moderate intermediate",
    Difficulty.HARD: "hard difficult challenging tough advanced",
}
_LEVELS = (
    "recall remember",
    "understanding comprehension",
    "application apply",
    "analysis analyze",
)


class RequestReply(Model):
    count: int | None = None
    concepts: tuple[str, ...] = ()
    scope: BatchScope = BatchScope.CHOSEN
    week: int | None = None
    difficulty: Difficulty | None = None
    bloom: int | None = None
    shell: str | None = None
    use: ItemUse | None = None
    instructions: str | None = None

    def applied_to(self, before: Parameters, *, amends: bool) -> Parameters:
        """While parameters wait for an answer, "make them easy" changes only what it names."""
        named = {
            name: value for name, value in self if value not in (None, (), "", BatchScope.CHOSEN)
        }
        is_new_topic = bool(self.concepts) or self.scope is not BatchScope.CHOSEN
        inherited: dict[str, object] = {"mode": before.mode, "pauses": before.pauses}
        if amends and not is_new_topic:
            inherited = dict(before)
        try:
            return Parameters.model_validate(inherited | named)
        except ValidationError as error:
            raise HopelessInPrivate(f"That can't be asked for ({invalid_fields(error)}).") from None


class RequestParser(Protocol):
    async def parse(
        self, job: JobRun, subject: Subject, course: UUID, text: str, shells: Shells
    ) -> RequestReply:
        """Any cost is booked to the subject."""


@dataclass(frozen=True)
class LlmRequestParser:
    client: LlmClient
    model: str

    async def parse(
        self, job: JobRun, subject: Subject, course: UUID, text: str, shells: Shells
    ) -> RequestReply:
        inputs = {"request": text, "shells": {name: shell.task for name, shell in shells.items()}}
        user = to_json(inputs).decode()
        request = LlmRequest(prompt_text("request"), user, RequestReply, 2_000, self.model, "low")
        return await MeteredLlm(self.client, job, subject)(request)


class BuiltinRequestParser:
    async def parse(
        self, job: JobRun, subject: Subject, course: UUID, text: str, shells: Shells
    ) -> RequestReply:
        outline = await outline_of(job, course)
        return parse_request(text, shells, [concept.name for concept in outline.concepts])


def parse_request(text: str, shells: Shells, concepts: Collection[str]) -> RequestReply:
    """By patterns. `concepts` are the course's names, some of which have an "and" in them."""
    week = _WEEK.search(text)
    use = _USE.search(text)
    level = _LEVEL.search(text)
    rest = _LEVEL.sub("", _USE.sub("", _WEEK.sub("", text))).strip(" .?!")
    count = _COUNT.search(rest)
    topic = _TOPIC.search(rest)
    manner = rest[: topic.start(topic.lastindex or 0)] if topic else rest
    words = set(re.findall(r"\w+", manner.casefold()))
    about = (topic[1] or topic[2]).strip(" ,") if topic else ""
    scope = BatchScope.CHOSEN
    if _GAPS.search(rest):
        scope = BatchScope.GAPS
    elif _WHOLE.search(rest):
        scope = BatchScope.COURSE
    levels = (at for at, names in enumerate(_LEVELS, 1) if words & {*names.split()})
    difficulties = (key for key, names in _DIFFICULTIES.items() if words & {*names.split()})
    kinds = (name for name in shells if f" {fold(name.replace('_', ' '))} " in f" {fold(manner)} ")
    is_practice = "practice" in words or bool(use and use[1].lower() == "practice")
    return RequestReply(
        count=_number(count[1]) if count else None,
        concepts=_topics(about, concepts) if about and scope is BatchScope.CHOSEN else (),
        scope=scope,
        week=_number(week[1]) if week else None,
        difficulty=next(difficulties, None),
        bloom=int(level[1]) if level else next(levels, None),
        shell=next(kinds, None),
        use=ItemUse.PRACTICE if is_practice else ItemUse.SECURE if use else None,
    )


def _number(text: str) -> int:
    return int(text) if text.isdecimal() else _COUNTS[" ".join(text.lower().split())]


def _topics(about: str, concepts: Collection[str]) -> tuple[str, ...]:
    about = re.sub(r"(?i),?\s*\bplease$", "", about)
    known = set(map(fold, concepts))
    names = (
        name
        for part in re.split(r"[,;]", about)
        for name in ([part] if fold(part) in known else re.split(r"(?i)(?:^|\s)(?:and|&)\s", part))
    )
    return tuple(filter(None, (re.sub(r"(?i)^the\s+", "", name.strip()) for name in names)))
