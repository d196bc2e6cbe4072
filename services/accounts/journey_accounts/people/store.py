from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from itertools import chain
from uuid import UUID

from asyncpg import UniqueViolationError

from journey_accounts.joining.access import ACCESS, AccessState, forget_invitation
from journey_accounts.ledger.former_names import FormerName, keep_replaced
from journey_accounts.people.person import ADVISING, Person, as_student, audit_of, is_same_name
from journey_accounts.restores import journal
from journey_accounts.restores.withdrawal import rights_withdrawn
from journey_accounts.signing_in import store as sign_ins
from journey_contracts.base import Event, Model
from journey_contracts.calls.accounts import Contact, ContactsRequest, CourseStudent
from journey_contracts.common_events import ActionAudited
from journey_contracts.roles import Role
from journey_contracts.students import CourseMembershipChanged, StudentChanged
from journey_runtime import Problem, Work, found
from journey_runtime.auth.tokens import Caller
from journey_runtime.http import Window
from journey_runtime.postgres import WhereClause, fetch_all, fetch_one
from journey_runtime.read_models import publish_changed

_PEOPLE = """
    SELECT *,
        ARRAY(SELECT course FROM course_people WHERE person = id ORDER BY 1) AS courses,
        ARRAY(SELECT course FROM course_people WHERE person = id AND directs ORDER BY 1) AS directs,
        ARRAY(SELECT advisor FROM advising WHERE student = id ORDER BY 1) AS advisors,
        (SELECT coalesce(jsonb_object_agg(system, value), '{}') FROM outside_ids WHERE person = id)
            AS outside_ids,
        (SELECT coalesce(jsonb_object_agg(course, section), '{}') FROM course_people
         WHERE person = id AND section IS NOT NULL) AS sections,
        (SELECT coalesce(jsonb_agg(enrolments ORDER BY offering), '[]') FROM enrolments
         WHERE student = id) AS enrolments,
        ARRAY(SELECT course FROM enrolments WHERE student = id AND role = 'student'
              EXCEPT SELECT course FROM course_people WHERE person = id ORDER BY 1) AS past_courses
    FROM people
"""
# $1 is the caller, $2 their role and $3 their courses.
_VISIBLE = """(
    $2 = 'admin' OR id = $1
    OR EXISTS (SELECT FROM advising WHERE student = id AND advisor = $1)
    OR $2 = 'faculty' AND EXISTS (SELECT FROM course_people WHERE person = id AND course = ANY($3))
    OR $2 = 'faculty' AND EXISTS (SELECT FROM enrolments WHERE student = id AND course = ANY($3))
)"""
_EVER_IN_COURSE = """id IN (
    SELECT person FROM course_people WHERE course = $1
    UNION SELECT student FROM enrolments WHERE course = $1
)"""
_TABLES_OF_A_PERSON = (
    *("course_people", "outside_ids", "passwords", "refresh_tokens", "mcp_keys", "codes"),
    *("provider_subjects", "invitations", "last_sign_ins"),
)


class PeopleFilter(Model):
    people: tuple[UUID, ...] | None = None
    role: Role | None = None
    course: UUID | None = None
    offering: UUID | None = None
    any_term: bool = False
    access: AccessState | None = None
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


async def first_people(work: Work, most: int) -> list[Person]:
    return await fetch_all(work.db, Person, f"{_PEOPLE} ORDER BY created_at LIMIT $1", most)


async def ever_in_course(work: Work, course: UUID) -> list[Person]:
    return await fetch_all(work.db, Person, f"{_PEOPLE} WHERE {_EVER_IN_COURSE}", course)


async def visible(work: Work, caller: Caller, wanted: PeopleFilter, window: Window) -> list[Person]:
    where = WhereClause(UUID(caller.sub), caller.role, caller.courses)
    where.add("id = ANY(?)", wanted.people)
    where.add("role = ?", wanted.role)
    members = "SELECT person FROM course_people WHERE course = ?"
    if wanted.any_term or wanted.offering:
        members += " UNION SELECT student FROM enrolments WHERE course = ?"
    where.add(f"id IN ({members})", wanted.course)
    where.add("id IN (SELECT student FROM enrolments WHERE offering = ?)", wanted.offering)
    where.add(f"id IN (SELECT person FROM ({ACCESS}) AS access WHERE state = ?)", wanted.access)
    where.add(
        """(strpos(without_accents(lower(name || ' ' || email)), without_accents(lower(?))) > 0
            OR id IN (SELECT person FROM outside_ids WHERE value = ?))""",
        wanted.text,
    )
    order = window.rising("created_at", "people", where)
    query = f"{_PEOPLE} WHERE {_VISIBLE} AND {where} {order}"
    return await fetch_all(work.db, Person, query, *where.values)


async def names(work: Work, people: Collection[UUID]) -> dict[UUID, str]:
    rows = await work.db.fetch("SELECT id, name FROM people WHERE id = ANY($1)", list(people))
    return {row["id"]: row["name"] for row in rows}


async def staff_names(work: Work) -> dict[UUID, str]:
    rows = await work.db.fetch("SELECT id, name FROM people WHERE role <> 'student'")
    return {row["id"]: row["name"] for row in rows}


async def contacts(work: Work, asked: ContactsRequest) -> list[Contact]:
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


async def course_students(work: Work, course: UUID) -> list[CourseStudent]:
    query = f"{_PEOPLE} WHERE role = 'student' AND {_EVER_IN_COURSE} ORDER BY created_at, id"
    return await fetch_all(work.db, CourseStudent, query, course)


async def publish_memberships(work: Work, people: Iterable[Person | None]) -> None:
    """Of the courses that they are in, or took. Hold the lock on people."""
    courses = {
        course
        for person in filter(None, people)
        for course in (*person.courses, *(enrolment.course for enrolment in person.enrolments))
    }
    query = """
        WITH members AS (
            SELECT course, section, role, active FROM course_people JOIN people ON id = person
            WHERE course = ANY($1)
            UNION ALL
            SELECT course, NULL, role, false FROM enrolments JOIN people ON id = student
            WHERE course = ANY($1) AND role = 'student'
        ), rosters AS (
            SELECT course, offering, count(*) FROM enrolments WHERE course = ANY($1) GROUP BY 1, 2
        )
        SELECT course, 0 AS version, count(role) > 0 AS has_people,
               count(*) FILTER (WHERE active AND role <> 'student') AS staff,
               count(*) FILTER (WHERE active AND role = 'student') AS students,
               array_remove(array_agg(DISTINCT section ORDER BY section), NULL) AS sections,
               (SELECT coalesce(jsonb_object_agg(offering, rosters.count), '{}') FROM rosters
                WHERE rosters.course = courses.course) AS enrolled
        FROM unnest($1::uuid[]) AS courses (course) LEFT JOIN members USING (course)
        GROUP BY course
    """
    if courses:
        states = await fetch_all(work.db, CourseMembershipChanged, query, list(courses))
        await publish_changed(work, CourseMembershipChanged, states)


async def save(
    work: Work, changes: Sequence[tuple[Person | None, Person]], *, audited: bool = True
) -> None:
    """Takes each person before and after. Every change of rights passes here."""
    changes = [(before, after) for before, after in changes if before != after]
    if not changes:
        return
    try:
        await _write(work, [after for _, after in changes])
    except UniqueViolationError as clash:
        what = "id" if "outside_ids" in str(clash) else "email"
        detail = f"Someone else has that {'id' if what == 'id' else 'address'}. Give another."
        raise Problem(409, f"{what}-taken", detail) from None
    renamed = [
        FormerName(before.id, before.name, before.email)
        for before, after in changes
        if before and (before.name, before.email) != (after.name, after.email)
    ]
    await keep_replaced(work, renamed)
    await publish_memberships(work, chain.from_iterable(changes))
    for before, after in changes:
        for entry in audit_of(before, after) if audited else ():
            work.publish(entry)
        if Role.STUDENT in (after.role, before and before.role):
            work.publish(as_student(after))
        if before is not None:
            await _follow(work, before, after)
    cuts = (rights_withdrawn(before, after) for before, after in changes if before)
    await journal.record(work, cuts)
    if cut := [after.id for before, after in changes if before and not after.covers(before)]:
        await sign_ins.revoke_tokens(work, cut)
    if any(before and before.role is Role.ADMIN for before, _ in changes):
        query = "SELECT true FROM people WHERE role = 'admin' AND active LIMIT 1"
        if not await work.db.fetchval(query):
            raise Problem(409, "last-admin", "The school would have no admin. Add another first.")


async def _follow(work: Work, before: Person, after: Person) -> None:
    if before.email != after.email:
        # With a new name too it may be another person, whom the old password must not open.
        if not is_same_name(before.name, after.name):
            await end_ways_in(work, after.id)
        await sign_ins.follow_new_address(work, after)
    if before.email != after.email or not after.active:
        await forget_invitation(work, after.id)
        await sign_ins.sign_out_everywhere(work, after.id)
    if before.role in ADVISING and after.role not in ADVISING:
        query = "DELETE FROM advising WHERE advisor = $1 RETURNING student"
        for (student,) in await work.db.fetch(query, after.id):
            detail = str(after.id)
            work.publish(ActionAudited(action="advisor.removed", target=student, detail=detail))
            work.publish(as_student(found(await person(work, student), "student")))


async def end_ways_in(work: Work, person_id: UUID) -> None:
    """Their password, and their account at the school's provider."""
    for table in ("passwords", "provider_subjects", "last_sign_ins"):
        await work.db.execute(f"DELETE FROM {table} WHERE person = $1", person_id)


async def delete(work: Work, gone: Collection[Person]) -> None:
    """The audit log and the records of imports are left."""
    ids = [person.id for person in gone]
    emails = [person.email for person in gone]
    for table in _TABLES_OF_A_PERSON:
        await work.db.execute(f"DELETE FROM {table} WHERE person = ANY($1)", ids)
    await work.db.execute("DELETE FROM enrolments WHERE student = ANY($1)", ids)
    await work.db.execute("DELETE FROM advising WHERE student = ANY($1) OR advisor = ANY($1)", ids)
    await work.db.execute("DELETE FROM people WHERE id = ANY($1)", ids)
    await publish_memberships(work, gone)
    query = "DELETE FROM codes WHERE institution = $1 AND email = ANY($2)"
    await work.db.execute(query, work.institution, emails)
    query = """
        DELETE FROM jobs
        WHERE payload->>'email' = ANY($2) AND (failure IS NOT NULL OR institution = $1)
    """
    await work.db.execute(query, work.institution, emails)


async def forget_replies_naming(work: Work, email: str) -> None:
    """An import's remarks name people by their address."""
    await work.db.execute("DELETE FROM idempotent_replies WHERE strpos(reply, $1) > 0", email)


async def student_states(work: Work) -> AsyncIterator[Event]:
    await lock_people(work)
    people = await everyone(work)
    await publish_memberships(work, people)
    for member in people:
        if member.role is Role.STUDENT or member.enrolments:
            yield as_student(member)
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
    await db.execute("DELETE FROM enrolments WHERE student = ANY($1)", ids)
    await db.executemany(
        """
        INSERT INTO enrolments (student, course, offering, section, ended)
        VALUES ($1, $2, $3, $4, $5)
        """,
        [
            (student.id, enrolment.course, enrolment.offering, enrolment.section, enrolment.ended)
            for student in people
            for enrolment in student.enrolments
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
