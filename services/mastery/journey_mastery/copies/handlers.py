from collections import defaultdict
from uuid import UUID

from journey_contracts.attempts import ExamChanged
from journey_contracts.items import Difficulty, ItemChanged, ItemStatus, ItemUse
from journey_contracts.students import StudentChanged
from journey_mastery import pending
from journey_mastery.attempts import aliases
from journey_mastery.copies.items import Item, current, editions_of, items_by_id
from journey_mastery.settings import MasterySettings
from journey_runtime.erasure import obey_erasures
from journey_runtime.waiting import until_next
from journey_runtime.work import StartNight, Work

# About 80%, 65% and 50% of a class get such items right.
_LIKELY_B = {Difficulty.EASY: -1.6, Difficulty.MEDIUM: -0.8, Difficulty.HARD: 0, None: -0.8}


async def on_students_changed(changes: list[StudentChanged], work: Work) -> None:
    await pending.lock_attempts(work)
    changes = await obey_erasures(work, changes)
    latest = {each.student: each for each in sorted(changes, key=lambda it: it.version)}
    rows = await work.db.fetch(
        """
        INSERT INTO students AS kept (id, version, courses, advisors)
        SELECT * FROM jsonb_to_recordset($1)
            AS (student uuid, version bigint, courses uuid[], advisors uuid[])
        ON CONFLICT (institution, id) DO UPDATE
        SET version = excluded.version, courses = excluded.courses, advisors = excluded.advisors
        WHERE kept.version < excluded.version RETURNING id
        """,
        list(latest.values()),
    )
    students = [row["id"] for row in rows]
    ids = [(each, *pair) for each in students for pair in latest[each].outside_ids.items()]
    await work.db.execute("DELETE FROM roster_ids WHERE student = ANY($1)", students)
    query = "INSERT INTO roster_ids (student, system, value) VALUES ($1, $2, $3)"
    await work.db.executemany(query, ids)
    await aliases.resolve_again(work, students, [value for *_, value in ids])
    hour = work.runtime.settings_as(MasterySettings).fitting_hour
    await work.queue_unless_waiting(StartNight(), delay=until_next(hour))


async def on_items_changed(changes: list[ItemChanged], work: Work) -> None:
    await pending.lock_attempts(work)
    histories = await _with_earlier_versions(work, changes)
    before = await items_by_id(work, histories)
    now = {key: current(versions) for key, versions in histories.items()}
    items = {
        key: Item(
            each.course,
            sorted({target.concept for target in each.targets}),
            each.profile.bloom if each.profile else None,
            editions_of(histories[key]),
        )
        for key, each in now.items()
    }
    await _save(work, items, now)
    await aliases.resolve_again(
        work, items, [it.outside_id for it in now.values() if it.outside_id]
    )
    rescored = [key for key, item in before.items() if _scoring(item) != _scoring(items[key])]
    await pending.rescore(work, await aliases.of_targets(work, rescored))


def _scoring(item: Item) -> object:
    return item.traced, item.editions


async def _with_earlier_versions(
    work: Work, changes: list[ItemChanged]
) -> dict[UUID, list[ItemChanged]]:
    await work.db.executemany(
        """
        INSERT INTO item_versions AS kept (item, version, revision, change) VALUES ($1, $2, $3, $4)
        ON CONFLICT (institution, item, version) DO UPDATE SET revision = $3, change = $4
        WHERE kept.revision < $3
        """,
        [(each.item, each.item_version, each.revision, each) for each in changes],
    )
    histories = defaultdict(list)
    query = "SELECT item, change FROM item_versions WHERE item = ANY($1)"
    for item, change in await work.db.fetch(query, [each.item for each in changes]):
        histories[item].append(ItemChanged.model_validate(change))
    return histories


async def _save(work: Work, items: dict[UUID, Item], now: dict[UUID, ItemChanged]) -> None:
    await work.db.executemany(
        """
        INSERT INTO items (id, course, concepts, bloom, editions, outside_id, is_practice, likely_b)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
        ON CONFLICT (institution, id) DO UPDATE
        SET concepts = $3, bloom = $4, editions = $5, is_practice = $7, likely_b = $8
        """,
        [
            (
                *(key, *items[key], each.outside_id),
                (each.status, each.use) == (ItemStatus.APPROVED, ItemUse.PRACTICE),
                _LIKELY_B[each.profile.difficulty if each.profile else None],
            )
            for key, each in now.items()
        ],
    )
    await work.db.execute("DELETE FROM targets WHERE item = ANY($1)", list(items))
    await work.db.executemany(
        """
        INSERT INTO targets (item, course, concept, name) VALUES ($1, $2, $3, $4)
        ON CONFLICT DO NOTHING
        """,
        [
            (key, each.course, it.concept, it.name)
            for key, each in now.items()
            for it in each.targets
        ],
    )


async def on_exams_changed(changes: list[ExamChanged], work: Work) -> None:
    await pending.lock_attempts(work)
    await work.db.executemany(
        """
        INSERT INTO exams AS kept
            (id, version, course, title, opens_at, closes_at, students, pass_mark)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
        ON CONFLICT (institution, id) DO UPDATE
        SET version = $2, course = $3, title = $4, opens_at = $5, closes_at = $6, students = $7,
            pass_mark = $8
        WHERE kept.version < $2
        """,
        [
            (
                it.exam,
                it.version,
                it.course,
                it.title,
                it.opens_at,
                it.closes_at,
                it.students,
                it.pass_mark,
            )
            for it in changes
        ],
    )
