"""Turns a clue into a question, and says why each option is right or wrong."""

import re
from collections.abc import Sequence

from journey_generation.recall.clues import Clue
from journey_generation.recall.course import Answer
from journey_generation.recall.distractors import COUNTABLE
from journey_generation.recall.rivals import mechanisms
from journey_terminology.kinds import Kind
from journey_terminology.prose import english
from journey_terminology.prose.fragments import uncapitalised
from journey_terminology.prose.phrases import genus, sentence_case
from journey_terminology.prose.sentences import plain
from journey_terminology.prose.statement import Form
from journey_terminology.vocabulary import Vocabulary

_ABSTRACT = {Kind.PROCESS, Kind.PATHWAY, Kind.MEASURE, Kind.FINDING, Kind.METHOD, Kind.OTHER}
_ONLY_A_GENUS = re.compile(r"(?:an?|the) (?P<genus>[\w -]+?) (?:that|which) (?P<predicate>.+)")


def lead_in(clue: Clue, key: Answer, distractors: Sequence[Answer]) -> str:
    plural = clue.said.statement.plural
    noun = _noun(key, distractors)
    text = uncapitalised(clue.text)
    if clue.form is Form.NOTE:
        return f"Which {noun} best matches the description “{text}”?"
    if clue.form is Form.PREDICATE:
        if key.kind is Kind.DRUG_CLASS and plural:
            return f"Drugs of which class {text}?"
        if noun == Kind.OTHER:
            return f"Which of the following {text}?"
        return f"Which {english.in_number(noun, plural)} {text}?"
    relative = _ONLY_A_GENUS.fullmatch(text)
    if relative and relative["genus"] == noun:
        return f"Which {noun} {relative['predicate']}?"
    if key.kind in _ABSTRACT or english.is_plural(genus(text)) != plural:
        return f"Which term refers to {text}?"
    return f"Which of the following {'are' if plural else 'is'} {text}?"


def option_text(answer: Answer, clue: Clue) -> str:
    """In the number that the question's verb has, so that grammar points to none of them."""
    if answer.kind in COUNTABLE:
        return sentence_case(english.in_number(answer.name, clue.said.statement.plural))
    return answer.name


def key_reason(clue: Clue) -> str:
    return f"{_teaches(clue.said.statement.quote, clue.said.passage.heading, None)}"


def distractor_reason(other: Answer, key: Answer, vocabulary: Vocabulary) -> str:
    contrast = f"The source gives this description for {_in_a_sentence(key)}."
    if other.passages:
        passage = other.passages[0]
        return f"{contrast} {_teaches(passage.quote, passage.heading, other)}"
    assert other.term, "an answer that is not taught comes from the vocabulary"
    above = mechanisms(other.term, vocabulary) or vocabulary.parents(other.term.id)
    filed = min(above, key=lambda term: (not term.trees, term.kind is not other.kind, term.id))
    return (
        f"{contrast} {other.name} is a different {other.kind}, "
        f"which the vocabulary lists under “{filed.name}”."
    )


def _teaches(quote: str, heading: str, about: Answer | None) -> str:
    if about:
        return f"Of {_in_a_sentence(about)}, the course says: “{plain(quote)}.”"
    title = heading.rpartition(" > ")[2]
    return f"{f'Under “{title}”, the' if title else 'The'} source says: “{plain(quote)}.”"


def _in_a_sentence(answer: Answer) -> str:
    return f"“{answer.name}”"


def _noun(key: Answer, distractors: Sequence[Answer]) -> str:
    """ "Which valve" if all five are valves, and otherwise the noun of their kind."""
    spoken = key.name.split()[-1].lower()
    is_family = all(other.head == key.head for other in distractors)
    if is_family and key.kind is not Kind.DRUG_CLASS and english.is_everyday(spoken):
        return english.in_number(spoken, plural=False) if len(spoken) > 3 else str(key.kind)
    kinds = {key.kind, *(other.kind for other in distractors)}
    if len(kinds) == 1:
        return str(key.kind)
    return str(Kind.PROCESS if Kind.PROCESS in kinds else Kind.PROTEIN)
