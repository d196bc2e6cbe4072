"""Says why each option is right or wrong, in the words of the course where it has any."""

from itertools import takewhile

from journey_generation.recall.clues import Clue
from journey_generation.recall.course import Answer, Course
from journey_generation.recall.drugs import mechanisms
from journey_terminology.kinds import Kind
from journey_terminology.names import fold
from journey_terminology.prose import english
from journey_terminology.prose.fragments import is_facet
from journey_terminology.prose.sentences import plain
from journey_terminology.prose.statement import Form, Statement
from journey_terminology.prose.tables import CELL_BREAK

_ENOUGH_LETTERS = 100


def key_reason(clue: Clue, key: Answer) -> str:
    verdict = f"{key.name} {'fit' if key.plural else 'fits'} the description."
    return f"{verdict} {_teaching(key, clue.said.statement.quote, clue.said.passage.text)}"


def distractor_reason(other: Answer, course: Course) -> str:
    # Its own definition or action shows the difference best.
    own = [said for said in other.said if not said.statement.contextual]
    own.sort(key=lambda said: _telling(said.statement), reverse=True)
    quotes = [(said.statement.quote, said.passage.text) for said in own]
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


def _teaching(about: Answer, quote: str, text: str) -> str:
    it = "them" if about.plural else "it"
    if CELL_BREAK in quote:
        return f"A table in the course lists {it} with {_cells(about, quote, text)}."
    of_it = "" if about.named_in(fold(quote)) else f" of {it}"
    return f"The course says{of_it}: “{plain(quote)}.”"


def _cells(about: Answer, row: str, text: str) -> str:
    """The row's other cells, each with its column's title if the table has any."""
    above = reversed(text.partition(row)[0].splitlines())
    header = [row, *takewhile(lambda line: CELL_BREAK in line, above)][-1].split(CELL_BREAK)
    cells = row.split(CELL_BREAK)
    if header == cells or len(header) != len(cells) or not any(map(is_facet, header)):
        header = [""] * len(cells)
    *first, last = [
        f"“{plain(cell)}”" + (f" under {title.strip()}" if title.strip() else "")
        for title, cell in zip(header, cells, strict=True)
        if cell.strip() and fold(cell) not in about.folded
    ] or ["no details"]
    return f"{', '.join(first)} and {last}" if first else last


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
    return f", classed under “{filed[0].name}”" if filed else ""
