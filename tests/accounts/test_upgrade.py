"""What the migrations make of rows in the first release's shape."""

from uuid import uuid4

import pytest

from journey_accounts.service import service
from journey_runtime.migrator import apply_migrations, as_admin, migrations_of
from tests.harness.installation import own_corner
from tests.harness.waiting import run

SCHOOL, COURSE, VETERAN, NEWCOMER, BOUNCED = (uuid4() for _ in range(5))
NOTES = {
    ("roster.imported", f"class.csv: 2 rows, SHA-256 {'ab' * 32}"): "class.csv: 2 rows",
    ("exam.published", "2026-03-01T09:00:00+00:00 to 2026-03-01T11:30:00-06:00, 9 minutes"): (
        "2026-03-01 09:00 UTC to 2026-03-01 11:30 UTC-06:00, 9 minutes"
    ),
    ("mapping_policy.changed", '{"second_person":true,"weeks":3}'): "second person: true, weeks: 3",
    ("dead_letter.retried", "mastery.0.7, from journey.attempts.recorded.v1"): "attempts recorded",
    ("person.edited", "name, outside_ids"): "name, outside ids",
    ("concept.linked", f"to chunk {uuid4()}"): "to a passage",
    ("advisor.added", str(BOUNCED)): str(BOUNCED),
}
STORED = f"""
    INSERT INTO institutions (id, name) VALUES ('{SCHOOL}', 'Sample school');
    INSERT INTO people (institution, id, name, email, role, active) VALUES
        ('{SCHOOL}', '{VETERAN}', 'Sample veteran', 'veteran@school.example', 'student', true),
        ('{SCHOOL}', '{NEWCOMER}', 'Sample newcomer', 'newcomer@school.example', 'student', true),
        ('{SCHOOL}', '{BOUNCED}', 'Sample bounced', 'bounced@school.example', 'advisor', true);
    INSERT INTO course_people SELECT institution, id, '{COURSE}', false FROM people
    WHERE role = 'student';
    INSERT INTO audit_log (institution, at, actor, action, target, course) VALUES
        ('{SCHOOL}', '2025-09-01', 'operator', 'student.added', '{VETERAN}', '{COURSE}'),
        ('{SCHOOL}', '2025-09-02', '{VETERAN}', 'password.set', '{VETERAN}', NULL),
        ('{SCHOOL}', '2026-07-01', 'operator', 'course.rolled_over', '{COURSE}', '{COURSE}'),
        ('{SCHOOL}', '2026-08-01', 'operator', 'student.added', '{NEWCOMER}', '{COURSE}'),
        ('{SCHOOL}', '2026-08-01', 'operator', 'person.invited', '{NEWCOMER}', NULL),
        ('{SCHOOL}', '2026-08-01', 'operator', 'person.invited', '{BOUNCED}', NULL);
    INSERT INTO jobs (institution, name, payload, actor, traceparent, due_at, failure)
    VALUES ('{SCHOOL}', 'MailCode', '{{"email": "bounced@school.example"}}', 'operator', '',
            '2026-08-02', 'the mail server refuses the address');
"""
ENTRY = """
    INSERT INTO audit_log (institution, at, actor, target, action, detail)
    VALUES ($1, now(), 'operator', $1, $2, $3)
"""


@pytest.fixture(scope="module")
def upgraded(stores):
    async def upgrade(url):
        names = migrations_of(service)
        async with as_admin(url) as db, db.transaction():
            await apply_migrations(db, service, [name for name in names if "001_" in name])
            await db.execute(STORED)
            await db.executemany(ENTRY, [(SCHOOL, *entry) for entry in NOTES])
            await apply_migrations(db, service, names)
            tables = "audit_log", "invitations", "last_sign_ins", "termless_enrolments"
            return {table: await db.fetch(f"SELECT * FROM {table}") for table in tables}

    with own_corner(stores) as corner:
        return run(upgrade(corner["JOURNEY_POSTGRES_ADMIN_URL"]))


def test_old_entries_keep_their_detail_and_get_a_note_in_words(upgraded):
    entries = [row for row in upgraded["audit_log"] if row["detail"]]
    assert {(row["action"], row["detail"]): row["note"] for row in entries} == NOTES
    assert [row["mentions"] for row in entries if row["action"] == "advisor.added"] == [BOUNCED]


def test_old_invitations_and_sign_ins_are_known(upgraded):
    assert {row["person"]: (row["state"], row["problem"]) for row in upgraded["invitations"]} == {
        NEWCOMER: ("invited", None),
        BOUNCED: ("failed", "The mail server refuses the address."),
    }
    assert [row["person"] for row in upgraded["last_sign_ins"]] == [VETERAN]


def test_old_enrolments_know_how_many_rollovers_they_have_outlasted(upgraded):
    outlasted = {row["student"]: row["rollovers_since"] for row in upgraded["termless_enrolments"]}
    assert outlasted == {VETERAN: 1, NEWCOMER: 0}
