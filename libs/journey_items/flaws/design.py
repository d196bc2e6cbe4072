"""X01 and X03 to X06: whether a generated item is what it was meant to be."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from uuid import UUID

from journey_contracts.appraisals import Finding
from journey_contracts.items import ItemContent, ItemStyle
from journey_items.parsed_item import ParsedItem, normalized, options_named, words
from journey_items.rules import blocks, warns

GENERATED_OPTIONS = 5
VIGNETTE_WORDS = (150, 200)
APPLY = 3
# How the finding starts, also as earlier releases stored it.
UNPLACED = "No approved objective of the course"
NO_OBJECTIVE = warns("X03", f"{UNPLACED} is chosen for it. If it tests one, choose that.")
_FEWEST_WORDS_OF_A_REASON = 3


@dataclass(frozen=True)
class Design:
    shell: str | None
    bloom: int | None
    has_objective: bool
    passages: Mapping[UUID, str] | None = None
    """The verified text of each chunk. None if the sources are known to be unchanged."""


def check_design(parsed: ParsedItem, design: Design) -> Iterator[Finding]:
    item = parsed.item
    assert isinstance(item, ItemContent)
    if len(item.options) != GENERATED_OPTIONS:
        yield blocks("N01", f"A generated item has {GENERATED_OPTIONS} options.")
    least, most = VIGNETTE_WORDS
    length = len(item.vignette.split())
    if item.style is ItemStyle.VIGNETTE and not least <= length <= most:
        yield warns("N06", f"The vignette has {length} words, and should have {least} to {most}.")
    yield from _grounded(item, design)
    if design.shell is None:
        yield blocks("X03", "It has no task shell.")
    if not design.has_objective:
        yield NO_OBJECTIVE
    if (design.bloom or 0) >= APPLY and not parsed.case:
        yield warns("X04", "With no case or data, it can't reach the level of applying.")
    yield from _diagnostic_distractors(item)
    yield from _complete_argument(item)


def _grounded(item: ItemContent, design: Design) -> Iterator[Finding]:
    if not item.sources:
        yield blocks("X01", "It cites no passage.")
    if design.passages is None:
        return
    for source in item.sources:
        text = design.passages.get(source.chunk)
        place = source.where or "the source"
        if text is None:
            yield blocks("X01", f"The cited passage ({place}) is not a verified one.")
        elif source.quote not in text:
            yield blocks("X01", f"The quote is not in the cited passage ({place}).")


def _diagnostic_distractors(item: ItemContent) -> Iterator[Finding]:
    rules = Counter(normalized(option.evidence_rule) for option in item.distractors)
    lacking = (
        place
        for place, option in enumerate(item.options)
        if not option.correct
        and not (
            option.misconception
            and len(words(option.evidence_rule)) >= _FEWEST_WORDS_OF_A_REASON
            and rules[normalized(option.evidence_rule)] == 1
        )
    )
    if which := options_named(lacking):
        yield warns("X05", f"{which}: no misconception and evidence rule of its own.")


def _complete_argument(item: ItemContent) -> Iterator[Finding]:
    needed = ("claim", "warrant", "backing", "rebuttal")
    parts = {name: words(getattr(item.argument, name, "")) for name in needed}
    if empty := [name for name, tokens in parts.items() if len(tokens) < _FEWEST_WORDS_OF_A_REASON]:
        yield warns("X06", f"The argument has no {' and no '.join(empty)}.")
    elif len({tuple(tokens) for tokens in parts.values()}) < len(needed):
        yield warns("X06", "Two parts of the argument say the same.")
