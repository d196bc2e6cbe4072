"""The forms of Claude's replies. It writes fields in order, so reasoning comes before answers."""

from collections.abc import Sequence
from typing import Literal

from journey_contracts.base import Model
from journey_contracts.concepts import VerifiedPassage
from journey_contracts.items import LETTERS, Argument, Option, Source
from journey_generation.runs.run import Belief
from journey_generation.writers.prompt_runner import UnusableReply
from journey_items.misconceptions import MISCONCEPTIONS
from journey_llm.quotes import find_quote

# A choice rather than free text, because it ends up in logs, where no document text may go.
Obstacle = Literal["no_testable_fact", "no_fair_distractors", "unsound_passages", "nothing_new"]


class PlanReply(Model):
    obstacle: Obstacle | None
    sentences: tuple[int, ...]
    testing_point: str
    key_facts: tuple[str, ...]
    shell: str
    bloom: int
    misconceptions: tuple[Belief, ...]


class Citation(Model):
    passage: int
    quote: str


class VignetteReply(Model):
    obstacle: Obstacle | None
    sources: tuple[Citation, ...]
    vignette: str


class LeadInReply(Model):
    answer_with_options_covered: str
    lead_in: str


class WrittenOption(Model):
    text: str
    correct: bool
    misconception: str | None
    evidence_rule: str
    reason: str


class OptionsReply(Model):
    reasoning: str
    options: tuple[WrittenOption, ...]
    argument: Argument


class RewriteReply(Model):
    reasoning: str
    vignette: str
    lead_in: str
    options: tuple[WrittenOption, ...]
    argument: Argument | None


class Flaw(Model):
    rule: str
    message: str


class SolutionReply(Model):
    reasoning: str
    answer: str
    also_defensible: tuple[str, ...]
    flaws: tuple[Flaw, ...]


class CritiqueReply(Model):
    remarks: str
    flaws: tuple[Flaw, ...]
    faithfulness: float
    contextual_recall: float
    answer_relevancy: float
    distractor_plausibility: tuple[float, ...]
    bloom_alignment: bool
    clinical_accuracy: float


def sources_of(
    citations: Sequence[Citation], passages: Sequence[VerifiedPassage]
) -> tuple[Source, ...]:
    """Passage number n is the nth of those that Claude saw."""
    if not citations:
        raise UnusableReply("It cited no source.")
    sources = []
    for citation in citations:
        passage = passages[citation.passage - 1] if 0 < citation.passage <= len(passages) else None
        if passage is None or (quote := find_quote(citation.quote, passage.text)) is None:
            raise UnusableReply(
                "A quote was not copied letter for letter from the passage that it cited."
            )
        sources.append(Source.model_validate(dict(passage) | {"quote": quote}))
    return tuple(dict.fromkeys(sources))


def options_of(written: Sequence[WrittenOption], count: int | None) -> tuple[Option, ...]:
    if len(written) != (count or len(written)) or not 2 <= len(written) <= len(LETTERS):
        raise UnusableReply(
            f"It had {len(written)} options{f' instead of {count}' if count else ''}."
        )
    if (keys := sum(option.correct for option in written)) != 1:
        raise UnusableReply(f"It marked {keys} options as correct instead of one.")
    return tuple(
        Option(
            text=option.text.strip(),
            correct=option.correct,
            reason=option.reason.strip(),
            misconception=option.misconception
            if option.misconception in MISCONCEPTIONS and not option.correct
            else None,
            evidence_rule=option.evidence_rule.strip(),
        )
        for option in written
    )
