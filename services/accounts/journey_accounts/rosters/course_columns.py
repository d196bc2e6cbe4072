"""The courses, terms and sections that a roster's row gives its person."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from uuid import UUID

from journey_accounts.enrolments import terms
from journey_accounts.rosters.columns import COURSES, DIRECTOR_WORDS, DIRECTS, ROLE, SECTIONS, TERM
from journey_contracts.courses import CourseChanged, CourseOffering
from journey_contracts.people import TEACHING, Person
from journey_contracts.roles import Role
from journey_files.spreadsheets.tables import Column, Row
from journey_files.text.characters import fold_heading

# Takes the reason why a row's change must be confirmed.
AddDoubt = Callable[[str], None]


@dataclass
class CourseColumns:
    courses: Mapping[UUID, CourseChanged]
    today: date
    course: UUID | None = None
    """For rows that name none."""
    term: UUID | None = None
    """For rows that name none. Without it, they are for each course's current term."""
    _remarked: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self._by_code = {fold_heading(state.code): key for key, state in self.courses.items()}

    def apply(self, row: Row, person: Person, doubt: AddDoubt) -> Person:
        """It adds, and takes no one out of a course."""
        courses = self._courses_in(row, COURSES)
        directs = self._courses_in(row, DIRECTS)
        if self.course and not row[COURSES] and person.role is not Role.ADVISOR:
            courses = [self.course]
        if fold_heading(row[ROLE]) in DIRECTOR_WORDS and not directs:
            directs = courses
        if directs and person.role not in TEACHING:
            row.fault(DIRECTS, "Only faculty direct a course.")
        if person.role is Role.STUDENT:
            return self._enrolled(row, person, courses, doubt)
        if person.role is Role.ADVISOR:
            if courses:
                row.remark(COURSES, "An advisor has no courses, so these are left out.")
            return person
        for key in dict.fromkeys([*courses, *directs]):
            if self._teaches_now(row, self.courses[key]):
                person = person.teaching(key, True, key in directs or key in person.directs)
        return person

    def _teaches_now(self, row: Row, course: CourseChanged) -> bool:
        offering = self._offering(row, course)
        if offering and terms.has_ended(course, offering, self.today):
            term = terms.term_name(offering)
            row.remark(TERM, f"{term} has ended, so this makes no one a teacher of {course.code}.")
            return False
        return True

    def _enrolled(self, row: Row, student: Person, courses: list[UUID], doubt: AddDoubt) -> Person:
        sections = self._sections(row, student, courses)
        for key in dict.fromkeys([*courses, *sections]):
            course = self.courses[key]
            offering = self._offering(row, course)
            if offering is None:
                continue
            ended = terms.has_ended(course, offering, self.today)
            earlier = {enrolment.offering for enrolment in student.enrolments_in(key)}
            if offering.id not in earlier and not (row[TERM] or self.term):
                self._question_the_term(row, course, earlier, doubt)
            section = student.section_in(offering.id)
            if key in sections:
                section = self._section(row, course, offering, sections[key], section)
            student = student.enrolled(course, offering.id, section, ended)
        return student

    def _question_the_term(
        self, row: Row, course: CourseChanged, earlier: set[UUID], doubt: AddDoubt
    ) -> None:
        current = terms.term_name(course.current_offering)
        for offering in course.offerings[:-1]:
            term = terms.term_name(offering)
            if offering.id in earlier:
                doubt(
                    f"They are on the roster of {course.code} for {term}, and would repeat it in "
                    f"{current}. If this is the older roster, say which term it is for."
                )
            if not terms.has_ended(course, offering, self.today):
                self._remark_once(
                    row,
                    f"{course.code} is still running in {term}, but rows that name no term are "
                    f"for {current}.",
                )

    def _offering(self, row: Row, course: CourseChanged) -> CourseOffering | None:
        if not (row[TERM] or self.term):
            return course.current_offering
        dated = [(offering, offering.term) for offering in course.offerings if offering.term]
        if not dated:
            self._remark_once(row, f"{course.code} has no term, so the roster's is left out.")
            return course.current_offering
        written = fold_heading(row[TERM])
        if written:
            found = [offering for offering, term in dated if fold_heading(term.name) == written]
            years = ((offering, fold_heading(term.school_year or "")) for offering, term in dated)
            found = found or [offering for offering, year in years if year == written]
        else:
            found = [offering for offering, term in dated if term.id == self.term]
        if len(found) == 1:
            return found[0]
        chosen = f'"{row[TERM]}"' if written else "The chosen term"
        names = ", ".join(term.name for _, term in dated)
        row.fault(
            TERM if written else None,
            f"{chosen} is not one of the terms of {course.code}, which are: {names}. "
            "Name one of them, or roll the course over first.",
        )
        return None

    def _sections(self, row: Row, student: Person, courses: list[UUID]) -> dict[UUID, str]:
        """One name for all of the row's courses, or a list such as "CV-1: A; REN-1: B"."""
        if not row[SECTIONS]:
            return {}
        pairs = [part.partition(":") for part in row[SECTIONS].split(";")]
        named = {self._by_code.get(fold_heading(code)): name.strip() for code, _, name in pairs}
        if None in named or not all(named.values()):
            if not courses:
                row.remark(SECTIONS, "The row names no course, so its section is left out.")
            return dict.fromkeys(courses, row[SECTIONS])
        return {key: named[key] for key in (*courses, *student.courses) if key in named}

    def _section(
        self,
        row: Row,
        course: CourseChanged,
        offering: CourseOffering,
        name: str,
        present: str | None,
    ) -> str | None:
        if section := terms.section_named(offering, name):
            return section
        # Canvas names a course's only section after the course.
        if fold_heading(name) not in map(fold_heading, (course.code, course.title, present or "")):
            row.fault(SECTIONS, terms.no_such_section(course, offering, name))
        return present

    def _courses_in(self, row: Row, column: Column) -> list[UUID]:
        found = []
        for code in row.listed(column, lambda text: fold_heading(text) in self._by_code):
            if course := self._by_code.get(fold_heading(code)):
                found.append(course)
            else:
                row.fault(column, f'There is no course "{code}". Import the courses first.')
        return found

    def _remark_once(self, row: Row, remark: str) -> None:
        if remark not in self._remarked:
            self._remarked.add(remark)
            row.remark(None, remark)
