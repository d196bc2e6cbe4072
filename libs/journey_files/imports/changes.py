"""What an importer says that it does: counts, and each changed row with its values."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import TypeVar
from uuid import UUID, uuid4

from pydantic_core import to_json

from journey_files.imports.schemas import Action, FieldChange, Match, RowChange, Tally

T = TypeVar("T")

Cells = Mapping[str, object]
"""Values by the names that people know them by, such as a column's heading."""

_ORDER = (Action.REMOVED, Action.CHANGED, Action.ADDED)


class People(tuple[UUID, ...]):
    """A cell's value that is shown as names."""


@dataclass
class ListedChange:
    shown: RowChange
    key: str
    """Finds the thing again, for an undo."""
    before: object
    after: object
    students: tuple[UUID, ...]
    """Erasing any of them removes this change from the record."""


class Changes:
    def __init__(self) -> None:
        self.import_id = uuid4()
        """That of its record, if it is applied."""
        self.listed: list[ListedChange] = []
        self.matches: list[Match] = []
        """A dry run shows them all, and they are never stored."""
        self.cautions: list[str] = []
        """What must be confirmed of the import as a whole, if it changes anything."""
        self.courses: set[UUID] = set()
        """The import is listed under these."""
        self.subjects: list[str] = []
        """They tell it from other files of its name in the history, as an exam's title does."""
        self._counted: dict[str, Counter[str]] = {}

    def count(self, what: str, before: object, after: object) -> bool:
        """Whether there is something to save. What is new has None before. It lists nothing."""
        change = "added" if before is None else "unchanged" if before == after else "changed"
        if after is None and before is not None:
            change = "removed"
        self._counted.setdefault(what, Counter())[change] += 1
        return change != "unchanged"

    def record(
        self,
        what: str,
        before: T | None,
        after: T | None,
        cells: Callable[[T], Cells],
        *,
        key: object,
        label: str,
        row: int = 0,
        course: UUID | None = None,
        students: Collection[UUID] = (),
        matched_to: UUID | None = None,
        remark: str | None = None,
        to_confirm: str | None = None,
        counted: bool = True,
    ) -> bool:
        """Counts it and, if it differs, lists it. Returns whether there is something to save.

        `before` and `after` are kept as JSON for an undo, and None means that it is not there.
        People see their `cells`, which must be the same in a dry run as in the import: no new id,
        and no time of day. `students` are the ids of all whose data it holds, beside `matched_to`.
        """
        if counted:
            self.count(what, before, after)
        if before == after:
            return False
        old = {} if before is None else cells(before)
        new = {} if after is None else cells(after)
        action = Action.CHANGED
        if before is None or after is None:
            action = Action.ADDED if before is None else Action.REMOVED
        shown = RowChange(
            row=row,
            what=what,
            label=label,
            action=action,
            fields=differences(old, new),
            matched_to=matched_to,
            remark=remark,
            to_confirm=to_confirm,
        )
        concerned = tuple({*students, *filter(None, [matched_to])})
        self.listed.append(ListedChange(shown, str(key), before, after, concerned))
        if course is not None:
            self.courses.add(course)
        return True

    def tallies(self) -> dict[str, Tally]:
        return {what: Tally(**counted) for what, counted in self._counted.items()}

    def in_order(self) -> list[ListedChange]:
        """What could do harm comes first."""
        return sorted(
            self.listed,
            key=lambda change: (
                change.shown.to_confirm is None,
                _ORDER.index(change.shown.action),
                change.shown.row,
                change.shown.what,
                change.shown.label,
            ),
        )


def differences(old: Cells, new: Cells) -> tuple[FieldChange, ...]:
    people = {name for name, value in {**old, **new}.items() if isinstance(value, People)}
    pairs = ((name, _text(old.get(name)), _text(new.get(name))) for name in {**old, **new})
    return tuple(
        FieldChange(name=name, old=was, new=becomes, of_people=name in people)
        for name, was, becomes in pairs
        if was != becomes
    )


def _text(value: object) -> str | None:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, set | frozenset):
        value = sorted(map(str, value))
    if isinstance(value, list | tuple):
        value = "; ".join(map(str, value))
    return None if value is None else str(value) or None


def fingerprint_of(request: object, changes: Iterable[ListedChange]) -> str:
    """What is added gets another id in each run, so its key is left out."""
    digest = sha256(to_json(request))
    for change in changes:
        digest.update(to_json([change.shown, None if change.before is None else change.key]))
    return digest.hexdigest()[:32]
