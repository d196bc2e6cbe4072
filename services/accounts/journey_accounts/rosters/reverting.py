"""A person as they would be without an import, where later changes allow that."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import TypeVar
from uuid import UUID

from journey_accounts.courses import terms
from journey_accounts.people.person import Person
from journey_contracts.courses import CourseChanged
from journey_contracts.roles import Role

K = TypeVar("K")
V = TypeVar("V")

CHANGED_SINCE = "They have been changed since. Undo any later import first."
_TERM_ENDED = "The term has ended since, and its roster stays as it was."
_ACCOUNT = ("name", "email", "role", "active")


class Stays(Exception):
    """Why the change can't be taken back."""


def require_as_imported(imported: Person, now: Person) -> None:
    """For someone whom the import added."""
    _require_terms_running(None, imported, now)
    if _standing(imported) != _standing(now):
        raise Stays(CHANGED_SINCE)


def reverted(
    before: Person, after: Person, now: Person, courses: Mapping[UUID, CourseChanged], today: date
) -> Person:
    """What has been done to them since, and that the import did not touch, is kept."""
    _require_terms_running(before, after, now)
    if now.role != after.role or (before.role != after.role and _duties(after) != _duties(now)):
        raise Stays(CHANGED_SINCE)
    account = _back(*(person.model_dump(include={*_ACCOUNT}) for person in (before, after, now)))
    person = now.in_role(before.role).changed(
        **account, outside_ids=_back(before.outside_ids, after.outside_ids, now.outside_ids)
    )
    person = person.changed(advisors=_members(before.advisors, after.advisors, now.advisors))
    if person.role is not Role.STUDENT:
        taught = (_taught(before), _taught(after), _taught(now))
        person = person.changed(
            courses=tuple(key for key in _members(*taught) if key in courses),
            directs=_members(before.directs, after.directs, now.directs),
        )
        person = person.changed(directs=tuple(k for k in person.directs if k in person.courses))
    sections = _back(_sections(before), _sections(after), _sections(now))
    known = {kept.offering: kept for kept in (*before.enrolments, *now.enrolments)}
    for key in {enrolment.course for enrolment in known.values()} & courses.keys():
        wanted = [
            known[offering].model_copy(update={"section": section or None})
            for offering, section in sections.items()
            if known[offering].course == key
        ]
        course = courses[key]
        person = person.with_enrolments(course, terms.following(wanted, None, course, today))
    return person


def _back(before: Mapping[K, V], after: Mapping[K, V], now: Mapping[K, V]) -> dict[K, V]:
    values = dict(now)
    for key in before.keys() | after.keys():
        if before.get(key) == after.get(key):
            continue
        if now.get(key) not in (before.get(key), after.get(key)):
            raise Stays(CHANGED_SINCE)
        values.pop(key, None)
        if key in before:
            values[key] = before[key]
    return values


def _members(
    before: Iterable[UUID], after: Iterable[UUID], now: Iterable[UUID]
) -> tuple[UUID, ...]:
    return tuple(sorted(_back(*(dict.fromkeys(ids, True) for ids in (before, after, now)))))


def _require_terms_running(before: Person | None, after: Person, now: Person) -> None:
    given = {*after.enrolments} - {*(before.enrolments if before else ())}
    ended = {enrolment.offering for enrolment in now.enrolments if enrolment.ended}
    if any(not enrolment.ended and enrolment.offering in ended for enrolment in given):
        raise Stays(_TERM_ENDED)


def _taught(person: Person) -> tuple[UUID, ...]:
    return () if person.role is Role.STUDENT else person.courses


def _sections(person: Person) -> dict[UUID, str]:
    return {enrolment.offering: enrolment.section or "" for enrolment in person.enrolments}


def _duties(person: Person) -> object:
    return _taught(person), person.directs, person.advisors, _sections(person).keys()


def _standing(person: Person) -> object:
    return person.name, person.email, person.role, person.outside_ids, _duties(person)
