"""Courses, with the hierarchy above them, their terms and their sections."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Self
from uuid import UUID, uuid4

from journey_contracts.base import Model
from journey_contracts.courses import OfferedTerm
from journey_curriculum.courses.store import course_states, offered_term
from journey_curriculum.hierarchy.schemas import Unit, UnitKind
from journey_curriculum.hierarchy.store import UNITS
from journey_curriculum.imports.ended_terms import PastTerms, warn_of_ended_term
from journey_curriculum.imports.hierarchy import LEVELS, TRACK, YEAR_ORDER, Hierarchy, path_to
from journey_curriculum.imports.plan_changes import is_other_topic
from journey_curriculum.imports.rows import Lookup, code_key, require_agreement, save_plans
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import CourseRecord, CourseSection, changed
from journey_curriculum.plans.store import COURSES, current_plans, load_plan, new_plan
from journey_curriculum.terms.schemas import AcademicTerm
from journey_curriculum.terms.store import TERMS, save_terms
from journey_curriculum.terms.term_order import term_order_problem
from journey_files.documents.html.cells import shown_text
from journey_files.imports.changes import Cells, Changes
from journey_files.imports.table_import import refuse_faults
from journey_files.spreadsheets.date_cells import DateOrder, dates_in
from journey_files.spreadsheets.tables import Column, Layout, Row, Table
from journey_files.text.characters import fold_heading
from journey_runtime import Work

CODE = Column("Code", "Course code,Course number,Course ID,Course no,Number,Course", required=True)
TITLE = Column("Title", "Course title,Course name,Name,Course", required=True)
TERM = Column("Term", "Semester,Term name")
SCHOOL_YEAR = Column("School year", "Academic year")
STARTS = Column("Term starts", "Term start date,Term begins")
ENDS = Column("Term ends", "Term end date")
SECTIONS = Column("Sections", "Section name", longest=4000)
COLUMNS = (
    CODE,
    TITLE,
    *LEVELS.values(),
    TRACK,
    TERM,
    SCHOOL_YEAR,
    STARTS,
    ENDS,
    SECTIONS,
    YEAR_ORDER,
)
LAYOUT = Layout(COLUMNS, "Courses,Course list", read_cell=shown_text)
_MOST_COURSES = 1000
_LONGEST_NAME = 255
_ENDED = "This term has ended. If the file is for a later term, give that another name."


class StatedCourse(Model):
    """What this table can say of a course."""

    course: CourseRecord
    term: UUID | None
    sections: dict[UUID, str]

    @classmethod
    def of(cls, plan: Plan) -> Self:
        sections = {section.id: section.name for section in plan.ordered_sections}
        return cls(course=plan.course, term=plan.offering.term, sections=sections)

    @property
    def fields(self) -> object:
        """Without who stated them."""
        return changed(self.course, stated_by=""), self.term, self.sections

    def cells(self, units: Mapping[UUID, Unit], terms: Mapping[UUID, AcademicTerm]) -> Cells:
        path = path_to(units, self.course.block)
        return {
            TITLE.heading: self.course.title,
            **{LEVELS[kind].heading: path[kind].name for kind in LEVELS if kind in path},
            TRACK.heading: self.course.track and units[self.course.track].name,
            TERM.heading: self.term and terms[self.term].name,
            SECTIONS.heading: list(self.sections.values()),
        }


async def apply_courses(
    work: Work, table: Table, changes: Changes, ended: PastTerms, order: DateOrder | None
) -> None:
    courses = Lookup({course.code: course.id for course in (await COURSES.load(work)).values()})
    grouped: dict[UUID | str, list[Row]] = defaultdict(list)
    for row in table.rows:
        if row.needed(CODE):
            grouped[courses.find(row[CODE]) or code_key(row[CODE]) or row[CODE]].append(row)
    if len(grouped) > _MOST_COURSES:
        table.rows[-1].fault(None, f"The table has over {_MOST_COURSES:,} courses. Split it.")
    refuse_faults(table)
    units = await UNITS.load(work)
    hierarchy = Hierarchy(units, work.actor)
    terms = await _apply_terms(work, table, changes, ended, dates_in(table, (STARTS, ENDS), order))
    cells = partial(StatedCourse.cells, units=units, terms=await TERMS.load(work))
    plans = []
    for rows in grouped.values():
        row = _merged(rows)
        known = courses.find(row[CODE])
        before = await load_plan(work, known) if known else None
        plan = before.copy() if before else await new_plan(work, row[CODE], row.needed(TITLE))
        block, track = hierarchy.place(row, plan.course.block, plan.course.track)
        title = row[TITLE] or plan.course.title
        course = changed(plan.course, title=title, block=block, track=track)
        if course != plan.course:
            plan.course = changed(course, stated_by=work.actor)
        if row[TERM]:
            await _set_term(work, plan, terms[fold_heading(row[TERM])], row)
        _add_sections(plan, rows, work.actor, is_new=before is None)
        doubt = None
        if before and is_other_topic(before.course.title, title):
            doubt = (
                f"{course.code} gets a wholly other title, and keeps its people, documents and "
                "questions. If it is another course, give it another code."
            )
        changes.record(
            *("courses", before and StatedCourse.of(before), StatedCourse.of(plan), cells),
            key=course.id,
            label=course.code,
            row=row.number,
            course=course.id,
            to_confirm=doubt,
        )
        if before:
            warn_of_ended_term(changes, ended, before)
        plans.append((before, plan, row))
    await hierarchy.save(work, changes)
    await save_plans(work, table, plans)


def _merged(rows: Sequence[Row]) -> Row:
    """A course may have a row for each of its sections."""
    first_cells: dict[Column, tuple[object, int]] = {}
    for row in rows:
        for column in (TITLE, *LEVELS.values(), TRACK, TERM, YEAR_ORDER):
            require_agreement(first_cells, row, column, row[column])
    cells = {column: str(value) for column, (value, _) in first_cells.items()}
    return Row(rows[0].table, rows[0].number, {CODE: rows[0][CODE], **cells})


async def _apply_terms(
    work: Work,
    table: Table,
    changes: Changes,
    ended: PastTerms,
    dates: Mapping[tuple[int, Column], datetime.date],
) -> dict[str, AcademicTerm]:
    before = {fold_heading(term.name): term for term in (await TERMS.load(work)).values()}
    terms: dict[str, AcademicTerm] = {}
    numbers: dict[str, int] = {}
    given: dict[str, dict[Column, tuple[object, int]]] = defaultdict(dict)
    for row in table.rows:
        if not (key := fold_heading(row[TERM])):
            continue
        term = terms.get(key) or before.get(key) or AcademicTerm(id=uuid4(), name=row[TERM])
        cells = {
            "school_year": (SCHOOL_YEAR, row[SCHOOL_YEAR]),
            "starts": (STARTS, dates.get((row.number, STARTS))),
            "ends": (ENDS, dates.get((row.number, ENDS))),
        }
        for column, value in cells.values():
            require_agreement(given[key], row, column, value)
        term = changed(term, **{name: value for name, (_, value) in cells.items() if value})
        if term.starts and term.ends and term.ends < term.starts:
            row.fault(ENDS, "The term ends before it starts.")
        terms[key] = term
        numbers.setdefault(key, row.number)
    news = [term for key, term in terms.items() if term != before.get(key)]
    for key, term in terms.items():
        changes.record(
            *("terms", before.get(key), term, _term_cells),
            key=term.id,
            label=term.name,
            row=numbers[key],
            to_confirm=_ENDED if term.id in ended.terms else None,
        )
    await save_terms(work, news)
    return terms


def _term_cells(term: AcademicTerm) -> Cells:
    return {
        SCHOOL_YEAR.heading: term.school_year,
        STARTS.heading: term.starts,
        ENDS.heading: term.ends,
    }


async def _set_term(work: Work, plan: Plan, term: AcademicTerm, row: Row) -> None:
    if plan.offering.term and plan.offering.term != term.id:
        (state,) = await course_states(work, [plan.course.id])
        present = await offered_term(work, plan.offering.term)
        stated = OfferedTerm(**dict(term))
        cure = f"Roll it over to {term.name} first."
        if await term_order_problem(work, state, stated, after=plan.offering.number):
            cure = f"It can't go back to {term.name}. Change or empty this cell."
        row.fault(TERM, f"{plan.course.code} is now in {present.name}. {cure}")
    plan.offering = changed(plan.offering, term=term.id)


def _add_sections(plan: Plan, rows: Sequence[Row], actor: str, *, is_new: bool) -> None:
    known = {fold_heading(section.name) for section in plan.sections.values()}
    names = {
        fold_heading(name): (name, row)
        for row in rows
        for name in row.listed(SECTIONS, lambda cell: fold_heading(cell) in known)
    }
    if is_new and names:
        plan.sections.clear()
        known.clear()
    for key, (name, row) in names.items():
        if len(name) > _LONGEST_NAME:
            row.fault(SECTIONS, f"A section's name has over {_LONGEST_NAME} characters.")
        elif key not in known:
            offering = plan.offering.id
            plan.put(CourseSection(id=uuid4(), offering=offering, name=name, stated_by=actor))


async def course_rows(work: Work) -> Iterator[Sequence[object]]:
    units = await UNITS.load(work)
    terms = await TERMS.load(work)

    def row(plan: Plan) -> Sequence[object]:
        course = plan.course
        path = path_to(units, plan.course.block)
        term = terms[plan.offering.term] if plan.offering.term else None
        return (
            *(course.code, course.title),
            *(path[kind].name if path else None for kind in LEVELS),
            units[course.track].name if course.track else None,
            *((term.name, term.school_year, term.starts, term.ends) if term else [None] * 4),
            "; ".join(section.name for section in plan.ordered_sections),
            path[UnitKind.YEAR].position if path else None,
        )

    return map(row, await current_plans(work, None))
