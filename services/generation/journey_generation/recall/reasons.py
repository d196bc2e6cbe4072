"""Says why each option is right or wrong, in the words of the course where it has any."""

from journey_generation.recall.clues import Clue
from journey_generation.recall.course import Answer, Course
from journey_generation.recall.drugs import mechanisms
from journey_terminology.kinds import Kind
from journey_terminology.prose.sentences import plain
from journey_terminology.prose.statement import Form, Statement
from journey_terminology.prose.tables import CELL_BREAK

_ENOUGH_LETTERS = 100


def key_reason(clue: Clue, key: Answer) -> str:
    return _quoting("the source", key, clue.said.statement.quote)


def distractor_reason(other: Answer, course: Course) -> str:
    contrast = f"The question describes “{course.key.name}”."
    # Its own definition or action shows the difference best.
    own = [said.statement for said in other.said if not said.statement.contextual]
    own.sort(key=_telling, reverse=True)
    quotes = [statement.quote for statement in own] + [each.quote for each in other.passages]
    if quotes:
        return f"{contrast} {_quoting('the course', other, quotes[0])}"
    return f"{contrast} {other.name} is a different {other.kind}{_filing(other, course)}."


def _telling(statement: Statement) -> tuple[bool, bool, int]:
    """A sentence reads better than a row of a table, and a fuller one says more."""
    in_prose = CELL_BREAK not in statement.quote
    return in_prose, statement.form is Form.DEFINITION, min(len(statement.body), _ENOUGH_LETTERS)


def _quoting(speaker: str, about: Answer, quote: str) -> str:
    return f"Of “{about.name}”, {speaker} says: “{plain(quote)}.”"


def _filing(other: Answer, course: Course) -> str:
    """Where MeSH puts it, under a heading that the key isn't under if there is one."""
    if other.term is None:
        return ""
    if other.kind is Kind.DRUG:
        above = mechanisms(other.term, course.vocabulary)
    else:
        above = course.vocabulary.parents(other.term.id)
    filed = [term for term in above if term.trees]
    filed.sort(key=lambda term: (term.id in course.key.ancestors, -term.renown, term.id))
    return f", listed under “{filed[0].name}”" if filed else ""
