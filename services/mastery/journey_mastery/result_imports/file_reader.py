"""An exam platform's results, with a row for each answer or for each student."""

import re
from collections import Counter
from collections.abc import Collection, Container, Iterator, Sequence
from operator import countOf
from typing import NamedTuple

from journey_contracts.items import LETTERS
from journey_files.spreadsheets.tables import Column, Layout, Row, Table
from journey_files.spreadsheets.workbooks.sheets import SheetDetail
from journey_files.text.characters import fold_heading
from journey_mastery.result_files.columns import (
    NO_QUESTION,
    NOT_ASKED,
    QuestionColumn,
    beside_the_questions,
    lacking_points,
    question_in,
    score_given,
)
from journey_mastery.result_files.platform_exports import normalise_export
from journey_mastery.result_files.score_cells import as_score, score_in
from journey_mastery.result_imports.roster import STUDENT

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

_LETTER = re.compile(r"(?:(?:option|choice) ?)?\(?([a-z])[.)]?", re.IGNORECASE)
_SEVERAL_LETTERS = re.compile(r"\(?[A-H](?:[,/|;+& ]{0,3}[A-H])+\)?|(?i:mult(?:i|iple)?)")
# An answer sheet's ovals may be numbered.
_BY_NUMBER = {str(number): letter for number, letter in enumerate(LETTERS, 1)}
_LEFT_OUT = re.compile(
    r"|[-–—*]|omit(?:ted)?|blank|skipped|unanswered|no (?:answer|response)", re.I
)
# With this many alike and none higher, a score of a half or less is the question's full points.
_FEWEST_TO_DOUBT = 10


def _item_column(heading: str) -> Column | None:
    if NO_QUESTION.fullmatch(heading):
        return None
    return Column(heading, also="item", literal=True)


LAYOUT = Layout(
    (STUDENT, ITEM, OPTION, SCORE, POSSIBLE, EXAM, TIME),
    "Results, Responses, Answers",
    _item_column,
    most_rows=MOST_ANSWERS,
    reshape=normalise_export,
    detail=SheetDetail.SCORES,
)


class FileAnswer(NamedTuple):
    row: Row
    item: str
    option: str | None
    score: float | None
    keys: tuple[str, ...] = ()
    """The file's own, which then gave the score."""


def whole_file(table: Table) -> Row:
    """It takes the faults and remarks that are about the file, and not about one row."""
    return Row(table, 0, {})


def read_answers(table: Table, items: Collection[str]) -> list[FileAnswer]:
    """`items` are the outside ids of the course's items. Faults are left in the table."""
    spellings = Counter(map(fold_heading, items))
    known = {fold_heading(name): name for name in items if spellings[fold_heading(name)] == 1}
    answers = list(_answers(table, spellings.keys()))
    # Of two spellings in one file, the first stands for both.
    for name in dict.fromkeys(answer.item for answer in answers):
        known.setdefault(fold_heading(name), name)
    _require_full_points(table, answers)
    return [answer._replace(item=known[fold_heading(answer.item)]) for answer in answers]


def _require_full_points(table: Table, answers: Sequence[FileAnswer]) -> None:
    earned = Counter(answer.score for answer in answers if answer.score)
    if len(earned) == 1 and earned.total() >= _FEWEST_TO_DOUBT and max(earned) <= 0.5:
        whole_file(table).fault(
            None,
            f"No score is above {max(earned):g}, so that may be a question's full points. "
            'Add a row or a column "Points possible", or write right and wrong as 1 and 0.',
        )


def _holds_answers(column: Column, rows: Sequence[Row], items: Container[str]) -> bool:
    """False for an empty column, and for free text under a heading that is no item's id."""
    cells = (row[column] for row in rows if row[column])
    is_item = fold_heading(question_in(column.heading).name) in items
    return any(
        is_item or _LETTER.fullmatch(cell) or (as_score(cell), score_given(cell)) != (None, None)
        for cell in cells
    )


def _questions(table: Table, items: Container[str]) -> dict[Column, QuestionColumn]:
    further = [column for column in table.headings if column not in LAYOUT.columns]
    questions = {
        column: question_in(column.heading)
        for column in further
        if ITEM not in table.headings and _holds_answers(column, table.rows, items)
    }
    beside = beside_the_questions(list(questions.values()))
    questions = {
        column: question
        for column, question in questions.items()
        if question.name not in beside or fold_heading(question.name) in items
    }
    table.ignored += [table.headings[column] for column in further if column not in questions]
    return questions


def _answers_in(table: Table, questions: Collection[Column]) -> int:
    not_asked = sum(countOf(row.cells.values(), NOT_ASKED) for row in table.rows)
    return len(questions) * len(table.rows) - not_asked


def _answers(table: Table, items: Container[str]) -> Iterator[FileAnswer]:
    questions = _questions(table, items)
    if ITEM in table.headings:
        yield from map(_one_answer, table.rows)
    elif _answers_in(table, questions) > MOST_ANSWERS:
        whole_file(table).fault(None, f"It holds over {MOST_ANSWERS:,} answers. Split it.")
    elif not questions:
        whole_file(table).fault(None, 'It needs a column "Item", or a column for each item.')
    else:
        if lacking := lacking_points(list(questions.values())):
            whole_file(table).fault(None, lacking)
        for row in table.rows:
            given = [column for column in questions if row[column] != NOT_ASKED]
            if any(row[column] not in ("", "-") for column in given):
                yield from (_cell(row, column, questions[column]) for column in given)
            else:
                row.remark(STUDENT, "This row has no answer, so the student counts as absent.")


def _is_double_mark(row: Row, column: Column) -> bool:
    if not _SEVERAL_LETTERS.fullmatch(row[column]):
        return False
    row.remark(column, f'"{row[column]}" marks several options, so it counts as wrong.')
    return True


def _one_answer(row: Row) -> FileAnswer:
    item = row.needed(ITEM)
    letter = _LETTER.fullmatch(row[OPTION])
    option = letter[1].upper() if letter else None
    if row[SCORE]:
        return FileAnswer(row, item, option, score_in(row, SCORE, row[POSSIBLE]))
    if OPTION not in row.table.headings:
        row.fault(SCORE, "This is empty, and no column gives the option that was chosen.")
    elif not (letter or _LEFT_OUT.fullmatch(row[OPTION]) or _is_double_mark(row, OPTION)):
        row.fault(OPTION, f'"{row[OPTION]}" is no option\'s letter. Give that, or a score.')
    return FileAnswer(row, item, option, None if option else 0)


def _cell(row: Row, column: Column, question: QuestionColumn) -> FileAnswer:
    """A letter is the option chosen. A number is a score, unless the key is a number too."""
    if letter := _LETTER.fullmatch(row[column]):
        option = letter[1].upper()
        score = float(option in question.keys) if question.keys else None
        return FileAnswer(row, question.name, option, score, question.keys)
    if _LEFT_OUT.fullmatch(row[column]) or _is_double_mark(row, column):
        return FileAnswer(row, question.name, None, 0)
    if row[column].startswith("(") and (score := score_given(row[column])) is not None:
        return FileAnswer(row, question.name, None, score)
    if question.keys and question.keys[0].isdigit():
        keys = tuple(filter(None, map(_BY_NUMBER.get, question.keys)))
        chosen = _BY_NUMBER.get(row[column].removesuffix(".0"))
        return FileAnswer(row, question.name, chosen, float(chosen in keys), keys)
    return FileAnswer(row, question.name, None, score_in(row, column, question.points))
