"""Finding the students whom a table names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from uuid import UUID

from journey_contracts.base import Model
from journey_files.tables import Column, Row
from journey_mastery.attempts.aliases import our_id
from journey_runtime.http.calls import RouteCall

STUDENT = Column(
    "Student",
    "Student ID, Student number, Exam taker ID, SIS ID, SIS user ID, User ID, Candidate ID, "
    "Candidate, Learner ID, ID, Email, Email address, Student email",
    required=True,
)


_AS_A_NUMBER = re.compile(r"(\d+)[.,]0{1,2}|(\d{1,3}(?:[., '’]\d{3})+)")


def _as_typed(written: str) -> str:
    """An id that a spreadsheet has taken for a number, such as 1001.0 or 1,001."""
    plain = unicodedata.normalize("NFKC", written)
    number = _AS_A_NUMBER.fullmatch(plain)
    return re.sub(r"\D", "", number[1] or number[2]) if number else plain


class _Student(Model):
    id: UUID
    email: str
    outside_ids: dict[str, str]


class Roster:
    def __init__(
        self, students: Sequence[_Student], rows: Sequence[Row], system: str | None
    ) -> None:
        """With no system named, it is the one that has the most of the table's ids."""
        written = {it for row in rows for it in (row[STUDENT], _as_typed(row[STUDENT]))}
        pairs = (pair for each in students for pair in each.outside_ids.items())
        matches = Counter(name for name, value in pairs if value in written)
        self.system = (
            system.lower()
            if system
            else max(sorted(matches), key=matches.__getitem__, default="school")
        )
        self._known = {each.email: each.id for each in students}
        self._ours = {each.id for each in students}
        self._by_id = {each.outside_ids.get(self.system): each.id for each in students}

    def find(self, row: Row) -> UUID | None:
        name = row[STUDENT]
        own = our_id(name)
        return (
            self._by_id.get(name)
            or self._by_id.get(_as_typed(name))
            or self._known.get(name.lower())
            or (own if own in self._ours else None)
        )


async def visible_students(call: RouteCall) -> list[_Student]:
    """accounts is asked in the caller's name, and their addresses are not kept."""
    return await call.ask_for_all("accounts", "/v1/people", _Student, role="student")
