"""Results as exam platforms save them, with a row for each student, brought into one shape.

There, a question has one column. Its heading gives the key and the points, if the file does.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from journey_files.grids import Grid, UnreadableTable

FORM = re.compile(r"(?:exam |test |key )?(?:form|version)", re.IGNORECASE)
# What stands beside the answers.
NO_QUESTION = re.compile(
    r"""(?: (?: student | user | examinee | candidate | person | respondent | learner | sis | first
              | last | full | sur | quiz | section | external | custom | zipgrade ) [\s_-]? )?
        (?: id | name | number | no | \# )
    | (?: total | raw | final | percent (?:age)? | grade | rank | duration | status | state ) \b .*
    | e-?mail .* | .* % | unnamed: \s 0 | section | course | group | class | attempt | letter
    | student | user | examinee | candidate | person | respondent | learner | score | pts
    | (?: earned | possible ) \s points | (?: n | num | \# ) \s? (?:in)?correct
    | (?: exam \s | test \s | key \s )? (?: form | version )""",
    re.IGNORECASE | re.VERBOSE,
)

_HEADER_WITHIN = 50
# Leaves room for the key and the points in what is read of a heading.
_LONGEST_NAME = 70
_NUMBER = re.compile(r"\d*[.,]?\d+")
_KEY_ROW = re.compile(r"(?:(?:answer )?key|correct(?: answers?)?):?", re.IGNORECASE)
_POINTS_ROW = re.compile(
    r"(?:points possible|possible points|max(?:imum)?\.? (?:points|score|marks?)|out of):?", re.I
)
_SUMMARY_ROW = re.compile(r"(?:(?:overall|group|class) )?(?:average|mean|median):?", re.IGNORECASE)
_ABOUT_A_PERSON = re.compile(r"name$|id$|^student|e-?mail", re.IGNORECASE)
_KEY = re.compile(r"[a-z]|\d{1,2}(?:\.0)?|[A-Z](?:[,/|; ]{0,2}[A-Z]){0,3}")
_HEADING = re.compile(
    r"""(?P<name> .*? )
    (?: \s+ / \s? (?P<slash> \d*[.,]?\d+ )
      | \s* \( (?P<bracket> \d*[.,]?\d+ ) \s? (?:pts?|points?) \) )?
    (?: \s \(key \s (?P<key> [^)]+ ) \) )?""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_MOODLE_NAME = re.compile(r"Q\. (\d+)")
_CANVAS_QUESTION = re.compile(r"(\w+): .*", re.DOTALL)
_ZIPGRADE_COLUMN = re.compile(r"(Stu|PriKey|AltKey|Points|Mark)(\d+)")


class Question(NamedTuple):
    name: str
    points: str
    """Empty if the file does not say."""
    keys: tuple[str, ...]


def question_in(heading: str) -> Question:
    parts = _HEADING.fullmatch(heading)
    assert parts is not None
    numbered = _MOODLE_NAME.fullmatch(parts["name"])
    return Question(
        name=f"Q{numbered[1]}" if numbered else parts["name"],
        points=parts["slash"] or parts["bracket"] or "",
        keys=tuple(re.findall(r"\d+(?:\.0)?|[A-Z]", (parts["key"] or "").upper())),
    )


def lacking_points(questions: Sequence[Question]) -> str | None:
    """Where a file gives the points of some questions, those of the rest can't be taken for 1."""
    lacking = [question.name for question in questions if not question.points]
    if 0 < len(lacking) < len(questions):
        return f"The points possible of {', '.join(lacking[:10])} are missing, or are no number."
    return None


def _heading(question: Question) -> str:
    points = f" /{question.points}" if question.points else ""
    key = f" (key {','.join(question.keys)})" if question.keys else ""
    return f"{question.name[:_LONGEST_NAME]}{points}{key}"


def plain_results(grid: Grid) -> Grid:
    """Rows that are no student's are emptied, so that the others keep their numbers."""
    if header := _scanner_header(grid.rows):
        broken_at = grid.broken_at
        return Grid(grid.sheet, [header, *grid.rows], broken_at, added_rows=1)
    rows = list(grid.rows)
    line = _header_line(rows)
    if line is None:
        return grid
    header = _from_zipgrade(_from_canvas(rows[line]), rows[line + 1 :])
    people = [place for place, heading in enumerate(header) if _ABOUT_A_PERSON.search(heading)]
    for place, cells in enumerate(rows):
        if cells == grid.rows[line]:
            rows[place] = []
        elif label := _label_of(cells, header, people):
            header = _with_row(header, label, cells)
            rows[place] = []
    rows[line] = header
    return grid._replace(rows=rows)


def _first_filled(cells: Sequence[str]) -> str:
    return next(filter(None, cells), "")


def _is_label(text: str) -> bool:
    return any(kind.fullmatch(text) for kind in (_KEY_ROW, _POINTS_ROW, _SUMMARY_ROW))


def _header_line(rows: Sequence[Sequence[str]]) -> int | None:
    top = {
        line: sum(map(bool, cells))
        for line, cells in enumerate(rows[:_HEADER_WITHIN])
        if any(cells) and not _is_label(_first_filled(cells))
    }
    fullest = max(top.values(), default=0)
    return next((line for line, filled in top.items() if filled >= max(2, fullest - 1)), None)


def _label_of(cells: Sequence[str], header: Sequence[str], people: Sequence[int]) -> str | None:
    """Of a row of keys, points or averages. `people` are the columns that say who a student is.

    A student may be called Key, and has more there than that.
    """
    about = [cells[place] for place in people if place < len(cells) and cells[place].strip("0")]
    label = next(filter(_is_label, [*about, _first_filled(cells)]), None)
    if label is None or label in header:
        return None
    is_name = "name" in "".join(header[cells.index(label) :][:1]).lower()
    return None if is_name and not all(map(_is_label, about)) else label


def _with_row(header: Sequence[str], label: str, cells: Sequence[str]) -> list[str]:
    headings = list(header)
    for place, (heading, cell) in enumerate(zip(header, cells, strict=False)):
        if not heading or NO_QUESTION.fullmatch(heading):
            continue
        question = question_in(heading)
        if _KEY_ROW.fullmatch(label) and cell != label and _KEY.fullmatch(cell):
            headings[place] = _heading(question._replace(keys=question_in(f" (key {cell})").keys))
        elif _POINTS_ROW.fullmatch(label) and _NUMBER.fullmatch(cell):
            headings[place] = _heading(question._replace(points=cell))
    return headings


def _scanner_header(rows: Sequence[Sequence[str]]) -> list[str] | None:
    """A scanner writes none. Each row has an id, the form, an empty cell and then the letters."""
    filled = [cells for cells in rows[:_HEADER_WITHIN] if any(cells)]
    if filled and all(_is_scanned(cells) for cells in filled):
        questions = max(map(len, rows)) - 3
        return ["Student", "Form", "", *(f"Q{number + 1}" for number in range(questions))]
    return None


def _is_scanned(cells: Sequence[str]) -> bool:
    if len(cells) < 4:
        return False
    student, form, gap, *answers = cells
    has_id = any(character.isdigit() for character in student)
    return has_id and len(form) <= 1 and not gap and not any(map(_is_more_than_marks, answers))


def _is_more_than_marks(cell: str) -> bool:
    return not re.fullmatch(r"[A-Za-z,()*\- ]{0,7}", cell)


def _from_canvas(header: Sequence[str]) -> list[str]:
    """It gives a column of the answers' words, and then one of scores, headed by the points."""
    headings = list(header)
    for place, (heading, following) in enumerate(pairwise(header)):
        question = _CANVAS_QUESTION.fullmatch(heading)
        if question and _NUMBER.fullmatch(following):
            headings[place : place + 2] = "", _heading(Question(question[1], following, ()))
    return headings


def _from_zipgrade(header: Sequence[str], body: Sequence[Sequence[str]]) -> list[str]:
    """It gives the option chosen, the key, the points and the mark side by side."""
    if "Stu1" not in header or "PriKey1" not in header:
        return list(header)
    keys: dict[str, set[str]] = {}
    for place, heading in enumerate(header):
        if (column := _ZIPGRADE_COLUMN.fullmatch(heading)) and column[1] == "PriKey":
            cells = ("".join(cells[place : place + 1]) for cells in body)
            keys[column[2]] = set(filter(_KEY.fullmatch, cells))
    if any(len(own) > 1 for own in keys.values()):
        raise UnreadableTable(
            "The file holds several versions of the quiz, with different keys. "
            "Save each version's students as a file of their own."
        )
    headings = list(header)
    for place, heading in enumerate(header):
        if column := _ZIPGRADE_COLUMN.fullmatch(heading):
            question = Question(f"Q{column[2]}", "", tuple(keys.get(column[2], ())))
            headings[place] = _heading(question) if column[1] == "Stu" else ""
    return headings
