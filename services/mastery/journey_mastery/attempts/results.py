"""An exam platform's results, with a row for each answer or for each student."""

import re
from collections import Counter
from collections.abc import Collection, Container, Iterator, Sequence
from typing import NamedTuple

from journey_files.tables import Column, Layout, Row, Table, folded
from journey_mastery.attempts.roster import STUDENT
from journey_mastery.cells import as_number, score_in

MOST_ANSWERS = 200_000

ITEM = Column("Item", "Item ID, Question ID, Question, QID, Question title")
OPTION = Column(
    "Option", "Response, Answer, Choice, Chosen, Selected, Answer selected", literal=True
)
SCORE = Column("Score", "Correct, Is correct, Points, Points earned, Result")
POSSIBLE = Column("Points possible", "Max points, Max score, Out of, Possible")
EXAM = Column("Exam", "Exam name, Assessment, Assessment name, Test, Quiz")
TIME = Column(
    "Time", "Timestamp, Answered at, Submitted at, Submitted, Date, Date taken, Exam date"
)

# What stands beside the answers in a row for each student.
_NO_ITEM = re.compile(
    r"""(?: student | first | last | full | user )? \s? name | e-?mail .* | section | course
    | group | (?: total | raw | final | percent (?:age)? | grade | rank | duration | status ) \b .*
    | .* %""",
    re.IGNORECASE | re.VERBOSE,
)
_LETTER = re.compile(r"(?:(?:option|choice) ?)?\(?([a-z])[.)]?", re.IGNORECASE)
_LEFT_OUT = re.compile(
    r"|[-–—*]|omit(?:ted)?|blank|skipped|unanswered|no (?:answer|response)", re.I
)
_KEY_ROW = re.compile(r"(?:answer )?key|correct(?: answers?)?|average|mean|points possible", re.I)


def _item_column(heading: str) -> Column | None:
    return None if _NO_ITEM.fullmatch(heading) else Column(heading, also="item", literal=True)


LAYOUT = Layout(
    (STUDENT, ITEM, OPTION, SCORE, POSSIBLE, EXAM, TIME),
    "Results, Responses, Answers",
    _item_column,
    most_rows=MOST_ANSWERS,
)


class Marked(NamedTuple):
    row: Row
    item: str
    option: str | None
    score: float | None


def marks_in(table: Table, items: Collection[str]) -> Iterator[Marked]:
    """`items` are the ids that the course's own are known by. Faults are left in the table."""
    spellings = Counter(map(folded, items))
    known = {folded(each): each for each in items if spellings[folded(each)] == 1}
    for mark in _marks(table, spellings.keys()):
        yield mark._replace(item=known.get(folded(mark.item), mark.item))


def _holds_answers(column: Column, rows: Sequence[Row], items: Container[str]) -> bool:
    """An empty column was not asked, and one of other words under no item's id is a remark."""
    cells = [row[column] for row in rows if row[column]]
    is_item = folded(column.heading) in items
    return any(is_item or _LETTER.fullmatch(it) or as_number(it) is not None for it in cells)


def _marks(table: Table, items: Container[str]) -> Iterator[Marked]:
    further = [column for column in table.headings if column not in LAYOUT.columns]
    rows = [row for row in table.rows if not _KEY_ROW.fullmatch(row[STUDENT])]
    read = [it for it in further if ITEM not in table.headings and _holds_answers(it, rows, items)]
    table.ignored += [table.headings[column] for column in further if column not in read]
    further = read
    if ITEM in table.headings:
        yield from map(_one_answer, rows)
    elif len(further) * len(rows) > MOST_ANSWERS:
        Row(table, 0, {}).fault(None, f"It holds over {MOST_ANSWERS:,} answers. Split it.")
    elif not further:
        Row(table, 0, {}).fault(None, 'It needs a column "Item", or a column for each item.')
    else:
        for row in rows:
            if any(row[column] for column in further):
                yield from (_cell(row, column) for column in further)
            else:
                row.remark(STUDENT, "This row has no answer, so the student counts as absent.")


def _one_answer(row: Row) -> Marked:
    item, letter = row.needed(ITEM), _LETTER.fullmatch(row[OPTION])
    option = letter[1].upper() if letter else None
    if row[SCORE]:
        return Marked(row, item, option, score_in(row, SCORE, row[POSSIBLE]))
    if OPTION not in row.table.headings:
        row.fault(SCORE, "This is empty, and no column gives the option that was chosen.")
    elif not letter and not _LEFT_OUT.fullmatch(row[OPTION]):
        row.fault(OPTION, f'"{row[OPTION]}" is no option\'s letter. Give that, or a score.')
    return Marked(row, item, option, None if option else 0)


def _cell(row: Row, column: Column) -> Marked:
    """A letter is the option chosen, and a number is a score."""
    if letter := _LETTER.fullmatch(row[column]):
        return Marked(row, column.heading, letter[1].upper(), None)
    score = 0 if _LEFT_OUT.fullmatch(row[column]) else score_in(row, column)
    return Marked(row, column.heading, None, score)
