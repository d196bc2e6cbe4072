"""A roster's rows as people. It adds and changes, and takes no one out of a course."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from uuid import UUID, uuid4

from journey_accounts.people.person import ADVISING, TEACHING, Person, with_or_without
from journey_contracts.addresses import is_email
from journey_contracts.courses import Course
from journey_contracts.roles import Role
from journey_files.tables import Column, Layout, Row, Table, folded

NAME = Column("Name", "Full name, Display name, Student name, Student")
FIRST = Column("First name", "Given name, First, Forename")
LAST = Column("Last name", "Surname, Family name, Last")
EMAIL = Column("Email", "Email address, Mail, School email, Student email", required=True)
ROLE = Column("Role", "User role, User type")
COURSES = Column("Courses", "Course codes, Course ID, Course number", longest=4000)
DIRECTS = Column("Directs", "Director of, Course director of", longest=4000)
ADVISORS = Column("Advisors", "Advisor email, Adviser, Adviser email", longest=4000)
SECTIONS = Column("Sections", "Section name", longest=4000)
ACTIVE = Column("Active", "Status")

_DIRECTOR = ("course director", "director", "course_director")
_ROLE_WORDS = {
    Role.ADMIN: ("admin", "administrator", "institution admin"),
    Role.FACULTY: ("faculty", "teacher", "instructor", "lecturer", "professor", *_DIRECTOR),
    Role.ADVISOR: ("advisor", "adviser"),
    Role.STUDENT: ("student", "learner"),
}
_ROLES = {word: role for role, words in _ROLE_WORDS.items() for word in words}
_ACTIVE = dict.fromkeys(("yes", "y", "true", "1", "active", "enrolled"), True) | dict.fromkeys(
    ("no", "n", "false", "0", "inactive", "deactivated", "withdrawn"), False
)
_OUTSIDE_ID = re.compile(r"(?:(.+?)[\s_-]+)?id|(net|sis|user|student|employee)id", re.IGNORECASE)
# These number a row's course or section, not its person.
_NOT_OF_PEOPLE = re.compile(r"course|section|term|role|class|advis", re.IGNORECASE)
_BRACKETED = re.compile(r"(?:[^<>]*<)?(?:mailto:)?([^<>]*)>?", re.IGNORECASE)
_ID_SUFFIX = " ID"


def _outside_id(heading: str) -> Column | None:
    if (named := _OUTSIDE_ID.fullmatch(heading)) and not _NOT_OF_PEOPLE.search(heading):
        return Column(folded((named[1] or named[2] or "school").replace("_", " ")) + _ID_SUFFIX)
    return None


_COLUMNS = (NAME, FIRST, LAST, EMAIL, ROLE, COURSES, DIRECTS, ADVISORS, ACTIVE, SECTIONS)
LAYOUT = Layout(_COLUMNS, "Roster, People", further=_outside_id)


@dataclass
class Roster:
    institution: UUID
    courses: Mapping[str, UUID]
    """By folded code."""
    role: Role | None = None
    """For a new person whose row names none."""
    course: UUID | None = None
    """For rows that name none."""

    def read(self, table: Table, known: Sequence[Person]) -> list[Person]:
        """Each person in the table, as they should be. One may have a row for each course."""
        self._by_email = {each.email: each for each in known}
        self._by_id = {pair: each.id for each in known for pair in each.outside_ids.items()}
        self._people = {each.id: each for each in known}
        self._stated: dict[tuple[UUID, Column], tuple[object, int]] = {}
        listed = [(row, person.id) for row in table.rows if (person := self._take(row))]
        # Afterwards, as an advisor's own row may come later.
        for row, person_id in listed:
            self._take_advisors(row, self._people[person_id])
        return [self._people[each] for each in dict.fromkeys(each for _, each in listed)]

    def _take(self, row: Row) -> Person | None:
        email = _address(row.needed(EMAIL))
        if not is_email(email):
            if row[EMAIL]:
                row.fault(EMAIL, f'"{row[EMAIL]}" is no e-mail address.')
            return None
        ids = {column: text for column, text in row.cells.items() if column not in _COLUMNS}
        outside = {column.heading.removesuffix(_ID_SUFFIX): text for column, text in ids.items()}
        name = " ".join((f"{row[FIRST]} {row[LAST]}" if not row[NAME] else row[NAME]).split())
        role = row.one_of(ROLE, _ROLES, "one of admin, faculty, course director, advisor, student")
        active = row.one_of(ACTIVE, _ACTIVE, "yes or no")
        matches = {self._by_id[pair] for pair in outside.items() if pair in self._by_id}
        matches |= {self._by_email[email].id} if email in self._by_email else set()
        if len(matches) > 1:
            both = " and ".join(sorted(self._people[each].email for each in matches))
            row.fault(EMAIL, f"The address and the ids belong to different people: {both}.")
            return None
        before = self._people[matches.pop()] if matches else self._new(row, name, email, role)
        if before is None:
            return None
        stated = {NAME: name, EMAIL: email, ROLE: role, ACTIVE: active, **ids}
        self._check_against_earlier_rows(row, before.id, stated)
        if role not in (None, before.role) or email != before.email:
            was = f"{before.role} {before.email}"
            row.remark(None, f"This changes {was} to {role or before.role} {email}.")
        person = before.in_role(role or before.role).changed(
            name=name or before.name,
            email=email,
            active=before.active if active is None else active,
            outside_ids=before.outside_ids | outside,
        )
        person = self._with_courses(row, person)
        self._people[person.id] = self._by_email[email] = person
        self._by_id |= dict.fromkeys(outside.items(), person.id)
        return person

    def _new(self, row: Row, name: str, email: str, role: Role | None) -> Person | None:
        role = role or self.role
        if not name:
            row.fault(NAME, "A new person needs a name.")
        if role is None:
            if not row[ROLE]:
                row.fault(ROLE, "A new person needs a role. Fill it in, or give `role` for all.")
            return None
        return Person(id=uuid4(), institution=self.institution, name=name, email=email, role=role)

    def _check_against_earlier_rows(
        self, row: Row, person: UUID, stated: Mapping[Column, object]
    ) -> None:
        for column, value in stated.items():
            if value not in (None, ""):
                said = folded(str(value))
                earlier, number = self._stated.setdefault((person, column), (said, row.number))
                if earlier != said:
                    row.fault(column, f"Row {number} has the same person, and differs here.")

    def _with_courses(self, row: Row, person: Person) -> Person:
        courses, directs = self._courses_in(row, COURSES), self._courses_in(row, DIRECTS)
        if self.course and not row[COURSES] and person.role is not Role.ADVISOR:
            courses = {self.course}
        if folded(row[ROLE]) in _DIRECTOR and not directs:
            directs = courses
        if directs and person.role not in TEACHING:
            row.fault(DIRECTS, "Only faculty direct a course.")
        if courses and person.role is Role.ADVISOR:
            row.remark(COURSES, "An advisor has no courses, so these are left out.")
            return person
        return person.changed(
            courses=tuple(sorted({*person.courses, *courses, *directs})),
            directs=tuple(sorted({*person.directs, *directs})),
            sections=person.sections | self._sections(row, person, courses),
        )

    def _sections(self, row: Row, person: Person, courses: set[UUID]) -> dict[UUID, str]:
        """One name for all of the row's courses, or a list such as "CV-1: A; REN-1: B"."""
        if not row[SECTIONS] or person.role is not Role.STUDENT:
            return {}
        pairs = [part.partition(": ") for part in row[SECTIONS].split("; ")]
        named = {self.courses.get(folded(code)): name for code, _, name in pairs}
        if None in named:
            return dict.fromkeys(courses, row[SECTIONS][:255])
        return {it: name[:255] for it in (*courses, *person.courses) if (name := named.get(it))}

    def _courses_in(self, row: Row, column: Column) -> set[UUID]:
        found = set()
        for code in row.listed(column, lambda text: folded(text) in self.courses):
            if course := self.courses.get(folded(code)):
                found.add(course)
            else:
                row.fault(column, f'There is no course "{code}". Import the courses first.')
        return found

    def _take_advisors(self, row: Row, student: Person) -> None:
        advisors = student.advisors
        for written in row.listed(ADVISORS):
            listed = self._by_email.get(_address(written))
            if student.role is not Role.STUDENT:
                row.fault(ADVISORS, "Only a student has advisors.")
            elif listed is None or self._people[listed.id].role not in ADVISING:
                row.fault(ADVISORS, f'"{written}" is not the address of an advisor or of faculty.')
            else:
                advisors = with_or_without(advisors, listed.id, True)
        self._people[student.id] = student.changed(advisors=advisors)


def _address(written: str) -> str:
    bare = _BRACKETED.fullmatch(written)
    return (bare[1] if bare else written).strip().lower()


def exported(people: Sequence[Person], courses: Sequence[Course]) -> Iterator[Sequence[object]]:
    """The header, and then the rows."""
    codes = {course.id: course.code for course in courses}
    emails = {person.id: person.email for person in people}
    systems = sorted({system for person in people for system in person.outside_ids})
    columns = NAME, EMAIL, ROLE, COURSES, DIRECTS, ADVISORS, ACTIVE, SECTIONS
    yield [*(column.heading for column in columns), *(each + _ID_SUFFIX for each in systems)]
    for person in people:
        yield [
            *(person.name, person.email, person.role),
            "; ".join(sorted(codes[each] for each in person.courses if each in codes)),
            "; ".join(sorted(codes[each] for each in person.directs if each in codes)),
            "; ".join(sorted(emails[each] for each in person.advisors)),
            "yes" if person.active else "no",
            "; ".join(sorted(f"{codes[it]}: {name}" for it, name in person.sections.items())),
            *(person.outside_ids.get(system) for system in systems),
        ]
