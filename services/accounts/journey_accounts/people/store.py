from collections.abc import AsyncIterator, Collection, Sequence
from uuid import UUID

from asyncpg import UniqueViolationError

from journey_accounts.people.person import ADVISING, Person, as_student, audit_of
from journey_accounts.signing_in import store as sign_ins
from journey_contracts.base import Event, Model
from journey_contracts.reports import ActionAudited
from journey_contracts.roles import Contact, ContactsAsked, Role
from journey_contracts.students import StudentChanged
from journey_runtime.conditions import Conditions
from journey_runtime.database import fetch_all, fetch_one
from journey_runtime.http.paging import Window
from journey_runtime.http.problems import Problem, found
from journey_runtime.http.tokens import Caller
from journey_runtime.work import Work

_PEOPLE = """
    SELECT *,
        ARRAY(SELECT course FROM course_people WHERE person = id ORDER BY 1) AS courses,
        ARRAY(SELECT course FROM course_people WHERE person = id AND directs ORDER BY 1) AS directs,
        ARRAY(SELECT advisor FROM advising WHERE student = id ORDER BY 1) AS advisors,
        (SELECT coalesce(jsonb_object_agg(system, value), '{}') FROM outside_ids WHERE person = id)
            AS outside_ids,
        (SELECT coalesce(jsonb_object_agg(course, section), '{}') FROM course_people
         WHERE person = id AND section IS NOT NULL) AS sections
    FROM people
"""
# $1 is the caller, $2 their role and $3 their courses.
_VISIBLE = """(
    $2 = 'admin' OR id = $1
    OR EXISTS (SELECT FROM advising WHERE student = id AND advisor = $1)
    OR $2 = 'faculty' AND EXISTS (SELECT FROM course_people WHERE person = id AND course = ANY($3))
)"""


class PeopleFilter(Model):
    people: tuple[UUID, ...] | None = None
    role: Role | None = None
    course: UUID | None = None
    text: str | None = None


class Headcount(Model):
    course: UUID
    role: Role
    people: int


async def headcounts(work: Work, caller: Caller) -> list[Headcount]:
    query = f"""
        SELECT member.course, role, count(*) AS people
        FROM people JOIN course_people AS member ON member.person = id
        WHERE active AND {_VISIBLE} GROUP BY 1, 2 ORDER BY 1, 2
    """
    return await fetch_all(work.db, Headcount, query, UUID(caller.sub), caller.role, caller.courses)


async def lock_people(work: Work) -> None:
    """Hold it from reading someone to saving them."""
    await work.lock("people")


async def person(work: Work, person_id: UUID) -> Person | None:
    return await fetch_one(work.db, Person, f"{_PEOPLE} WHERE id = $1", person_id)


async def with_email(work: Work, email: str) -> Person | None:
    return await fetch_one(work.db, Person, f"{_PEOPLE} WHERE email = $1", email)


async def everyone(work: Work) -> list[Person]:
    return await fetch_all(work.db, Person, f"{_PEOPLE} ORDER BY email")


async def visible(work: Work, caller: Caller, wanted: PeopleFilter, window: Window) -> list[Person]:
    where = Conditions(UUID(caller.sub), caller.role, caller.courses)
    where.add("id = ANY(?)", wanted.people)
    where.add("role = ?", wanted.role)
    where.add("id IN (SELECT person FROM course_people WHERE course = ?)", wanted.course)
    where.add(
        """(strpos(lower(name || ' ' || email), lower(?)) > 0
            OR id IN (SELECT person FROM outside_ids WHERE value = ?))""",
        wanted.text,
    )
    order = window.rising("created_at", "people", where)
    query = f"{_PEOPLE} WHERE {_VISIBLE} AND {where} {order}"
    return await fetch_all(work.db, Person, query, *where.values)


async def names(work: Work, people: Collection[UUID]) -> dict[UUID, str]:
    rows = await work.db.fetch("SELECT id, name FROM people WHERE id = ANY($1)", list(people))
    return {row["id"]: row["name"] for row in rows}


async def contacts(work: Work, asked: ContactsAsked) -> list[Contact]:
    query = """
        SELECT id, email FROM people WHERE active AND (id = ANY($1) OR role = ANY($2) AND (
            $3::uuid IS NULL OR role NOT IN ('faculty', 'student'))
        OR id IN (
            SELECT person FROM course_people WHERE course = $3 AND (directs OR NOT $4)
        ) AND (role = ANY($2) OR role = 'admin' AND 'faculty' = ANY($2)))
        ORDER BY id
    """
    arguments = asked.people, asked.roles, asked.course, asked.directors
    return await fetch_all(work.db, Contact, query, *arguments)


async def save(work: Work, changes: Sequence[tuple[Person | None, Person]]) -> None:
    """Takes each person before and after. Every change of rights passes here, and is audited."""
    changes = [(before, after) for before, after in changes if before != after]
    try:
        await _write(work, [after for _, after in changes])
    except UniqueViolationError as clash:
        what = "id" if "outside_ids" in str(clash) else "email"
        raise Problem(
            409, f"{what}-taken", f"Someone else has that {what}. Give another."
        ) from None
    for before, after in changes:
        for entry in audit_of(before, after):
            work.publish(entry)
        if Role.STUDENT in (after.role, before and before.role):
            work.publish(as_student(after))
        if before is not None:
            await _follow(work, before, after)
    if cut := [after.id for before, after in changes if before and not after.covers(before)]:
        await sign_ins.revoke_tokens(work, cut)
    if any(before and before.role is Role.ADMIN for before, _ in changes):
        query = "SELECT true FROM people WHERE role = 'admin' AND active LIMIT 1"
        if not await work.db.fetchval(query):
            raise Problem(409, "last-admin", "The school would have no admin. Add another first.")


async def _follow(work: Work, before: Person, after: Person) -> None:
    if before.email != after.email:
        await sign_ins.follow_new_address(work, after)
    if before.email != after.email or not after.active:
        await sign_ins.sign_out_everywhere(work, after.id)
    if before.role in ADVISING and after.role not in ADVISING:
        query = "DELETE FROM advising WHERE advisor = $1 RETURNING student"
        for (student,) in await work.db.fetch(query, after.id):
            detail = str(after.id)
            work.publish(ActionAudited(action="advisor.removed", target=student, detail=detail))
            work.publish(as_student(found(await person(work, student), "student")))


async def republish(work: Work) -> AsyncIterator[Event]:
    await lock_people(work)
    for each in await everyone(work):
        if each.role is Role.STUDENT:
            yield as_student(each)
    for row in await work.db.fetch("SELECT tombstone FROM erased_students"):
        yield StudentChanged.model_validate(row["tombstone"])


async def _write(work: Work, people: Sequence[Person]) -> None:
    db, ids = work.db, [each.id for each in people]
    await db.execute(
        """
        INSERT INTO people (id, name, email, role, active)
        SELECT id, name, email, role, active FROM jsonb_populate_recordset(NULL::people, $1)
        ON CONFLICT (id) DO UPDATE
        SET name = excluded.name, email = excluded.email, role = excluded.role,
            active = excluded.active
        """,
        people,
    )
    await db.execute("DELETE FROM course_people WHERE person = ANY($1)", ids)
    await db.executemany(
        "INSERT INTO course_people (person, course, directs, section) VALUES ($1, $2, $3, $4)",
        [
            (each.id, course, course in each.directs, each.sections.get(course))
            for each in people
            for course in each.courses
        ],
    )
    await db.execute("DELETE FROM advising WHERE student = ANY($1)", ids)
    await db.executemany(
        "INSERT INTO advising (student, advisor) VALUES ($1, $2)",
        [(each.id, advisor) for each in people for advisor in each.advisors],
    )
    await db.execute("DELETE FROM outside_ids WHERE person = ANY($1)", ids)
    await db.executemany(
        "INSERT INTO outside_ids (person, system, value) VALUES ($1, $2, $3)",
        [(each.id, *outside) for each in people for outside in each.outside_ids.items()],
    )
