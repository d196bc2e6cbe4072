"""Turns a clue into a question and its options."""

import re
from collections.abc import Sequence

from journey_generation.recall.clues import Clue
from journey_generation.recall.course import COUNTABLE, Answer
from journey_terminology.kinds import Kind
from journey_terminology.names import fold, head_word
from journey_terminology.prose import english
from journey_terminology.prose.fragments import uncapitalised
from journey_terminology.prose.phrases import genus, sentence_case
from journey_terminology.prose.statement import Form
from journey_terminology.prose.subjects import starts_with_verb

_ABSTRACT = {Kind.PROCESS, Kind.PATHWAY, Kind.MEASURE, Kind.FINDING, Kind.METHOD, Kind.OTHER}
_ROLES = english.word_set("source cause site result feature part step product means")
_ONLY_A_GENUS = re.compile(
    r"""
    (?: (?: an? | the ) \s )? (?: (?: class | classification | group | family | type ) \s of \s )?
    (?P<genus> [\w\s-]+? ) \s (?: that | which ) \s (?P<predicate> .+ )
    """,
    re.VERBOSE,
)


def lead_in(clue: Clue, key: Answer, distractors: Sequence[Answer]) -> str:
    plural = clue.said.statement.plural
    noun = _noun(key, distractors)
    text = uncapitalised(clue.text)
    if clue.form is Form.NOTE:
        return (
            f"Which of the following {_asked(noun, False)} best matches the description “{text}”?"
        )
    if clue.form is Form.PREDICATE:
        return f"Which of the following {_asked(noun, plural)} {text}?"
    relative = _ONLY_A_GENUS.fullmatch(text)
    if relative and fold(relative["genus"]) in (noun, noun.removesuffix(" class")):
        number = english.is_plural(relative["genus"])
        if number == plural and starts_with_verb(relative["predicate"], plural):
            return f"Which of the following {_asked(noun, plural)} {relative['predicate']}?"
    role = head_word(genus(text)) in _ROLES
    if (key.kind in _ABSTRACT and not role) or english.is_plural(genus(text) or text) != plural:
        return f"Which term refers to {text}?"
    return f"Which of the following {'are' if plural else 'is'} {text}?"


def _asked(noun: str, plural: bool) -> str:
    if noun == Kind.DRUG_CLASS:
        return "drugs" if plural else "drug classes"
    return english.in_number(noun, plural=True)


def option_text(answer: Answer, clue: Clue) -> str:
    """In the number that the question's verb has, so that grammar points to none of them."""
    if answer.kind in COUNTABLE:
        plural = clue.said.statement.plural
        if answer.kind is Kind.DRUG_CLASS and clue.form is not Form.DEFINITION:
            plural = True
        return sentence_case(english.in_number(answer.name, plural))
    return answer.name


def _noun(key: Answer, distractors: Sequence[Answer]) -> str:
    """The noun that all five names share, such as "valve", or else the noun of their kind."""
    spoken = key.name.split()[-1].lower()
    is_family = fold(spoken) == key.head and all(other.head == key.head for other in distractors)
    if is_family and key.kind is not Kind.DRUG_CLASS and english.is_everyday(spoken):
        return english.in_number(spoken, plural=False) if len(spoken) > 3 else str(key.kind)
    kinds = {key.kind, *(other.kind for other in distractors)}
    if len(kinds) == 1:
        return str(key.kind)
    return str(Kind.PROCESS if Kind.PROCESS in kinds else Kind.PROTEIN)
