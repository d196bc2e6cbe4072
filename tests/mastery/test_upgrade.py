"""What the migrations make of rows in the first release's shape."""

from uuid import uuid4

import pytest

from journey_mastery.service import service
from journey_runtime.migrator import apply_migrations, as_admin, migrations_of
from tests.harness.installation import own_corner
from tests.harness.waiting import run

SCHOOL, COURSE, STUDENT, ITEM, FIRST, SECOND, THEIR_FIRST, THEIR_SECOND = (
    uuid4() for _ in range(8)
)
WHO, COLUMN, NUMBER, THEIR_ID = (uuid4() for _ in range(4))
STORED = f"""
    INSERT INTO students (institution, id, version, courses, advisors) VALUES
        ('{SCHOOL}', '{STUDENT}', 1, '{{}}', '{{}}'),
        ('{SCHOOL}', gen_random_uuid(), 1, '{{}}', '{{}}');
    INSERT INTO statistics_tasks (institution, id, exam, task)
    VALUES ('{SCHOOL}', '{ITEM}', '{FIRST}', '{{}}');
    INSERT INTO aliases (institution, id, kind, system, course, name, own, linked, target) VALUES
        ('{SCHOOL}', '{WHO}', 'student', 'sis', NULL, '{STUDENT}', '{STUDENT}', NULL, '{STUDENT}'),
        ('{SCHOOL}', '{COLUMN}', 'item', 'imports', '{COURSE}', 'Q1', NULL, '{ITEM}', '{ITEM}'),
        ('{SCHOOL}', '{NUMBER}', 'item', 'lms', NULL, 'Q2', NULL, '{ITEM}', '{ITEM}'),
        ('{SCHOOL}', '{THEIR_ID}', 'item', 'lms', NULL, 'CARD-17', NULL, '{ITEM}', '{ITEM}');
    INSERT INTO exams (institution, id, title) VALUES
        ('{SCHOOL}', '{FIRST}', 'First'), ('{SCHOOL}', '{SECOND}', 'Second'),
        ('{SCHOOL}', '{THEIR_FIRST}', 'Their first'),
        ('{SCHOOL}', '{THEIR_SECOND}', 'Their second');
"""
ATTEMPT = f"""
    INSERT INTO attempts (institution, id, revision, digest, outside_id, student_alias, item_alias,
                          exam, at, option, held, withdrawn, stands, received_at)
    VALUES ('{SCHOOL}', gen_random_uuid(), 1, 7, 'a', '{WHO}', $1, $2, now(), 'A', false, false,
            true, now() - make_interval(days => $3))
"""
SENT = [
    (COLUMN, FIRST, 2),
    (COLUMN, SECOND, 1),
    *((alias, THEIR_FIRST, 2) for alias in (NUMBER, THEIR_ID)),
    *((alias, THEIR_SECOND, 1) for alias in (NUMBER, THEIR_ID)),
]
READ = {
    "with records": "SELECT id FROM students WHERE has_records",
    "jobs": "SELECT name FROM jobs",
    "tasks": "SELECT key, scope FROM announcements",
    "links": """
        SELECT title, name, target FROM attempts JOIN exams ON exams.id = exam
        JOIN aliases ON aliases.id = item_alias AND in_exam = exam
    """,
    "imports": """
        SELECT filename, courses, students FROM import_records
        JOIN import_changes ON import = import_records.id ORDER BY imported_at
    """,
}


@pytest.fixture(scope="module")
def upgraded(stores):
    async def upgrade(url):
        names = migrations_of(service)
        async with as_admin(url) as db, db.transaction():
            await apply_migrations(db, service, [name for name in names if "001_" in name])
            await db.execute(STORED)
            await db.executemany(ATTEMPT, SENT)
            await apply_migrations(db, service, names)
            return {name: await db.fetch(query) for name, query in READ.items()}

    with own_corner(stores) as corner:
        return run(upgrade(corner["JOURNEY_POSTGRES_ADMIN_URL"]))


def test_an_old_link_stays_with_its_first_quiz_unless_it_is_a_systems_own_id(upgraded):
    assert {(row["title"], row["name"]): row["target"] for row in upgraded["links"]} == {
        ("First", "Q1"): ITEM,
        ("Second", "Q1"): None,
        ("Their first", "Q2"): ITEM,
        ("Their second", "Q2"): None,
        ("Their first", "CARD-17"): ITEM,
        ("Their second", "CARD-17"): ITEM,
    }


def test_old_imports_are_listed(upgraded):
    assert [tuple(row) for row in upgraded["imports"]] == [
        (title, [COURSE], [WHO, STUDENT]) for title in ("First", "Second")
    ]


def test_accounts_will_be_told_who_has_records(upgraded):
    assert [row["id"] for row in upgraded["with records"]] == [STUDENT]
    assert "Republish" in [row["name"] for row in upgraded["jobs"]]


def test_a_review_task_stays_with_its_exam(upgraded):
    assert [tuple(row) for row in upgraded["tasks"]] == [(str(ITEM), f"item-analysis/{FIRST}")]
