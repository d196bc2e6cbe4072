"""Turns a clue into a question and its options."""

import re
from collections.abc import Sequence
from itertools import takewhile

from journey_generation.builtin_drafter.clues import Clue
from journey_generation.builtin_drafter.course_facts import COUNTABLE, Candidate, CourseFacts
from journey_generation.builtin_drafter.drug_mechanisms import mechanisms
from journey_terminology.kinds import Kind
from journey_terminology.names import fold, head_word
from journey_terminology.prose import english
from journey_terminology.prose.fragments import is_facet, uncapitalised
from journey_terminology.prose.phrases import genus, sentence_case
from journey_terminology.prose.statement import Form, Statement
from journey_terminology.prose.subjects import starts_with_verb
from journey_terminology.prose.tables import CELL_BREAK
from journey_text.sentences import without_asides

_ABSTRACT = {Kind.PROCESS, Kind.PATHWAY, Kind.MEASURE, Kind.FINDING, Kind.METHOD, Kind.OTHER}
_ROLES = english.word_set("source cause site result feature part step product means")
_ONLY_A_GENUS = re.compile(
    r"""
    (?: (?: an? | the ) \s )? (?: (?: class | classification | group | family | type ) \s of \s )?
    (?P<genus> [\w\s-]+? ) \s (?: that | which ) \s (?P<predicate> .+ )
    """,
    re.VERBOSE,
)
_ENOUGH_LETTERS = 100


def lead_in(clue: Clue, key: Candidate, distractors: Sequence[Candidate]) -> str:
    plural = clue.source.statement.plural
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


def option_text(candidate: Candidate, clue: Clue) -> str:
    """In the number that the question's verb has, so that grammar points to none of them."""
    if candidate.kind in COUNTABLE:
        plural = clue.source.statement.plural
        if candidate.kind is Kind.DRUG_CLASS and clue.form is not Form.DEFINITION:
            plural = True
        return sentence_case(english.in_number(candidate.name, plural))
    return candidate.name


def _noun(key: Candidate, distractors: Sequence[Candidate]) -> str:
    """The noun that all five names share, such as "valve", or else the noun of their kind."""
    spoken = key.name.split()[-1].lower()
    is_family = fold(spoken) == key.head and all(other.head == key.head for other in distractors)
    if is_family and key.kind is not Kind.DRUG_CLASS and english.is_everyday(spoken):
        return english.in_number(spoken, plural=False) if len(spoken) > 3 else str(key.kind)
    kinds = {key.kind, *(other.kind for other in distractors)}
    if len(kinds) == 1:
        return str(key.kind)
    return str(Kind.PROCESS if Kind.PROCESS in kinds else Kind.PROTEIN)


def key_reason(clue: Clue, key: Candidate) -> str:
    verdict = f"{key.name} {'fit' if key.plural else 'fits'} the description."
    return f"{verdict} {_teaching(key, clue.source.statement.quote, clue.source.passage.text)}"


def distractor_reason(other: Candidate, course: CourseFacts) -> str:
    # Its own definition or action shows the difference best.
    direct = [cited for cited in other.statements if not cited.statement.contextual]
    direct.sort(key=lambda cited: _telling(cited.statement), reverse=True)
    quotes = [(cited.statement.quote, cited.passage.text) for cited in direct]
    quotes += [(passage.quote, passage.text) for passage in other.passages]
    # A taught concept keeps its exact name here, as its option may be in another number.
    name = other.names[0] if other.passages else other.name
    if quotes:
        verdict = f"{name} {'do' if other.plural else 'does'} not fit."
        return f"{verdict} {_teaching(other, *quotes[0])}"
    kind = english.in_number(str(other.kind), other.plural)
    return f"{name} {'are' if other.plural else 'is a'} different {kind}{_filing(other, course)}."


def _telling(statement: Statement) -> tuple[bool, bool, int]:
    """A sentence reads better than a row of a table, and a fuller one says more."""
    in_prose = CELL_BREAK not in statement.quote
    return in_prose, statement.form is Form.DEFINITION, min(len(statement.body), _ENOUGH_LETTERS)


def _teaching(about: Candidate, quote: str, text: str) -> str:
    pronoun = "them" if about.plural else "it"
    if CELL_BREAK in quote:
        return f"A table in the course lists {pronoun} with {_cells(about, quote, text)}."
    of_pronoun = "" if about.named_in(fold(quote)) else f" of {pronoun}"
    return f"The course says{of_pronoun}: “{without_asides(quote)}.”"


def _cells(about: Candidate, row: str, text: str) -> str:
    """The row's other cells, each with its column's title if the table has any."""
    above = reversed(text.partition(row)[0].splitlines())
    header = [row, *takewhile(lambda line: CELL_BREAK in line, above)][-1].split(CELL_BREAK)
    cells = row.split(CELL_BREAK)
    if header == cells or len(header) != len(cells) or not any(map(is_facet, header)):
        header = [""] * len(cells)
    *first, last = [
        f"“{without_asides(cell)}”" + (f" under {title.strip()}" if title.strip() else "")
        for title, cell in zip(header, cells, strict=True)
        if cell.strip() and fold(cell) not in about.folded
    ] or ["no details"]
    return f"{', '.join(first)} and {last}" if first else last


def _filing(other: Candidate, course: CourseFacts) -> str:
    """Where MeSH puts it, under a heading that the key isn't under if there is one."""
    if other.term is None:
        return ""
    if other.kind is Kind.DRUG:
        above = mechanisms(other.term, course.vocabulary)
    else:
        above = course.vocabulary.parents(other.term.id)
    filed = [term for term in above if term.trees]
    filed.sort(key=lambda term: (term.id in course.key.ancestors, -term.renown, term.id))
    return f", classed under “{filed[0].name}”" if filed else ""
