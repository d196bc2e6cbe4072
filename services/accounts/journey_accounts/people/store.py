from collections.abc import Collection, Iterable, Sequence
from uuid import UUID

from asyncpg import UniqueViolationError

from journey_accounts.invitations.store import ACCESS
from journey_accounts.people.schemas import Headcount, PeopleFilter
from journey_contracts.calls.accounts import Contact, ContactsRequest, CourseStudent
from journey_contracts.people import Person
from journey_contracts.students import CourseMembershipChanged
from journey_runtime import Problem, Work, found
from journey_runtime.auth.tokens import Caller
from journey_runtime.http import Window
from journey_runtime.postgres import WhereClause, fetch_all, fetch_column, fetch_mapping, fetch_one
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


async def lock_people(work: Work) -> None:
    """Hold it from reading someone to saving them."""
    await work.lock("people")


async def person(work: Work, person_id: UUID) -> Person | None:
    return await fetch_one(work.db, Person, f"{_PEOPLE} WHERE id = $1", person_id)


async def require_person(work: Work, person_id: UUID, what: str = "person") -> Person:
    return found(await person(work, person_id), what)


async def active_role(work: Work, person_id: UUID) -> str | None:
    query = "SELECT role FROM people WHERE id = $1 AND active"
    role: str | None = await work.db.fetchval(query, person_id)
    return role


async def has_admin(work: Work) -> bool:
    return bool(await work.db.fetchval("SELECT true FROM people WHERE role = 'admin' AND active"))


async def with_email(work: Work, email: str) -> Person | None:
    return await fetch_one(work.db, Person, f"{_PEOPLE} WHERE email = $1", email)


async def everyone(work: Work) -> list[Person]:
    return await fetch_all(work.db, Person, f"{_PEOPLE} ORDER BY email")


async def first_people(work: Work, most: int) -> list[Person]:
    return await fetch_all(work.db, Person, f"{_PEOPLE} ORDER BY created_at LIMIT $1", most)


async def ever_in_course(work: Work, course: UUID) -> list[Person]:
    return await fetch_all(work.db, Person, f"{_PEOPLE} WHERE {_EVER_IN_COURSE}", course)


async def course_students(work: Work, course: UUID) -> list[CourseStudent]:
    query = f"{_PEOPLE} WHERE role = 'student' AND {_EVER_IN_COURSE} ORDER BY created_at, id"
    return await fetch_all(work.db, CourseStudent, query, course)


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


async def headcounts(work: Work, caller: Caller) -> list[Headcount]:
    query = f"""
        SELECT member.course, role, count(*) AS people
        FROM people JOIN course_people AS member ON member.person = id
        WHERE active AND {_VISIBLE} GROUP BY 1, 2 ORDER BY 1, 2
    """
    return await fetch_all(work.db, Headcount, query, UUID(caller.sub), caller.role, caller.courses)


async def names(work: Work, people: Collection[UUID]) -> dict[UUID, str]:
    query = """
        SELECT id, name FROM people WHERE id = ANY($1)
        UNION ALL SELECT id, name FROM guests WHERE id = ANY($1)
    """
    return await fetch_mapping(work.db, query, list(people))


async def staff_names(work: Work) -> dict[UUID, str]:
    return await fetch_mapping(work.db, "SELECT id, name FROM people WHERE role <> 'student'")


async def contacts(work: Work, request: ContactsRequest) -> list[Contact]:
    query = """
        SELECT id, email FROM people WHERE active AND (id = ANY($1) OR role = ANY($2) AND (
            $3::uuid IS NULL OR role NOT IN ('faculty', 'student'))
        OR id IN (
            SELECT person FROM course_people WHERE course = $3 AND (directs OR NOT $4)
        ) AND (role = ANY($2) OR role = 'admin' AND 'faculty' = ANY($2)))
        ORDER BY id
    """
    arguments = request.people, request.roles, request.course, request.directors
    return await fetch_all(work.db, Contact, query, *arguments)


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


async def drop_advisees(work: Work, advisor: UUID) -> list[UUID]:
    query = "DELETE FROM advising WHERE advisor = $1 RETURNING student"
    return await fetch_column(work.db, query, advisor)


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


async def write(work: Work, people: Sequence[Person]) -> None:
    """Only `save_people` calls it."""
    try:
        await _replace_rows(work, people)
    except UniqueViolationError as clash:
        if "outside_ids" in str(clash):
            raise Problem(409, "id-taken", "Someone else has that id. Give another.") from None
        raise Problem(409, "email-taken", "Someone else has that address. Give another.") from None


async def _replace_rows(work: Work, people: Sequence[Person]) -> None:
    db = work.db
    ids = [member.id for member in people]
    query = """
        INSERT INTO people (id, name, email, role, active)
        SELECT id, name, email, role, active FROM jsonb_populate_recordset(NULL::people, $1)
        ON CONFLICT (id) DO UPDATE
        SET name = excluded.name, email = excluded.email, role = excluded.role,
            active = excluded.active
    """
    await db.execute(query, people)
    await db.execute("DELETE FROM course_people WHERE person = ANY($1)", ids)
    await db.executemany(
        "INSERT INTO course_people (person, course, directs, section) VALUES ($1, $2, $3, $4)",
        [
            (member.id, course, course in member.directs, member.sections.get(course))
            for member in people
            for course in member.courses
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
        [(member.id, advisor) for member in people for advisor in member.advisors],
    )
    await db.execute("DELETE FROM outside_ids WHERE person = ANY($1)", ids)
    await db.executemany(
        "INSERT INTO outside_ids (person, system, value) VALUES ($1, $2, $3)",
        [(member.id, *outside) for member in people for outside in member.outside_ids.items()],
    )
