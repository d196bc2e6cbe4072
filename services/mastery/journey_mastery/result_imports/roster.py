"""Finding the students whom a table names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from datetime import datetime
from typing import Annotated, NamedTuple
from uuid import UUID

from fastapi import Form
from more_itertools import flatten

from journey_contracts.base import Name, derived_id
from journey_contracts.calls.accounts import CourseStudent
from journey_files.imports.changes import Changes
from journey_files.imports.schemas import Match
from journey_files.spreadsheets.tables import Column, Row
from journey_mastery.attempts.outside_id_store import erased_until, find_aliases
from journey_mastery.attempts.outside_ids import Alias, our_id
from journey_mastery.read_models.store import students_by_id
from journey_mastery.result_imports import store
from journey_runtime import Work

STUDENT = Column(
    "Student",
    "Student ID, Student number, Exam taker ID, SIS ID, SIS user ID, User ID, Candidate ID, "
    "Candidate, Learner ID, ID, Email, Email address, Student email, External ID, ID number, "
    "Custom ID, ZipGrade ID",
    required=True,
)
RosterSystem = Annotated[
    Name | None, Form(description="Whose ids the students have. By default, the best match.")
]

_WITH_EXPONENT = re.compile(r"(\d)[.,](\d+)E\+(\d\d)")
_AS_A_NUMBER = re.compile(r"(\d+)[.,]0{1,2}|(\d{1,3}(?:[., '’]\d{3})+)")


def _as_typed(written: str) -> str:
    """An id that a spreadsheet has taken for a number, such as 1001.0 or 1,001."""
    plain = unicodedata.normalize("NFKC", written)
    if (short := _WITH_EXPONENT.fullmatch(plain)) and len(short[2]) == int(short[3]):
        return short[1] + short[2]
    number = _AS_A_NUMBER.fullmatch(plain)
    return re.sub(r"\D", "", number[1] or number[2]) if number else plain


class RowStudent(NamedTuple):
    alias: Alias
    identity: Hashable
    """The student, or the id as written while no one has it."""
    prefix: UUID
    """Of their attempts' outside ids."""
    erased_until: datetime | None


class CourseRoster:
    """The students of one course, in any term. No one else is ever matched."""

    def __init__(
        self,
        course: UUID,
        students: Sequence[CourseStudent],
        rows: Sequence[Row],
        system: str | None,
    ) -> None:
        """With no system named, it is the one that has the most of the table's ids."""
        written = {name for row in rows for name in (row[STUDENT], _as_typed(row[STUDENT]))}
        pairs = [pair for student in students for pair in student.outside_ids.items()]
        matches = Counter(name for name, value in pairs if value in written)
        in_use = matches or Counter(name for name, _ in pairs)
        best = max(sorted(in_use), key=in_use.__getitem__, default="school")
        self.system = system.lower() if system else best
        self._is_system_sure = bool(system or matches)
        self._course = course
        self._by_email = {student.email: student.id for student in students}
        self._ours = {student.id for student in students}
        self._by_id = {student.outside_ids.get(self.system): student.id for student in students}

    def find(self, name: str) -> UUID | None:
        journey_id = our_id(name)
        return (
            self._by_id.get(name)
            or self._by_id.get(_as_typed(name))
            or self._by_email.get(name.lower())
            or (journey_id if journey_id in self._ours else None)
        )

    def identity_of(self, name: str) -> Hashable:
        return self.find(name) or _as_typed(name)

    def refuse(self, row: Row) -> None:
        row.fault(
            STUDENT,
            f'"{row[STUDENT]}" is no student of this course, in any term. '
            "Correct it, enrol the student, or delete the row.",
        )

    async def aliases_of(
        self, work: Work, rows: Sequence[Row], changes: Changes
    ) -> dict[str, RowStudent]:
        """By the id as written. An id that no student has yet is accepted, and its answers wait."""
        firsts = {row.needed(STUDENT): row for row in reversed(rows)}
        firsts.pop("", None)
        wanted = {name: self._alias(name) for name in firsts}
        unknown = [alias for name, alias in wanted.items() if self.find(name) is None]
        linked = await self._linked(work, unknown)
        erased = await erased_until(work, wanted.values())
        outsiders = await self._outsiders(work, unknown)
        students = {}
        for name in sorted(firsts, key=lambda name: firsts[name].number):
            row = firsts[name]
            alias = wanted[name]
            student = self.find(name) or linked.get(alias)
            if student is None and ("@" in name or alias.name.lower() in outsiders):
                self.refuse(row)
            elif student is None and alias not in erased:
                waits = "Their answers wait until one has, or an admin links it."
                row.remark(STUDENT, f'No student of this course has the id "{name}". {waits}')
            changes.matches.append(Match(row=row.number, written=name, matched_to=student))
            identity = student or alias.name
            students[name] = RowStudent(alias, identity, derived_id(identity), erased.get(alias))
        return students

    def _alias(self, name: str) -> Alias:
        if student := self.find(name):
            return Alias("student", self.system, None, str(student))
        return Alias("student", self.system, self._course, _as_typed(name))

    async def _linked(self, work: Work, unknown: Sequence[Alias]) -> dict[Alias, UUID]:
        """Those that an admin has linked, for this course or for the whole school."""
        everywhere = [alias._replace(course=None) for alias in unknown]
        known = await find_aliases(work, [*everywhere, *unknown])
        return {
            alias._replace(course=self._course): stored.target
            for alias, stored in known.items()
            if stored.target and stored.target in self._ours
        }

    async def _outsiders(self, work: Work, unknown: Sequence[Alias]) -> set[str]:
        names = [alias.name for alias in unknown]
        system = self.system if self._is_system_sure else None
        called = await store.students_called(
            work, system, names, [*filter(None, map(our_id, names))]
        )
        return {name.lower() for name, student in called.items() if student not in self._ours}


async def of_other_terms(
    work: Work, course: UUID, students: Collection[Hashable]
) -> dict[Hashable, str]:
    """The students who took the course in another term than most, each with a caution."""
    known = await students_by_id(work, [key for key in students if isinstance(key, UUID)])
    taken = {
        student.id: {term.offering for term in student.enrolments if term.course == course}
        for student in known.values()
    }
    counts = Counter(flatten(taken.values()))
    usual = max(sorted(counts), key=counts.__getitem__, default=None)
    doubt = "They took the course in another term than most of this file's students."
    return {student: doubt for student, terms in taken.items() if terms and usual not in terms}
