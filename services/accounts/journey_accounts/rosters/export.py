"""People as rows: those of an export, and those that a dry run shows."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from uuid import UUID

from journey_accounts.rosters.columns import (
    ACTIVE,
    ADVISORS,
    COURSES,
    DIRECTS,
    EMAIL,
    ID_SUFFIX,
    NAME,
    ROLE,
    SECTIONS,
    TERM,
    id_heading,
)
from journey_contracts.courses import CourseChanged
from journey_contracts.people import Person
from journey_contracts.roles import Role
from journey_contracts.students import Enrolment


class RosterWriter:
    def __init__(self, people: Sequence[Person], courses: Mapping[UUID, CourseChanged]) -> None:
        self._people = people
        self._emails = {person.id: person.email for person in people}
        self._courses = courses
        self._terms = {
            offering.id: offering.term
            for course in courses.values()
            for offering in course.offerings
            if offering.term
        }

    def cells(self, person: Person) -> dict[str, object]:
        is_student = person.role is Role.STUDENT
        enrolled = sorted(map(self._in_words, person.enrolments))
        return {
            NAME.heading: person.name,
            EMAIL.heading: person.email,
            ROLE.heading: person.role,
            ACTIVE.heading: person.active,
            COURSES.heading: enrolled if is_student else self._codes(person.courses),
            DIRECTS.heading: self._codes(person.directs),
            ADVISORS.heading: self._advisors(person),
            **{id_heading(system): text for system, text in sorted(person.outside_ids.items())},
        }

    def exported(
        self, course: UUID | None = None, offerings: Collection[UUID] | None = None
    ) -> tuple[list[str], list[list[object]]]:
        """The header and the rows. A student has a further row for each earlier term that runs."""
        systems = sorted({system for person in self._people for system in person.outside_ids})
        rows: list[list[object]] = [
            [
                *(person.name, person.email, person.role),
                self._codes(courses),
                self._codes([key for key in person.directs if key in courses]),
                self._advisors(person),
                "yes" if person.active else "no",
                "; ".join(sorted(sections)),
                *(person.outside_ids.get(system) for system in systems),
                term_name,
            ]
            for person in self._people
            for term_name, courses, sections in self._rows_of(person, course, offerings)
        ]
        fixed = NAME, EMAIL, ROLE, COURSES, DIRECTS, ADVISORS, ACTIVE, SECTIONS
        header = [*(column.heading for column in fixed), *(name + ID_SUFFIX for name in systems)]
        if any(term_name for *_, term_name in rows):
            return [*header, TERM.heading], rows
        return header, [cells for *cells, _ in rows]

    def _rows_of(
        self, person: Person, course: UUID | None, offerings: Collection[UUID] | None
    ) -> Iterator[tuple[str, list[UUID], list[str]]]:
        if offerings is None and person.role is not Role.STUDENT:
            if course is None or course in person.courses:
                yield "", [course] if course else list(person.courses), []
            return
        by_term: dict[str, list[Enrolment]] = {}
        if offerings is None and course is None:
            by_term[""] = []
        for enrolment in person.enrolments:
            is_wanted = (
                not enrolment.ended if offerings is None else enrolment.offering in offerings
            )
            if is_wanted and course in (None, enrolment.course):
                term = self._terms.get(enrolment.offering)
                is_current = enrolment.offering == self._courses[enrolment.course].current
                name = term.name if term and (offerings or not is_current) else ""
                by_term.setdefault(name, []).append(enrolment)
        for name, enrolments in by_term.items():
            sections = [
                f"{self._courses[enrolment.course].code}: {enrolment.section}"
                for enrolment in enrolments
                if enrolment.section
            ]
            yield name, [enrolment.course for enrolment in enrolments], sections

    def _in_words(self, enrolment: Enrolment) -> str:
        term = self._terms.get(enrolment.offering)
        parts = [term and term.name, enrolment.section and f"section {enrolment.section}"]
        more = ", ".join(part for part in parts if isinstance(part, str))
        code = self._codes([enrolment.course])
        return f"{code} ({more})" if more else code

    def _codes(self, courses: Sequence[UUID]) -> str:
        return "; ".join(sorted(self._courses[key].code for key in courses if key in self._courses))

    def _advisors(self, person: Person) -> str:
        return "; ".join(sorted(self._emails[advisor] for advisor in person.advisors))
