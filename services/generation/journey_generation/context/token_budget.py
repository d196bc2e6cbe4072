"""Fits the evidence for one item into its budget of tokens, and draws its patient."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar
from uuid import UUID

from journey_contracts.concepts import TaughtConcept, VerifiedPassage, VerifiedTeaching
from journey_contracts.token_count import TOKEN, count_tokens
from journey_generation.context.graph_context import GraphContext
from journey_generation.runs.run import Case, Context, Neighbour, Plan

T = TypeVar("T")

# Distractors come from neighbours and paths, so a much-taught concept must not crowd them out.
_SHARE_OF_NEIGHBOURS = 0.2
_SHARE_OF_PATHS = 0.1
_SHARE_OF_BRIEF = 0.06
_SETTINGS = (
    *("a primary care office", "an emergency department", "a hospital ward", "a rural clinic"),
    *("a specialist's clinic", "an urgent care center", "a preoperative assessment"),
)
# The starts of nine bands of seven years, in an order that keeps neighbours apart.
_AGES = (19, 47, 75, 33, 61, 26, 54, 68, 40)


def case_for(family: UUID, variation: int) -> Case:
    """The lists have lengths with no common factor, so a batch repeats a patient after 126."""
    turn = random.Random(str(family)).randrange(126) + variation
    return Case(
        age=_AGES[turn % len(_AGES)] + random.Random(f"{family} {turn}").randrange(7),
        sex=("female", "male")[turn % 2],
        setting=_SETTINGS[turn % len(_SETTINGS)],
    )


def neighbour(concept: TaughtConcept) -> Neighbour:
    return Neighbour(link=concept.links[0], type=concept.type, sentence=concept.passages[0].quote)


def in_graph_order(teaching: VerifiedTeaching, near: Sequence[UUID]) -> list[UUID]:
    """The concept's own chunks, and then its neighbours' by the closeness of their tie."""
    places = {concept: place for place, concept in enumerate(near)}
    related = sorted(teaching.related, key=lambda concept: places.get(concept.id, len(places)))
    chunks = (
        passage.chunk for concept in (teaching.concept, *related) for passage in concept.passages
    )
    return list(dict.fromkeys(chunks))


def fit_context(
    plan: Plan,
    planned_from: Sequence[VerifiedPassage],
    teaching: VerifiedTeaching,
    graph: GraphContext,
    ranking: Sequence[UUID],
    budget: int,
) -> Context:
    """The passages that the plan rests on come first, and the rest in the order of the ranking."""
    places = defaultdict(lambda: len(ranking), {chunk: at for at, chunk in enumerate(ranking)})
    related = sorted(teaching.related, key=lambda concept: places[concept.passages[0].chunk])
    neighbours, used = _within(map(neighbour, related), _text_of, budget * _SHARE_OF_NEIGHBOURS)
    # A weak path never makes a key, so it has the last claim on the room.
    firm_first = sorted(graph.paths, key=lambda path: path.weak)
    paths, of_paths = _within(firm_first, lambda path: path.sentence, budget * _SHARE_OF_PATHS)
    briefs, of_brief = _within([graph.brief], str, budget * _SHARE_OF_BRIEF)
    room = budget - used - of_paths - of_brief
    ranked = sorted(teaching.concept.passages, key=lambda passage: places[passage.chunk])
    wanted = dict.fromkeys([*planned_from, *ranked])
    shortened = (_around_quote(passage, room // 3) for passage in wanted)
    passages, _ = _within(shortened, lambda passage: passage.text, room)
    return Context(
        plan=plan, passages=passages, neighbours=neighbours, paths=paths, brief="".join(briefs)
    )


def _text_of(other: Neighbour) -> str:
    return f"{other.link.concept_name} {other.sentence}"


def _within(parts: Iterable[T], text: Callable[[T], str], room: float) -> tuple[tuple[T, ...], int]:
    fitting = []
    used = 0
    for part in parts:
        if used + (size := count_tokens(text(part))) <= room:
            fitting.append(part)
            used += size
    return tuple(fitting), used


def _around_quote(passage: VerifiedPassage, most: int) -> VerifiedPassage:
    tokens = list(TOKEN.finditer(passage.text))
    if len(tokens) <= most:
        return passage
    before = count_tokens(passage.text[: max(passage.text.find(passage.quote), 0)])
    lead = max(0, most - count_tokens(passage.quote)) // 2
    first = max(0, min(before - lead, len(tokens) - most))
    text = passage.text[tokens[first].start() : tokens[first + most - 1].end()]
    return passage.model_copy(update={"text": text})
