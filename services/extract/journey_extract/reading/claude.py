"""Claude reads a few chunks at a time and says which concepts each one teaches."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from string import Template
from typing import Any
from uuid import UUID

from pydantic import Field, ValidationError

from journey_claude.questions import Ask, BadReply, Question
from journey_claude.quotes import find_quote
from journey_contracts.base import Model
from journey_contracts.concepts import ConceptType, Coverage
from journey_contracts.documents import Chunk
from journey_contracts.usmle import OUTLINE, Axis, UsmleTag
from journey_extract.reading.proposal import Proposal, Relation

GROUP_CHUNKS = 8
GROUP_TOKENS = 3_000
# The room for each try at a lone chunk. More of it cures a cut-off, and it also makes each try
# a new question, which a cache can't answer with the reply that has just failed.
_REPLY_TOKENS = (16_000, 24_000, 32_000)
_LONGEST_NAME = 120


def _one_of(values: Iterable[str]) -> Any:
    """Binds Claude but not our parsing, so that a stray value costs one concept, not the call."""
    return Field(json_schema_extra={"enum": [str(value) for value in values]})


class Tag(Model):
    axis: str = _one_of(Axis)
    code: str = _one_of(code for codes in OUTLINE.values() for code in codes)
    confidence: float


class Finding(Model):
    # Claude writes fields in this order, so the evidence comes before the judgement.
    quote: str
    name: str
    aliases: tuple[str, ...]
    type: str = _one_of(ConceptType)
    definition: str
    coverage: str = _one_of(Coverage)
    tags: tuple[Tag, ...]
    confidence: float


class PassageFindings(Model):
    number: int
    concepts: tuple[Finding, ...]


class Reading(Model):
    passages: tuple[PassageFindings, ...]


@dataclass
class GroupReading:
    proposals: list[Proposal] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    unread: dict[UUID, str] = field(default_factory=dict)
    """The chunks that Claude gave no usable reply for, each with the cause."""


def groups(chunks: Sequence[Chunk]) -> list[Sequence[Chunk]]:
    """Runs of neighbouring chunks, each small enough for one call."""
    runs: list[list[Chunk]] = []
    tokens = 0
    for chunk in chunks:
        if not runs or len(runs[-1]) == GROUP_CHUNKS or tokens + chunk.tokens > GROUP_TOKENS:
            runs.append([])
            tokens = 0
        runs[-1].append(chunk)
        tokens += chunk.tokens
    return list(runs)


async def read_group(chunks: Sequence[Chunk], ask: Ask, model: str) -> GroupReading:
    """Halves what fails until the chunk at fault is alone, so its neighbours are still read."""
    if not chunks:
        return GroupReading()
    if len(chunks) == 1:
        return await _read_alone(chunks[0], ask, model)
    reading = await _read_once(chunks, ask, model, _REPLY_TOKENS[0])
    left = [chunk for chunk in chunks if chunk.id in reading.unread]
    reading.unread.clear()
    middle = len(left) // 2
    for half in (left[:middle], left[middle:]):
        again = await read_group(half, ask, model)
        reading.proposals += again.proposals
        reading.unread |= again.unread
    return reading


async def _read_alone(chunk: Chunk, ask: Ask, model: str) -> GroupReading:
    for max_tokens in _REPLY_TOKENS:
        reading = await _read_once([chunk], ask, model, max_tokens)
        if not reading.unread:
            break
    return reading


async def _read_once(
    chunks: Sequence[Chunk], ask: Ask, model: str, max_tokens: int
) -> GroupReading:
    question = Question(_instructions(), _passages(chunks), Reading, max_tokens, model, "medium")
    try:
        reply = await ask(question)
    except BadReply as error:
        return GroupReading(unread={chunk.id: str(error) for chunk in chunks})
    reading = GroupReading()
    for number, chunk in enumerate(chunks, start=1):
        entries = [entry for entry in reply.passages if entry.number == number]
        if not entries:
            reading.unread[chunk.id] = "Claude left this passage out of its reply."
        findings = [finding for entry in entries for finding in entry.concepts]
        reading.proposals += _proposals(chunk, findings)
    return reading


@cache
def _instructions() -> str:
    prompt = files("journey_extract.reading").joinpath("claude_prompt.md").read_text("utf-8")
    outline = {
        axis.value: "\n".join(f"- {code}: {title}" for code, title in codes.items())
        for axis, codes in OUTLINE.items()
    }
    return Template(prompt).substitute(outline)


def _passages(chunks: Sequence[Chunk]) -> str:
    """As JSON, which no text can break out of, and without ids, so equal text is paid for once."""
    passages = [
        {"number": number, "heading": chunk.heading, "text": chunk.text}
        for number, chunk in enumerate(chunks, start=1)
    ]
    return json.dumps({"passages": passages}, ensure_ascii=False, indent=1)


def _proposals(chunk: Chunk, findings: Sequence[Finding]) -> list[Proposal]:
    """One for each name: the most confident that holds up."""
    best: dict[str, Proposal] = {}
    for finding in findings:
        if proposal := _proposal(chunk, finding):
            rival = best.setdefault(proposal.name.casefold(), proposal)
            if proposal.confidence > rival.confidence:
                best[proposal.name.casefold()] = proposal
    return list(best.values())


def _proposal(chunk: Chunk, finding: Finding) -> Proposal | None:
    name = " ".join(finding.name.split())
    quote = find_quote(finding.quote, chunk.text)
    if quote is None or not 0 < len(name) <= _LONGEST_NAME:
        return None
    # A title stands alone as a sentence does, but says nothing.
    if re.findall(r"\w+", quote.casefold()) == re.findall(r"\w+", name.casefold()):
        return None
    try:
        return Proposal(
            chunk=chunk.id,
            name=name,
            aliases=_aliases(chunk, name, finding.aliases),
            type=ConceptType(finding.type),
            definition=finding.definition.strip() or quote,
            tags=_tags(finding.tags),
            confidence=finding.confidence,
            coverage=Coverage(finding.coverage),
            quote=quote,
        )
    except ValueError:
        return None


def _aliases(chunk: Chunk, name: str, offered: Sequence[str]) -> tuple[str, ...]:
    """Aliases join concepts together, so only those that the chunk really uses are kept."""
    text = " ".join(f"{chunk.heading} {chunk.text}".split())
    aliases = dict.fromkeys(" ".join(alias.split()) for alias in offered)
    return tuple(
        alias
        for alias in aliases
        if 0 < len(alias) <= _LONGEST_NAME
        and alias.casefold() != name.casefold()
        and re.search(rf"(?<!\w){re.escape(alias)}s?(?!\w)", text, re.IGNORECASE)
    )


def _tags(offered: Sequence[Tag]) -> tuple[UsmleTag, ...]:
    valid: dict[Axis, UsmleTag] = {}
    for tag in sorted(offered, key=lambda tag: tag.confidence, reverse=True):
        try:
            checked = UsmleTag.model_validate(tag.model_dump())
        except ValidationError:
            continue
        valid.setdefault(checked.axis, checked)
    return tuple(valid[axis] for axis in Axis if axis in valid)
