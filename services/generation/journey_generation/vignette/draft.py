"""The form of Claude's reply, and the checks that turn it into an item."""

import random
from collections.abc import Mapping
from typing import Literal

from journey_claude.quotes import find_quote
from journey_contracts.base import Model
from journey_contracts.concepts import VerifiedPassage
from journey_contracts.items import ItemContent, ItemStyle, Option, Source

OPTIONS = 5

Obstacle = Literal["no_testable_fact", "no_fair_distractors", "unsound_passages"]


class Citation(Model):
    passage: int
    quote: str


class DraftOption(Model):
    text: str
    correct: bool
    reason: str


class Draft(Model):
    # Claude writes fields in this order, so the evidence comes before the item that rests on it.
    sources: tuple[Citation, ...]
    vignette: str
    lead_in: str
    options: tuple[DraftOption, ...]


class VignetteReply(Model):
    # A choice rather than free text, because it ends up in logs, where no document text may go.
    obstacle: Obstacle | None
    item: Draft | None


class Faulty(Exception):
    """Says what is wrong with a draft, to Claude and to the user, without quoting it."""


def checked_item(draft: Draft, passages: Mapping[int, VerifiedPassage], seed: str) -> ItemContent:
    """The item, with its options shuffled. The passages are those that Claude saw, by number."""
    sources = [_source(citation, passages) for citation in draft.sources]
    faults = _faults_of_form(draft)
    if not sources:
        faults.append("It cited no source.")
    if None in sources:
        faults.append(
            "A quote was not a sentence copied letter for letter from the passage that it cited."
        )
    if faults:
        raise Faulty(" ".join(faults))
    options = [
        Option(text=option.text.strip(), correct=option.correct, reason=option.reason.strip())
        for option in draft.options
    ]
    # Models favour some places for the key.
    random.Random(f"options {seed}").shuffle(options)
    return ItemContent(
        style=ItemStyle.VIGNETTE,
        vignette=draft.vignette.strip(),
        lead_in=draft.lead_in.strip(),
        options=tuple(options),
        sources=tuple(dict.fromkeys(source for source in sources if source)),
    )


def _faults_of_form(draft: Draft) -> list[str]:
    faults = []
    if not draft.vignette.strip():
        faults.append("It had no vignette.")
    if not draft.lead_in.strip().endswith("?"):
        faults.append("Its lead-in did not end with a question mark.")
    if len(draft.options) != OPTIONS:
        faults.append(f"It had {len(draft.options)} options instead of {OPTIONS}.")
    texts = {" ".join(option.text.casefold().split()) for option in draft.options}
    if len(texts - {""}) < len(draft.options):
        faults.append("An option was empty or repeated.")
    if (keys := sum(option.correct for option in draft.options)) != 1:
        faults.append(f"It marked {keys} options as correct instead of one.")
    if not all(option.reason.strip() for option in draft.options):
        faults.append("An option had no reason.")
    return faults


def _source(citation: Citation, passages: Mapping[int, VerifiedPassage]) -> Source | None:
    passage = passages.get(citation.passage)
    if passage is None or (quote := find_quote(citation.quote, passage.text)) is None:
        return None
    return Source(
        chunk=passage.chunk,
        document=passage.document,
        document_title=passage.document_title,
        heading=passage.heading,
        page=passage.page,
        slide=passage.slide,
        quote=quote,
    )
