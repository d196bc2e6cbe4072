from collections.abc import Collection, Mapping, Sequence
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.common_events import NotificationKind
from journey_notifications.schemas import Announcement, NewAnnouncement, Notice, Notification, Pace
from journey_runtime import Work, found
from journey_runtime.http import Window
from journey_runtime.postgres import WhereClause, fetch_all, fetch_column, notify_watchers_sql

RECORDS = {
    "notifications": "SELECT * FROM notifications WHERE person = $1 ORDER BY number",
    "settings": "SELECT paces FROM inboxes WHERE person = $1",
}


class InboxState(Model):
    person: UUID
    last_number: int
    paces: dict[str, str]
    digest_due: bool


class Added(Model):
    id: UUID
    person: UUID
    to_mail: Pace | None


async def touch_inboxes(work: Work, people: Collection[UUID]) -> list[InboxState]:
    """Locks each, gives it its next number, and wakes its streams once this work commits."""
    query = f"""
        INSERT INTO inboxes AS kept (person, last_number)
        SELECT person, 1 FROM unnest($1::uuid[]) AS person ORDER BY person
        ON CONFLICT (institution, person) DO UPDATE SET last_number = kept.last_number + 1
        RETURNING person, last_number, paces, digest_due, {notify_watchers_sql("person")}
    """
    return await fetch_all(work.db, InboxState, query, list(people))


async def count_unread(work: Work, person: UUID) -> int:
    query = "SELECT count(*) FROM notifications WHERE person = $1 AND read_at IS NULL"
    return int(await work.db.fetchval(query, person))


async def paces_of(work: Work, person: UUID) -> dict[str, str]:
    return await work.db.fetchval("SELECT paces FROM inboxes WHERE person = $1", person) or {}


async def last_number(work: Work, person: UUID) -> int:
    return await work.db.fetchval("SELECT last_number FROM inboxes WHERE person = $1", person) or 0


async def set_paces(work: Work, person: UUID, paces: Mapping[NotificationKind, Pace]) -> None:
    await work.db.execute("UPDATE inboxes SET paces = paces || $2 WHERE person = $1", person, paces)
    silenced = [kind for kind, pace in paces.items() if pace is Pace.NEVER]
    query = "UPDATE notifications SET to_mail = NULL WHERE person = $1 AND kind = ANY($2)"
    await work.db.execute(query, person, silenced)


async def add_notifications(
    work: Work,
    notice: Notice,
    course_code: str | None,
    about: str | None,
    inboxes: Sequence[InboxState],
    paces: Sequence[Pace],
) -> list[Added]:
    """What replaces an unread one that was mailed within the hour waits for the digest."""
    query = """
        INSERT INTO notifications AS old (
            person, number, to_mail, kind, is_urgent, course, course_code, title, body, link, about)
        SELECT person, number, nullif(pace, 'never'),
               kind, is_urgent, course, course_code, title, body, link, about
        FROM unnest($1::uuid[], $2::bigint[], $3::text[]) AS inboxes (person, number, pace),
             jsonb_to_record($4) AS notice (
                 kind text, is_urgent boolean, course uuid, course_code text,
                 title text, body text, link text, about text)
        ON CONFLICT (person, kind, about) WHERE read_at IS NULL DO UPDATE
        SET number = excluded.number, title = excluded.title, body = excluded.body,
            link = excluded.link, created_at = now(),
            to_mail = CASE WHEN excluded.to_mail = 'at_once' AND (
                old.to_mail = 'at_once' OR old.mailed_at > now() - interval '1 hour'
            ) THEN coalesce(old.to_mail, 'daily') ELSE excluded.to_mail END
        RETURNING id, person, to_mail
    """
    people = [inbox.person for inbox in inboxes]
    numbers = [inbox.last_number for inbox in inboxes]
    content = dict(notice) | {"course_code": course_code, "about": about}
    return await fetch_all(work.db, Added, query, people, numbers, paces, content)


async def being_mailed(
    work: Work, people: Sequence[UUID], kind: str, about: str | None
) -> set[UUID]:
    query = """
        SELECT id FROM notifications WHERE person = ANY($1) AND kind = $2 AND about = $3
        AND read_at IS NULL AND to_mail = 'at_once'
    """
    return set(await fetch_column(work.db, query, people, kind, about))


async def to_mail(
    work: Work, person: UUID, pace: Pace, key: UUID | None = None
) -> list[Notification]:
    """Newest first. With an id, only that one."""
    where = WhereClause(person, pace)
    where.add("id = ?", key)
    query = f"SELECT * FROM notifications WHERE person = $1 AND to_mail = $2 AND {where}"
    return await fetch_all(work.db, Notification, f"{query} ORDER BY number DESC", *where.values)


async def mark_mailed(work: Work, key: UUID) -> None:
    query = "UPDATE notifications SET to_mail = NULL, mailed_at = now() WHERE id = $1"
    await work.db.execute(query, key)


async def mark_digest_mailed(work: Work, person: UUID, up_to: int) -> None:
    query = """
        UPDATE notifications SET to_mail = NULL, mailed_at = now()
        WHERE person = $1 AND to_mail = 'daily' AND number <= $2
    """
    await work.db.execute(query, person, up_to)


async def set_digest_due(work: Work, person: UUID, is_due: bool) -> None:
    await work.db.execute("UPDATE inboxes SET digest_due = $2 WHERE person = $1", person, is_due)


async def search(
    work: Work, person: UUID, window: Window, unread: bool, kind: str | None, text: str | None
) -> list[Notification]:
    where = WhereClause()
    where.add("person = ?", person)
    where.add("(read_at IS NULL) = ?", unread or None)
    where.add("kind = ?", kind)
    where.add("strpos(lower(title || ' ' || body), lower(?)) > 0", text)
    order = window.falling("number", "notifications", where)
    query = f"SELECT * FROM notifications WHERE {where} {order}"
    return await fetch_all(work.db, Notification, query, *where.values)


async def between(
    work: Work, person: UUID, after: int | None, last: int, most: int
) -> list[Notification]:
    query = """
        SELECT * FROM notifications WHERE person = $1 AND number > $2 AND number <= $3
        ORDER BY number LIMIT $4
    """
    return await fetch_all(work.db, Notification, query, person, after, last, most)


async def mark_read(work: Work, person: UUID, key: UUID) -> None:
    query = """
        UPDATE notifications SET read_at = coalesce(read_at, now()) WHERE person = $1 AND id = $2
        RETURNING id
    """
    found(await work.db.fetchval(query, person, key), "notification")


async def mark_all_read(work: Work, person: UUID, up_to: int | None) -> None:
    query = """
        UPDATE notifications SET read_at = now()
        WHERE person = $1 AND read_at IS NULL AND ($2::numeric IS NULL OR number <= $2)
    """
    await work.db.execute(query, person, up_to)


async def erase_student(work: Work, student: UUID) -> None:
    """What others were told of the student goes too."""
    await work.db.execute("DELETE FROM inboxes WHERE person = $1", student)
    query = "DELETE FROM notifications WHERE person = $1 OR strpos(link, $1::text) > 0"
    await work.db.execute(query, student)


async def add_announcement(work: Work, key: UUID, new: NewAnnouncement) -> Announcement:
    query = """
        INSERT INTO announcements_made (id, made_by, course, roles, title, body, is_urgent)
        SELECT $1, $2, course, roles, title, body, is_urgent
        FROM jsonb_populate_record(NULL::announcements_made, $3) RETURNING *
    """
    (announcement,) = await fetch_all(work.db, Announcement, query, key, UUID(work.actor), new)
    return announcement


async def announcements(
    work: Work, courses: Collection[UUID] | None, window: Window
) -> list[Announcement]:
    where = WhereClause()
    where.among("course", courses)
    order = window.falling("made_at", "announcements_made", where)
    query = f"SELECT * FROM announcements_made WHERE {where} {order}"
    return await fetch_all(work.db, Announcement, query, *where.values)
