"""Writes a recall item on a concept, or declines."""

import hashlib
from itertools import product

from journey_contracts.concepts import VerifiedTeaching
from journey_contracts.items import ItemContent, ItemStyle, Option, Source
from journey_generation.recall import reasons, wording
from journey_generation.recall.clues import Clue, clues
from journey_generation.recall.course import Answer, Course
from journey_generation.recall.distractors import DISTRACTORS, choose_distractors
from journey_generation.recall.giveaways import echoed_words, names_the_key, stands_out
from journey_generation.recall.standing import is_established, is_umbrella
from journey_runtime.failures import Hopeless
from journey_terminology.prose.mentions import mentions
from journey_terminology.vocabulary import Vocabulary


class Declined(Hopeless):
    """No fair item can be written from this teaching."""


def draft_recall(teaching: VerifiedTeaching, vocabulary: Vocabulary, seed: str) -> ItemContent:
    """The same teaching and seed always give the same item."""
    course = Course(teaching, vocabulary)
    key = course.key
    refusal = f"The built-in drafter can't write a fair question on “{teaching.concept.name}”"
    if is_umbrella(key, vocabulary) or not is_established(key, vocabulary):
        raise Declined(f"{refusal}: it is too broad to be the one right answer among five.")
    found = clues(course)
    if not found:
        raise Declined(
            f"{refusal}: no verified sentence describes it closely enough to stand alone as a "
            "question. Confirm a passage that defines it or says what it does."
        )
    discreet = [clue for clue in found if not _gives_away(clue, course)]
    if not discreet:
        raise Declined(f"{refusal}: each sentence that describes it gives its name away.")
    # Any clue with close distractors is better than the best clue with distant ones.
    for far, clue in product((False, True), discreet):
        distractors = choose_distractors(clue, course, far)
        if len(distractors) == DISTRACTORS and (item := _item(clue, distractors, course, seed)):
            return item
    raise Declined(
        f"{refusal}: there are not four options of the same kind that are clearly wrong. "
        "Confirm more concepts like it."
    )


def _gives_away(clue: Clue, course: Course) -> bool:
    key = course.key
    if any(term == key.term for _, term in mentions(clue.text, course.vocabulary)):
        return True
    # The main noun may be repeated where all the options will share it.
    allowed = {key.head} if " " in key.name else set()
    return names_the_key(key, clue.text) or bool(echoed_words(key, clue.text) - allowed)


def _item(clue: Clue, distractors: list[Answer], course: Course, seed: str) -> ItemContent | None:
    key = course.key
    right = Option(
        text=wording.option_text(key, clue), correct=True, reason=reasons.key_reason(clue, key)
    )
    wrong = [
        Option(
            text=wording.option_text(other, clue),
            correct=False,
            reason=reasons.distractor_reason(other, course),
        )
        for other in distractors
    ]
    if stands_out(right.text, [option.text for option in wrong]):
        return None
    passage = clue.said.passage
    source = Source(
        chunk=passage.chunk,
        document=passage.document,
        document_title=passage.document_title,
        heading=passage.heading,
        page=passage.page,
        slide=passage.slide,
        quote=clue.said.statement.quote,
    )
    lead_in = wording.lead_in(clue, key, distractors)

    def place(option: Option) -> bytes:
        return hashlib.sha256(f"{seed}\n{lead_in}\n{option.text}".encode()).digest()

    options = tuple(sorted((right, *wrong), key=place))
    return ItemContent(style=ItemStyle.RECALL, lead_in=lead_in, options=options, sources=(source,))
