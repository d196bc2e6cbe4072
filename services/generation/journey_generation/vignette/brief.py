"""What Claude is told about one item: the teaching that fits its budget, and a case to vary."""

import random
from collections.abc import Sequence

from journey_contracts.base import Model
from journey_contracts.concepts import (
    ConceptType,
    Coverage,
    TaughtConcept,
    VerifiedPassage,
    VerifiedTeaching,
)

# About 4,000 tokens, at four characters each.
CONTEXT_CHARACTERS = 16_000
# Distractors come from related concepts, so a much-taught concept must not crowd them all out.
_KEPT_FOR_RELATED = 3_000

_SETTINGS = (
    "a primary care office",
    "an emergency department",
    "a hospital ward",
    "a specialist's clinic",
    "an urgent care centre",
    "a follow-up visit",
    "a preoperative assessment",
    "a rural clinic",
)


class Passage(Model):
    number: int
    heading: str
    text: str
    teaching_sentence: str
    coverage: Coverage


class Related(Model):
    name: str
    type: ConceptType
    teaching_sentence: str


class Case(Model):
    age: int
    sex: str
    setting: str
    variant: int
    """Keeps apart two seeds that happen to draw the same patient."""


class Brief(Model):
    """It holds no ids, so the same teaching is the same question in any course."""

    concept: str
    aliases: tuple[str, ...]
    type: ConceptType
    passages: tuple[Passage, ...]
    related: tuple[Related, ...]
    suggested_case: Case
    earlier_faults: tuple[str, ...] = ()


def brief_for(teaching: VerifiedTeaching, seed: str) -> Brief:
    """Passage number n is the concept's nth passage."""
    concept = teaching.concept
    related = _related(teaching.related)
    kept = min(_KEPT_FOR_RELATED, _size(related))
    passages = _passages(concept.passages, CONTEXT_CHARACTERS - kept)
    room = CONTEXT_CHARACTERS - _size(passages)
    fitting = []
    for other in related:
        if (size := _size([other])) <= room:
            fitting.append(other)
            room -= size
    return Brief(
        concept=concept.name,
        aliases=concept.aliases[:10],
        type=concept.type,
        passages=tuple(passages),
        related=tuple(fitting),
        suggested_case=_case(seed),
    )


def _passages(verified: Sequence[VerifiedPassage], room: int) -> list[Passage]:
    passages: list[Passage] = []
    # Chunks are far smaller than this, unless the operator has raised their size.
    longest = room // 3
    for number, source in enumerate(verified, start=1):
        passage = Passage(
            number=number,
            heading=source.heading[-300:],
            text=_around_quote(source, longest),
            teaching_sentence=source.quote[:longest],
            coverage=source.coverage,
        )
        room -= _size([passage])
        if room < 0 and passages:
            break
        passages.append(passage)
    return passages


def _around_quote(passage: VerifiedPassage, length: int) -> str:
    lead = max(0, length - len(passage.quote)) // 2
    start = min(passage.text.find(passage.quote) - lead, len(passage.text) - length)
    return passage.text[max(0, start) :][:length]


def _related(concepts: Sequence[TaughtConcept]) -> list[Related]:
    return [
        Related(name=other.name, type=other.type, teaching_sentence=other.passages[0].quote)
        for other in concepts
        if other.passages
    ]


def _size(parts: Sequence[Model]) -> int:
    return sum(len(part.model_dump_json()) for part in parts)


def _case(seed: str) -> Case:
    draw = random.Random(f"case {seed}")
    return Case(
        age=draw.randint(19, 84),
        sex=draw.choice(("female", "male")),
        setting=draw.choice(_SETTINGS),
        variant=draw.getrandbits(48),
    )
