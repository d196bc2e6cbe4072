"""What a question is about: the clues to its USMLE tags, and the vocabulary's term for it."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from journey_contracts.items import ItemText
from journey_contracts.usmle import CELL_AXES, OUTLINE, Axis
from journey_items.alignment import lead_in
from journey_school.vectors import Embed, Matrix
from journey_terminology.kinds import Kind
from journey_terminology.prose.mentions import mentions
from journey_terminology.usmle.tagger import Clue
from journey_terminology.vocabulary_store import Term, Vocabulary

# Confidences, each below that of a concept that the course teaches.
_ASKED_ABOUT = 0.45
_ITS_CELL = 0.3
# How many other terms may be named after a term that is only part of the question.
_MOST_RENOWN = 200
_LONGEST_WITHOUT_A_CASE = 40
CELL_PREFIX = "USMLE:"


class TestedTerm(NamedTuple):
    id: str
    name: str
    confidence: float


def question_clues(item: ItemText, course: str = "") -> list[Clue]:
    """The case says most about the system, and what is asked about the discipline."""
    key = _key(item)
    return [
        Clue(f"{item.stem}\n{key}", system=1, discipline=1),
        Clue(f"{lead_in(item.stem)}\n{key}", system=0, discipline=1),
        Clue(", ".join(option.text for option in item.options), system=0.6, discipline=0.5),
        Clue(course, system=0.2, discipline=0.2),
    ]


def broad_term(usmle: Mapping[Axis, str]) -> TestedTerm | None:
    """For a question that names no term: its cell of the heatmap, as a concept."""
    if not usmle.keys() >= set(CELL_AXES):
        return None
    codes = "/".join(usmle[axis] for axis in CELL_AXES)
    name = ": ".join(OUTLINE[axis][usmle[axis]] for axis in CELL_AXES)
    return TestedTerm(CELL_PREFIX + codes, name, _ITS_CELL)


async def tested_terms(
    items: Sequence[ItemText], vocabulary: Vocabulary, embed: Embed
) -> list[TestedTerm | None]:
    """Of each one's candidates, the nearest in meaning to its stem.

    Students see the names of concepts, so which option is the key must play no part.
    """
    named = await asyncio.to_thread(lambda: [_candidates(item, vocabulary) for item in items])
    texts = [
        [item.stem, *(term.name for term in terms)]
        for item, terms in zip(items, named, strict=True)
    ]
    if wanted := [text for of_item in texts if len(of_item) > 2 for text in of_item]:
        # In one call. `embed` remembers them.
        await embed(wanted)
    return [
        _nearest(terms, await embed(of_item)) if len(terms) > 1 else next(iter(terms), None)
        for terms, of_item in zip(named, texts, strict=True)
    ]


def _nearest(terms: Sequence[TestedTerm], vectors: Matrix) -> TestedTerm:
    """The first vector is the question's."""
    return terms[int((vectors[1:] @ vectors[0]).argmax())]


def _candidates(item: ItemText, vocabulary: Vocabulary) -> list[TestedTerm]:
    """A case names much in passing, so only what is asked counts, less what any option names."""
    has_case = len(item.stem.split()) > _LONGEST_WITHOUT_A_CASE
    offered = {term.id for option in item.options for _, term in mentions(option.text, vocabulary)}
    terms: dict[str, TestedTerm] = {}
    for name, term in mentions(lead_in(item.stem) if has_case else item.stem, vocabulary):
        if term.id not in offered and not _is_broad(term):
            terms.setdefault(term.id, TestedTerm(term.id, _as_title(name), _ASKED_ABOUT))
    return list(terms.values())


def _is_broad(term: Term) -> bool:
    """Such as "diagnosis", "acid" or "syndrome", which say little of what is tested."""
    heads_a_tree = any("." not in number for number in term.trees)
    return heads_a_tree or term.kind is Kind.METHOD or term.renown > _MOST_RENOWN


def _key(item: ItemText) -> str:
    return ", ".join(option.text for option in item.keyed)


def _as_title(mention: str) -> str:
    """Without an abbreviation in brackets. A name such as cAMP keeps its case."""
    name = mention.partition(" (")[0]
    return name.capitalize() if name.islower() else name
