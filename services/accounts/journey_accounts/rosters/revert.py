"""A person as they would be without an import, where later changes allow that."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import TypeVar
from uuid import UUID

from journey_accounts.enrolments import terms
from journey_contracts.courses import CourseChanged
from journey_contracts.people import Person
from journey_contracts.roles import Role

K = TypeVar("K")
V = TypeVar("V")
CHANGED_SINCE = "They have been changed since. Undo any later import first."
_TERM_ENDED = "The term has ended since, and its roster stays as it was."
_ACCOUNT = ("name", "email", "role", "active")


class CannotUndo(Exception):
    """Why the change can't be taken back."""


def require_as_imported(imported: Person, now: Person) -> None:
    """For someone whom the import added."""
    _require_terms_running(None, imported, now)
    if _compared_fields(imported) != _compared_fields(now):
        raise CannotUndo(CHANGED_SINCE)


def reverted(
    before: Person, after: Person, now: Person, courses: Mapping[UUID, CourseChanged], today: date
) -> Person:
    """What has been done to them since, and that the import did not touch, is kept."""
    _require_terms_running(before, after, now)
    if now.role != after.role or (before.role != after.role and _duties(after) != _duties(now)):
        raise CannotUndo(CHANGED_SINCE)
    accounts = (person.model_dump(include={*_ACCOUNT}) for person in (before, after, now))
    person = now.in_role(before.role).changed(
        **_revert_values(*accounts),
        outside_ids=_revert_values(before.outside_ids, after.outside_ids, now.outside_ids),
        advisors=_revert_ids(before.advisors, after.advisors, now.advisors),
    )
    if person.role is not Role.STUDENT:
        taught = (_taught(before), _taught(after), _taught(now))
        teaches = tuple(key for key in _revert_ids(*taught) if key in courses)
        directs = _revert_ids(before.directs, after.directs, now.directs)
        person = person.changed(
            courses=teaches, directs=tuple(key for key in directs if key in teaches)
        )
    sections = _revert_values(_sections(before), _sections(after), _sections(now))
    known = {enrolment.offering: enrolment for enrolment in (*before.enrolments, *now.enrolments)}
    for key in {enrolment.course for enrolment in known.values()} & courses.keys():
        wanted = [
            known[offering].model_copy(update={"section": section or None})
            for offering, section in sections.items()
            if known[offering].course == key
        ]
        enrolments = terms.updated_enrolments(wanted, None, courses[key], today)
        person = person.with_enrolments(courses[key], enrolments)
    return person


def _revert_values(before: Mapping[K, V], after: Mapping[K, V], now: Mapping[K, V]) -> dict[K, V]:
    values = dict(now)
    for key in before.keys() | after.keys():
        if before.get(key) == after.get(key):
            continue
        if now.get(key) not in (before.get(key), after.get(key)):
            raise CannotUndo(CHANGED_SINCE)
        values.pop(key, None)
        if key in before:
            values[key] = before[key]
    return values


def _revert_ids(
    before: Iterable[UUID], after: Iterable[UUID], now: Iterable[UUID]
) -> tuple[UUID, ...]:
    states = (dict.fromkeys(ids, True) for ids in (before, after, now))
    return tuple(sorted(_revert_values(*states)))


def _require_terms_running(before: Person | None, after: Person, now: Person) -> None:
    given = {*after.enrolments} - {*(before.enrolments if before else ())}
    ended = {enrolment.offering for enrolment in now.enrolments if enrolment.ended}
    if any(not enrolment.ended and enrolment.offering in ended for enrolment in given):
        raise CannotUndo(_TERM_ENDED)


def _taught(person: Person) -> tuple[UUID, ...]:
    return () if person.role is Role.STUDENT else person.courses


def _sections(person: Person) -> dict[UUID, str]:
    return {enrolment.offering: enrolment.section or "" for enrolment in person.enrolments}


def _duties(person: Person) -> object:
    return _taught(person), person.directs, person.advisors, _sections(person).keys()


def _compared_fields(person: Person) -> object:
    return person.name, person.email, person.role, person.outside_ids, _duties(person)
