from collections.abc import Collection
from datetime import date
from uuid import UUID

from journey_contracts.attempts import ExamChanged
from journey_contracts.items import Difficulty, ItemChanged, ItemStatus, ItemUse
from journey_contracts.students import StudentChanged
from journey_mastery import follow_up_store
from journey_mastery.attempts import outside_ids
from journey_mastery.read_models import store
from journey_mastery.read_models.items import ItemFacts
from journey_mastery.read_models.items import concepts_of
from journey_mastery.read_models.items import current_version
from journey_mastery.read_models.items import version_facts
from journey_mastery.read_models.items import items_by_id
from journey_mastery.read_models.items import objectives_of
from journey_mastery.rescoring.notifications import notify_of_changed_keys
from journey_mastery.student_records.store import publish_who_has_records
from journey_runtime import Job, JobRun, Work
from journey_runtime.failures.retries import until_next
from journey_runtime.work import StartNight
from journey_school.erasure import obey_erasures

# About 80%, 65% and 50% of a class get such items right.
_LIKELY_B = {Difficulty.EASY: -1.6, Difficulty.MEDIUM: -0.8, Difficulty.HARD: 0, None: -0.8}
_REBUILT_AT_ONCE = 500


class RebuildItems(Job):
    """A migration queues it, to work out afresh what is kept of items, and all that follows."""


async def on_students_changed(changes: list[StudentChanged], work: Work) -> None:
    await follow_up_store.lock_attempts(work)
    changes = await obey_erasures(work, changes)
    latest = {each.student: each for each in sorted(changes, key=lambda it: it.version)}
    before = await store.present_courses(work, latest)
    rows = await work.db.fetch(
        """
        INSERT INTO students AS kept (id, version, courses, advisors, enrolments)
        SELECT * FROM jsonb_to_recordset($1)
            AS (student uuid, version bigint, courses uuid[], advisors uuid[], enrolments jsonb)
        ON CONFLICT (institution, id) DO UPDATE
        SET version = excluded.version, courses = excluded.courses, advisors = excluded.advisors,
            enrolments = excluded.enrolments
        WHERE kept.version < excluded.version RETURNING id
        """,
        list(latest.values()),
    )
    students = [row["id"] for row in rows]
    ids = [(each, *pair) for each in students for pair in latest[each].outside_ids.items()]
    await work.db.execute("DELETE FROM roster_ids WHERE student = ANY($1)", students)
    query = "INSERT INTO roster_ids (student, system, value) VALUES ($1, $2, $3)"
    await work.db.executemany(query, ids)
    await outside_ids.resolve_again(work, students, [value for *_, value in ids])
    await publish_who_has_records(work, students)
    joined = [key for key in students if not set(latest[key].courses) <= before.get(key, set())]
    await follow_up_store.reassess_own_alerts(work, joined)
    hour = work.deps.settings.fitting_hour
    await work.queue_unless_waiting(StartNight(), delay=until_next(hour))


async def on_items_changed(changes: list[ItemChanged], work: Work) -> None:
    await follow_up_store.lock_attempts(work)
    await work.db.executemany(
        """
        INSERT INTO item_versions AS kept (item, version, revision, change) VALUES ($1, $2, $3, $4)
        ON CONFLICT (institution, item, version) DO UPDATE SET revision = $3, change = $4
        WHERE kept.revision < $3
        """,
        [(each.item, each.item_version, each.revision, each) for each in changes],
    )
    changed = {change.item for change in changes}
    before = await items_by_id(work, changed)
    now = await _summarise(work, changed)
    items = await items_by_id(work, changed)
    names = [version.outside_id for version in now.values() if version.outside_id]
    await outside_ids.resolve_again(work, items, names)
    rescored = [key for key, item in before.items() if _scoring(item) != _scoring(items[key])]
    await follow_up_store.rescore(work, await outside_ids.of_targets(work, rescored))
    replaced = {
        key: item.version
        for key, item in before.items()
        if item.version is not None and item.version != items[key].version
    }
    await notify_of_changed_keys(work, replaced)


async def rebuild_items(job: RebuildItems, run: JobRun) -> None:
    async with run.finish() as work:
        await follow_up_store.lock_attempts(work)
        if items := await store.items_to_rebuild(work, _REBUILT_AT_ONCE):
            await _summarise(work, items)
            work.queue(job)
            return
        students, exams = await store.everything_answered(work)
        whole_history = dict.fromkeys(students, date(1970, 1, 1))
        await follow_up_store.replay(work, whole_history, follow_up_store.Urgency.REFITTED)
        await follow_up_store.analyse(work, exams)


def _scoring(item: ItemFacts) -> object:
    return item.traced, item.editions


async def _summarise(work: Work, keys: Collection[UUID]) -> dict[UUID, ItemChanged]:
    """Saves what each item's versions come to, and returns its current one."""
    now = {}
    items = {}
    answerable: list[ItemChanged] = []
    for key, history in (await store.item_histories(work, keys)).items():
        versions = list(history.versions.values())
        latest = current_version(versions)
        now[key] = latest
        items[key] = ItemFacts(
            latest.course,
            concepts_of(latest),
            latest.profile.bloom if latest.profile else None,
            version_facts(versions, history.seen),
            objectives_of(latest),
            latest.item_version,
        )
        answerable += (history.versions[edition.version] for edition in items[key].editions)
    await _save(work, items, now)
    await _save_targets(work, [*now.values(), *answerable])
    return now


async def _save(work: Work, items: dict[UUID, ItemFacts], now: dict[UUID, ItemChanged]) -> None:
    await work.db.executemany(
        """
        INSERT INTO items (
            id, course, concepts, bloom, editions, objectives, version, outside_id, is_practice,
            likely_b)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)
        ON CONFLICT (institution, id) DO UPDATE
        SET concepts = $3, bloom = $4, editions = $5, objectives = $6, version = $7,
            is_practice = $9, likely_b = $10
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


async def _save_targets(work: Work, versions: Collection[ItemChanged]) -> None:
    """Earlier versions' too, as students' answers to them still count."""
    items = {version.item for version in versions}
    await work.db.execute("DELETE FROM targets WHERE item = ANY($1)", list(items))
    await work.db.executemany(
        """
        INSERT INTO targets (item, course, concept, name) VALUES ($1, $2, $3, $4)
        ON CONFLICT DO NOTHING
        """,
        [
            (version.item, version.course, target.concept, target.name)
            for version in versions
            for target in version.targets
        ],
    )


async def on_exams_changed(changes: list[ExamChanged], work: Work) -> None:
    await follow_up_store.lock_attempts(work)
    await work.db.executemany(
        """
        INSERT INTO exams AS kept
            (id, version, course, title, opens_at, closes_at, students, pass_mark, questions)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
        ON CONFLICT (institution, id) DO UPDATE
        SET version = $2, course = $3, title = $4, opens_at = $5, closes_at = $6, students = $7,
            pass_mark = $8, questions = $9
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
                it.questions,
            )
            for it in changes
        ],
    )
