"""Finding the students whom a table names."""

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


class _Student(Model):
    id: UUID
    email: str
    outside_ids: dict[str, str]


class Roster:
    def __init__(
        self, students: Sequence[_Student], rows: Sequence[Row], system: str | None
    ) -> None:
        """With no system named, it is the one that has the most of the table's ids."""
        written = {row[STUDENT] for row in rows}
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
            or self._known.get(name.lower())
            or (own if own in self._ours else None)
        )


async def visible_students(call: RouteCall) -> list[_Student]:
    """accounts is asked in the caller's name, and their addresses are not kept."""
    return await call.ask_for_all("accounts", "/v1/people", _Student, role="student")
