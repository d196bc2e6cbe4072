"""What the importers share: the plans that a table touches, and how codes are written."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar
from uuid import UUID

from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.store import COURSES, load_plan, save_plan
from journey_files.imports.table_import import refuse_faults
from journey_files.spreadsheets.tables import Column, Row, Table
from journey_files.text.characters import fold_heading
from journey_runtime import Work, found

T = TypeVar("T")

COURSE = Column("Course", "Course code,Course number,Course ID,Course no,Course name,Course title")


def code_key(code: str) -> str:
    """ILO-3, ilo 3 and ILO03 are one code, and so are 7.1 and 7,1."""
    plain = re.sub(r"(?<=\d)[,_-](?=\d)", ".", fold_heading(code))
    plain = re.sub(r"(?<=\d)[,;/&\s]+(?=\d)", "+", plain)
    plain = re.sub(r"[^\w.+]|_|\.(?!\d)|(?<!\d)\.", "", plain)
    return re.sub(r"(?<![\d.])0+(?=\d)", "", plain)


class Lookup(dict[str, T]):
    """Finds a thing by its code as people write it, or by another name that only it has."""

    def __init__(self, codes: Mapping[str, T], names: Iterable[tuple[str, T]] = ()) -> None:
        super().__init__({fold_heading(code): thing for code, thing in codes.items()})
        self._loose: dict[str, list[T]] = {}
        for name, thing in (*codes.items(), *names):
            things = self._loose.setdefault(code_key(name), [])
            things += [] if thing in things else [thing]

    def find(self, written: str) -> T | None:
        loose = self._loose.get(code_key(written), [])
        return self.get(fold_heading(written), loose[0] if len(loose) == 1 else None)

    def listed_in(self, row: Row, column: Column, what: str) -> Iterator[T]:
        for written in row.listed(column, lambda cell: self.find(cell) is not None):
            halves = written.split(",")
            is_pair = len(halves) == 2 and all(map(self.find, halves))
            if is_pair and fold_heading(written) not in self:
                row.fault(column, f'"{written}" could be one code or two. Use "." or ";".')
            # Codes are also listed with only a slash, a word or a space between.
            for pieces in ([written], re.split(r"[/&]|\band\b", written), written.split()):
                things = [self.find(piece) for piece in pieces if piece.strip()]
                if things and None not in things:
                    yield from (thing for thing in things if thing is not None)
                    break
            else:
                row.fault(column, f'"{written}" is not {what}.')


async def rows_by_plan(
    work: Work, table: Table, default: UUID | None
) -> list[tuple[Plan, list[Row]]]:
    """A row that names no course goes on from the row above it."""
    courses = await COURSES.load(work)
    titles = [(course.title, key) for key, course in courses.items()]
    full_names = [(f"{course.code} {course.title}", key) for key, course in courses.items()]
    lookup = Lookup({course.code: key for key, course in courses.items()}, titles + full_names)
    course = default and found(courses.get(default), "course").id
    rows: dict[UUID, list[Row]] = {}
    for row in table.rows:
        if row[COURSE]:
            course = lookup.find(row[COURSE])
            if course is None:
                row.fault(COURSE, f'There is no course "{row[COURSE]}". Import courses first.')
        elif course is None and not table.faults:
            row.fault(COURSE, "This names no course. Fill it in, or choose a course for the file.")
        if course is not None:
            rows.setdefault(course, []).append(row)
    return [(await load_plan(work, course), course_rows) for course, course_rows in rows.items()]


async def save_plans(
    work: Work, table: Table, plans: Sequence[tuple[Plan | None, Plan, Row]]
) -> None:
    """Takes each plan as it was and as it is, with a row to blame if it has grown too large."""
    for _, plan, row in plans:
        if excess := plan.excess:
            row.fault(None, f"{plan.course.code} would have over {excess}.")
    refuse_faults(table)
    for before, plan, _ in plans:
        await save_plan(work, before, plan)


def require_agreement(
    first_cells: dict[Column, tuple[object, int]], row: Row, column: Column, value: object
) -> None:
    """Rows about one thing may repeat a cell, or leave it empty, but may not differ in it."""
    if value not in (None, ""):
        first, number = first_cells.setdefault(column, (value, row.number))
        if fold_heading(str(first)) != fold_heading(str(value)):
            row.fault(column, f'Row {number} has "{first}" for the same one. Make them agree.')
