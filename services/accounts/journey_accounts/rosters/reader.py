"""A roster's rows as people: who each row is, and which of its changes must be confirmed."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID, uuid4

from journey_accounts.people.changes import is_same_name
from journey_accounts.privacy.store import address_mark
from journey_accounts.rosters.columns import (
    ACTIVE,
    ADVISORS,
    COLUMNS,
    EMAIL,
    FIRST,
    ID_SUFFIX,
    IS_ACTIVE,
    LAST,
    NAME,
    NOT_PEOPLE,
    ROLE,
    ROLES,
    UNNAMED_SYSTEM,
    address_in,
    id_heading,
    outside_id_in,
)
from journey_accounts.rosters.course_columns import CourseColumns
from journey_contracts.email_addresses import is_email
from journey_contracts.people import ADVISING, Person, with_or_without
from journey_contracts.roles import Role
from journey_contracts.students import outside_mark
from journey_files.spreadsheets.tables import Column, Row, Table
from journey_files.text.characters import fold_heading


class RosterEntry(NamedTuple):
    """Someone whom the import concerns."""

    row: Row | None
    """The first that names them. None for a student who only loses an advisor by it."""
    before: Person | None
    after: Person
    to_confirm: str | None


@dataclass
class RosterReader:
    institution: UUID
    course_columns: CourseColumns
    role: Role | None = None
    """For a new person whose row names none."""
    erased: Collection[UUID] = ()
    """The marks of erased students' addresses and outside ids."""

    def read(self, table: Table, known: Sequence[Person]) -> list[RosterEntry]:
        """Each person as they should be. One may have a row for each course."""
        stored = {person.id: person for person in known}
        self._people = dict(stored)
        self._by_email = {person.email: person.id for person in known}
        self._by_id = {pair: person.id for person in known for pair in person.outside_ids.items()}
        self._stated: dict[tuple[UUID, Column], tuple[object, int]] = {}
        self._doubts: dict[UUID, list[str]] = defaultdict(list)
        taken = [(row, person.id) for row in table.rows if (person := self._read_row(row))]
        first_rows: dict[UUID, Row | None] = {}
        # Afterwards, as an advisor's own row may come later.
        for row, key in taken:
            self._read_advisors(row, self._people[key])
            first_rows.setdefault(key, row)
        for key in self._drop_former_advisors():
            first_rows.setdefault(key, None)
        listed = []
        for key, first in first_rows.items():
            before = stored.get(key)
            after = self._people[key]
            doubts = [*(_changes_of_identity(before, after) if before else ()), *self._doubts[key]]
            to_confirm = " ".join(dict.fromkeys(doubts)) or None
            listed.append(RosterEntry(first, before, after, to_confirm))
        return listed

    def _read_row(self, row: Row) -> Person | None:
        name = " ".join((row[NAME] or f"{row[FIRST]} {row[LAST]}").split())
        email = address_in(row[EMAIL])
        if not is_email(email):
            if fold_heading(name) in NOT_PEOPLE:
                row.remark(None, f'"{name}" is no person, and is left out.')
            elif row.needed(EMAIL):
                row.fault(EMAIL, f'"{row[EMAIL]}" is no e-mail address.')
            return None
        role = row.one_of(ROLE, ROLES, "one of admin, faculty, course director, advisor, student")
        active = row.one_of(ACTIVE, IS_ACTIVE, "yes or no")
        ids = {column: outside_id_in(row, column) for column in row.cells if column not in COLUMNS}
        before = self._match_person(row, name, email, ids, role)
        if before is None:
            return None
        ids = self._without_others_ids(row, before, ids)
        stated = {NAME: name, EMAIL: email, ROLE: role, ACTIVE: active, **ids}
        self._check_against_earlier_rows(row, before.id, stated)
        outside = {_system(column): text for column, text in ids.items()}
        person = before.in_role(role or before.role).changed(
            name=name or before.name,
            email=email,
            active=before.active if active is None else active,
            outside_ids=before.outside_ids | outside,
        )
        if active is None and not person.active:
            row.remark(None, f"{email} is deactivated, and stays so.")
        doubts = self._doubts[person.id]
        if before.id not in self._people and self._was_erased(person):
            doubts.append("A student with this address or id was erased. This adds them anew.")
        enrolled = self.course_columns.apply(row, person, doubts.append)
        is_taken_for_student = role is None and self.role is Role.STUDENT
        if is_taken_for_student and person.role is not Role.STUDENT and enrolled != person:
            doubts.append("They are not a student here, so this makes them the course's teacher.")
        self._people[person.id] = enrolled
        self._by_email[email] = person.id
        self._by_id |= dict.fromkeys(outside.items(), person.id)
        return enrolled

    def _match_person(
        self, row: Row, name: str, email: str, ids: Mapping[Column, str], role: Role | None
    ) -> Person | None:
        """An id alone never makes a row someone's: a class list may number its rows 1, 2, 3."""
        holders = {column: self._holder(column, text) for column, text in ids.items()}
        if email in self._by_email:
            owner = self._people[self._by_email[email]]
            others = [holder for holder in holders.values() if holder and holder.id != owner.id]
            if others and name and not is_same_name(name, owner.name):
                return self._refuse_as_mixed(row, owner, others[0])
            return owner
        alike = {
            holder.id: holder
            for column, holder in holders.items()
            if holder
            if (is_same_name(name, holder.name) if name else _system(column) != UNNAMED_SYSTEM)
        }
        if len(alike) > 1:
            return self._refuse_as_mixed(row, *alike.values())
        return next(iter(alike.values()), None) or self._new(row, name, email, role)

    def _holder(self, column: Column, text: str) -> Person | None:
        key = self._by_id.get((_system(column), text))
        return self._people[key] if key else None

    def _refuse_as_mixed(self, row: Row, *people: Person) -> Person | None:
        both = " and ".join(sorted(person.email for person in people))
        row.fault(EMAIL, f"The address and the ids belong to different people: {both}.")
        return None

    def _without_others_ids(
        self, row: Row, person: Person, ids: Mapping[Column, str]
    ) -> dict[Column, str]:
        free = {}
        for column, text in ids.items():
            holder = self._holder(column, text)
            if holder is None or holder.id == person.id:
                free[column] = text
                continue
            row.remark(column, f"{text} stays the id of {holder.name}, {holder.email}.")
            if person.id not in self._people:
                # It is kept with this person's change, so it must not name the other.
                self._doubts[person.id].append(
                    f"Someone with another name and address has the {id_heading(_system(column))} "
                    f"{text}. This adds a new person, without that id. If they are one person, "
                    "change the address on their page first."
                )
        return free

    def _was_erased(self, person: Person) -> bool:
        marks = [outside_mark(self.institution, *pair) for pair in person.outside_ids.items()]
        marks.append(address_mark(self.institution, person.email))
        return any(mark in self.erased for mark in marks)

    def _new(self, row: Row, name: str, email: str, role: Role | None) -> Person | None:
        role = role or self.role
        if not name:
            row.fault(NAME, "A new person needs a name.")
        if role is None:
            if not row[ROLE]:
                row.fault(ROLE, "A new person needs a role. Fill it in, or choose one for all.")
            return None
        return Person(id=uuid4(), institution=self.institution, name=name, email=email, role=role)

    def _check_against_earlier_rows(
        self, row: Row, person: UUID, stated: Mapping[Column, object]
    ) -> None:
        for column, value in stated.items():
            if value not in (None, ""):
                folded = fold_heading(str(value))
                earlier, number = self._stated.setdefault((person, column), (folded, row.number))
                if earlier != folded:
                    row.fault(column, f"Row {number} has the same person, and differs here.")

    def _read_advisors(self, row: Row, student: Person) -> None:
        advisors = student.advisors
        for written in row.listed(ADVISORS):
            advisor = self._by_email.get(address_in(written))
            if student.role is not Role.STUDENT:
                row.fault(ADVISORS, "Only a student has advisors.")
            elif advisor is None or self._people[advisor].role not in ADVISING:
                row.fault(ADVISORS, f'"{written}" is not the address of an advisor or of faculty.')
            else:
                advisors = with_or_without(advisors, advisor, True)
        self._people[student.id] = student.changed(advisors=advisors)

    def _drop_former_advisors(self) -> list[UUID]:
        """Returns the students who lose one, so that it is shown and can be undone."""
        losing = []
        for student in list(self._people.values()):
            advisors = tuple(key for key in student.advisors if self._people[key].role in ADVISING)
            if advisors != student.advisors:
                self._people[student.id] = student.changed(advisors=advisors)
                losing.append(student.id)
        return losing


def _system(column: Column) -> str:
    return column.heading.removesuffix(ID_SUFFIX)


def _changes_of_identity(before: Person, after: Person) -> list[str]:
    found = []
    if before.email != after.email:
        found.append(
            "This gives their account and records to another address. Their password ends, so "
            "they will need an invitation."
        )
    if not is_same_name(before.name, after.name):
        found.append("This gives another name to their account, with its password and records.")
    found += (
        f"This changes their {id_heading(system)}, by which results are matched to them."
        for system, value in sorted(before.outside_ids.items())
        if fold_heading(after.outside_ids[system]) != fold_heading(value)
    )
    if before.role != after.role:
        found.append(f"This changes their role from {before.role} to {after.role}.")
    if after.active and not before.active:
        found.append("They were deactivated, and this lets them sign in again.")
    return found
