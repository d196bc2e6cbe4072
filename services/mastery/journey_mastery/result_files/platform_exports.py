"""Results as exam platforms save them, with a row for each student, brought into one shape."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import pairwise

from journey_files.spreadsheets.grids import Grid, UnreadableTable
from journey_files.text.characters import fold_heading
from journey_mastery.result_files.columns import (
    NO_QUESTION,
    NOT_ASKED,
    QuestionColumn,
    cell_at,
    column_of,
    options_in,
    question_in,
    score_cell,
)
from journey_mastery.result_files.exam_forms import ExamForm, ResultRows, combine_forms, form_name
from journey_mastery.result_files.score_cells import as_number

KeysByForm = Mapping[str, Mapping[str, str]]
"""By form, and then by the item's folded name."""

_HEADER_WITHIN = 50
_LABEL = re.compile(
    r"""(?: (?: form | version ) \s (?P<before> \w{1,3} ) \s )?
    (?: (?P<key> (?:answer\s?)? key | correct (?: \s answers? )? )
      | (?P<points> points \s possible | possible \s points | out \s of
          | max (?:imum)? \.? \s (?: points | score | marks? ) )
      | (?P<order> (?: (?: question | item ) \s )? order | (?: question | item ) \s ids? )
      | (?: (?: overall | group | class ) \s )? (?: average | mean | median ) (?: \s \( \d+ \) )?
      | (?: st(?:andar)?d\.? \s? dev (?:iation)? | (?: % | percent ) \s? correct | difficulty )
      | (?: grand \s )? totals? | sum
    )
    (?: [\s(:-]+ (?: (?: form | version ) \s )? (?P<after> [a-z] | \d{1,2} ) \)? )? :?""",
    re.IGNORECASE | re.VERBOSE,
)
_LONGEST_LABEL = 40
_ABOUT_A_PERSON = re.compile(r"name$|id$|^id number|^student|e-?mail", re.IGNORECASE)
_KEY = re.compile(r"[a-z]|\d{1,2}(?:\.0)?|\(?[A-Z](?:[,/|; ]{0,2}[A-Z]){0,4}\)?")
# It heads a column in a file with a row for each answer, which needs no more reshaping.
_ITEM = re.compile(r"(?:item|question)s?(?:[\s_-]?(?:id|title))?|qid", re.IGNORECASE)
_EXAM = re.compile(r"(?:exam|assessment)(?: name)?|test|quiz", re.IGNORECASE)
_ATTEMPT = re.compile(r"attempt(?: number| #)?", re.IGNORECASE)
_STARTED = re.compile(r"started(?: on)?", re.IGNORECASE)
_STATE = re.compile(r"state|status", re.IGNORECASE)
_UNFINISHED = frozenset({"in progress", "never submitted", "overdue"})
_TIME_FORMATS = [
    f"{day} {time}"
    for day in ("%d %B %Y", "%B %d %Y", "%Y-%m-%d")
    for time in ("%I:%M %p", "%H:%M", "%H:%M:%S")
]
_TEST_STUDENT = frozenset({"Test Student", "Student, Test"})
_CANVAS_QUESTION = re.compile(r"(\w+): .*", re.DOTALL)
_ZIPGRADE_COLUMN = re.compile(r"(?P<part>stu|prikey|altkey|points|mark)(?P<number>\d+)")
_ZIPGRADE_LONG_COLUMN = re.compile(r"#(?P<number>\d+)(?P<part>[a-z]+)")
_ZIPGRADE_PARTS = {
    "studentresponse": "stu",
    "primaryanswer": "prikey",
    "pointsearned": "points",
    "pointspossible": "possible",
}


def normalise_export(
    grid: Grid, keys: KeysByForm | None = None, pools_scores: bool = False
) -> Grid:
    """Rows that are no student's are emptied, so that the others keep their numbers."""
    if header := _scanner_header(grid.rows):
        grid = grid._replace(rows=[header, *grid.rows], added_rows=1)
    top = 0 if grid.added_rows else _header_line(grid.rows)
    if top is None:
        return grid
    results = ResultRows(list(grid.rows[top]), {})
    rows = list(grid.rows)
    people = [place for place, name in enumerate(results.header) if _ABOUT_A_PERSON.search(name)]
    labelled = []
    for line, cells in enumerate(grid.rows):
        if cells == grid.rows[top]:
            rows[line] = []
        elif label := _label_of(cells, results.header, people):
            labelled.append((label, cells))
            rows[line] = []
        elif line > top and any(cells):
            results.rows[line - grid.added_rows] = list(cells)
            rows[line] = []
    if column_of(_ITEM, results.header) is None:
        _without_trials(results, people)
        _from_canvas(results)
        _from_zipgrade(results)
        for label, cells in labelled:
            _take_labelled(results, label, cells)
        _take_keys(results, keys or {})
        combine_forms(results, pools_scores)
    rows[top] = results.header
    for line, cells in results.rows.items():
        rows[line + grid.added_rows] = cells
    return grid._replace(rows=rows, remarks=results.remarks)


def _first_filled(cells: Sequence[str]) -> str:
    return next(filter(None, cells), "")


def _as_label(text: str) -> re.Match[str] | None:
    return _LABEL.fullmatch(text) if len(text) <= _LONGEST_LABEL else None


def _header_line(rows: Sequence[Sequence[str]]) -> int | None:
    top: dict[int, int] = {}
    for line, cells in enumerate(rows[:_HEADER_WITHIN]):
        label = _as_label(_first_filled(cells))
        # "Question ID" also heads a column, in a file with a row for each answer.
        if any(cells) and (label is None or (label["order"] and not any(top.values()))):
            top[line] = sum(map(bool, cells))
    fullest = max(top.values(), default=0)
    return next((line for line, filled in top.items() if filled >= max(2, fullest - 1)), None)


def _label_of(
    cells: Sequence[str], header: Sequence[str], people: Sequence[int]
) -> re.Match[str] | None:
    """Of a row of keys, points or averages. `people` are the columns that say who a student is.

    A student may be called Key, but then has more than that word in those columns.
    """
    about = [cell for place in people if (cell := cell_at(cells, place)).strip("0")]
    label = next(filter(None, map(_as_label, [*about, _first_filled(cells)])), None)
    heading = cell_at(header, cells.index(label[0])).lower() if label else ""
    if label is None or label[0].lower() == heading:
        return None
    is_name = "name" in heading and "quiz" not in heading
    return None if is_name and not all(map(_as_label, about)) else label


def _take_labelled(results: ResultRows, label: re.Match[str], cells: Sequence[str]) -> None:
    named = label["before"] or label["after"] or cell_at(cells, results.form_column)
    if not any(label[kind] for kind in ("key", "points", "order")):
        return
    form = results.forms[form_name(named)]
    for place, (heading, cell) in enumerate(zip(results.header, cells, strict=False)):
        if not (heading and cell) or cell == label[0] or NO_QUESTION.fullmatch(heading):
            continue
        if label["key"] and _KEY.fullmatch(cell):
            _set_key(form, place, options_in(cell), heading)
        elif label["points"] and (points := _points_in(cell)):
            form.points[place] = points
        elif label["order"]:
            form.order[place] = cell


def _points_in(cell: str) -> str:
    points = None if cell.isalpha() else as_number(cell)
    return "" if points is None else repr(points).removesuffix(".0")


def _set_key(form: ExamForm, place: int, key: tuple[str, ...], heading: str) -> None:
    if form.keys.setdefault(place, key) != key:
        raise UnreadableTable(
            f"The file gives two keys for {question_in(heading).name}. If they are for different "
            'forms, name the form of each key and of each student in a column "Form".'
        )


def _take_keys(results: ResultRows, keys: KeysByForm) -> None:
    names = [fold_heading(question_in(heading).name) for heading in results.header]
    for form, form_keys in keys.items():
        given = {
            place: options_in(form_keys[name])
            for place, name in enumerate(names)
            if name in form_keys
        }
        results.forms[form].keys |= given


def _without_trials(results: ResultRows, people: Sequence[int]) -> None:
    """Canvas lists the teacher's own trial, and it and Moodle list each of a student's attempts."""
    attempt = column_of(_ATTEMPT, results.header)
    exam = column_of(_EXAM, results.header)
    started = column_of(_STARTED, results.header)
    state = column_of(_STATE, results.header)
    attempts: dict[tuple[str, ...], dict[int, tuple[bool, float]]] = defaultdict(dict)
    for line, cells in list(results.rows.items()):
        person = tuple(cell_at(cells, place) for place in people)
        if _TEST_STUDENT.intersection(person):
            del results.rows[line]
            results.remarks.append(f"Row {line + 1} is the test student's, and is left out.")
        elif any(person) and (
            order := as_number(cell_at(cells, attempt)) or _timestamp(cell_at(cells, started))
        ):
            is_unfinished = cell_at(cells, state).lower() in _UNFINISHED
            attempts[*person, cell_at(cells, exam)][line] = is_unfinished, order
    firsts = {sitter: min(tries.values()) for sitter, tries in attempts.items()}
    later = [
        line for sitter, tries in attempts.items() for line in tries if tries[line] > firsts[sitter]
    ]
    for line in later:
        del results.rows[line]
    if later:
        results.remarks.append(
            f"Only a student's first attempt counts. Rows of later ones, left out: {len(later):,}."
        )


def _timestamp(cell: str) -> float | None:
    """Moodle does not number attempts, and its rows may be sorted by any column."""
    written = " ".join(cell.replace(",", " ").split())
    for time_format in _TIME_FORMATS if written else ():
        with suppress(ValueError):
            return datetime.strptime(written, time_format).replace(tzinfo=UTC).timestamp()
    return None


def _scanner_header(rows: Sequence[Sequence[str]]) -> list[str] | None:
    """Makes the header that a scanner's file lacks. Three cells come before the letters.

    They are an id, the form and an empty one, or under a row of keys a name, an id and a total.
    """
    filled = [cells for cells in rows[:_HEADER_WITHIN] if any(cells)]
    # A title may stand above.
    scanned = [cells for cells in filled if sum(map(bool, cells)) > 1]
    if not scanned or any(
        len(cells) < 4 or not all(map(_is_marks, cells[3:])) for cells in scanned
    ):
        return None
    questions = [f"Q{number}" for number in range(1, max(map(len, rows)) - 2)]
    if all(_is_id(cells[0]) and len(cells[1]) <= 1 and not cells[2] for cells in scanned):
        return ["Student", "Form", "", *questions]
    key, *students = scanned
    if _as_label(_first_filled(key)) and all(_is_id(cells[1]) for cells in students):
        return ["Name", "Student", "Total", *questions]
    return None


def _is_id(cell: str) -> bool:
    return any(map(str.isdigit, cell)) or _as_label(cell) is not None


def _is_marks(cell: str) -> bool:
    return re.fullmatch(r"[A-Za-z,()*\- ]{0,7}", cell) is not None


def _from_canvas(results: ResultRows) -> None:
    """Canvas gives a column of the answers' words, and then one of scores, headed by the points.

    A question that a student was not given, as one drawn from a group, has no score at all.
    """
    for place, (heading, following) in enumerate(pairwise(list(results.header))):
        question = _CANVAS_QUESTION.fullmatch(heading)
        if question and (points := _points_in(following)):
            is_survey = points == "0"
            scores = "" if is_survey else QuestionColumn(question[1], points, ()).heading
            results.header[place : place + 2] = "", scores
            for cells in results.rows.values():
                if cells[place : place + 2] == ["", ""]:
                    cells[place + 1] = NOT_ASKED


def _from_zipgrade(results: ResultRows) -> None:
    """ZipGrade gives the option chosen, the key, the points and the mark side by side."""
    questions: dict[str, dict[str, int]] = defaultdict(dict)
    for place, heading in enumerate(results.header):
        joined = re.sub(r"[\s_]", "", heading.lower())
        if column := _ZIPGRADE_COLUMN.fullmatch(joined) or _ZIPGRADE_LONG_COLUMN.fullmatch(joined):
            questions[column["number"]][_ZIPGRADE_PARTS.get(column["part"], column["part"])] = place
    if not questions or any("stu" not in places for places in questions.values()):
        return
    form_column = results.form_column
    forms = {line: form_name(cell_at(cells, form_column)) for line, cells in results.rows.items()}
    for number, places in questions.items():
        for part, place in places.items():
            results.header[place] = f"Q{number}" if part == "stu" else ""
        earned = (as_number(cell_at(row, places.get("points"))) for row in results.rows.values())
        most = max(filter(None, earned), default=1)
        for line, cells in results.rows.items():
            given = {part: cell_at(cells, place) for part, place in places.items()}
            if _KEY.fullmatch(key := given.get("prikey", "")):
                _set_key(results.forms[forms[line]], places["stu"], options_in(key), f"Q{number}")
            if (score := _zipgrade_score(given, most)) is not None:
                cells[places["stu"]] = score_cell(score)
    # Its own id is often left empty, and the school's is then another column.
    for place, heading in enumerate(results.header):
        if heading.lower().endswith("id") and not any(
            cell_at(cells, place) for cells in results.rows.values()
        ):
            results.header[place] = ""


def _zipgrade_score(given: Mapping[str, str], most: float) -> float | None:
    """Where one key would not give it: another answer was accepted, or several were asked for."""
    key = given.get("prikey", "")
    earned = as_number(given.get("points", ""))
    if earned is None:
        return float(given["stu"] == key) if len(key) > 1 else None
    score = earned / (as_number(given.get("possible", "")) or most)
    is_usual = len(key) == 1 and score == (given["stu"] == key)
    return None if is_usual else score
