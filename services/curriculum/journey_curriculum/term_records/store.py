from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from uuid import UUID
from zoneinfo import ZoneInfo

from journey_contracts.concepts import ConceptTeachingChanged
from journey_contracts.courses import OfferedTerm
from journey_contracts.items import ItemChanged
from journey_contracts.term_records import ApprovedVersion, RecordedUnit, TermEvidence, TermRecorded
from journey_curriculum.teaching.schemas import PassageLink
from journey_curriculum.term_records.endings import TermEndings
from journey_curriculum.term_records.evidence import approved_version
from journey_curriculum.term_records.schemas import (
    OfferingState,
    RecordedPassage,
    RecordedPlan,
    RecordedTeaching,
)
from journey_curriculum.terms.calendar import Calendar
from journey_runtime import Job, Work
from journey_runtime.postgres import fetch_all, fetch_column, fetch_mapping
from journey_runtime.read_models import publish_changed_batches


class CloseEndedTerms(Job):
    """Takes the records that are due, and queues itself for the next year's end."""


async def queue_closing(work: Work) -> None:
    """After a change to the calendar, or to the term that a course is in."""
    await work.drop_waiting(CloseEndedTerms())
    await work.queue_unless_waiting(CloseEndedTerms())


async def load_calendar(work: Work, zone: ZoneInfo) -> Calendar:
    return Calendar(await fetch_all(work.db, OfferedTerm, "SELECT * FROM terms"), zone)


async def load_endings(work: Work, zone: ZoneInfo) -> TermEndings:
    """It needs no lock, since a term that an offering is in can't be removed."""
    offerings = await offering_states(work)
    return TermEndings(offerings, await load_calendar(work, zone), datetime.now(UTC))


async def offering_states(work: Work, course: UUID | None = None) -> list[OfferingState]:
    """Each course's, oldest first."""
    query = """
        SELECT offerings.id, course, number, term, offerings.id = courses.offering AS is_current,
               coalesce(running_in = term, false) AS was_running,
               recorded_at, cause, coalesce(in_force, false) AS in_force
        FROM offerings JOIN courses ON courses.id = course
        LEFT JOIN term_records ON term_records.offering = offerings.id
        WHERE $1::uuid IS NULL OR course = $1 ORDER BY course, number
    """
    return await fetch_all(work.db, OfferingState, query, course)


async def mark_running(work: Work, offerings: Collection[UUID]) -> None:
    query = "UPDATE offerings SET running_in = term WHERE id = ANY($1)"
    await work.db.execute(query, list(offerings))


async def set_in_force(work: Work, offering: UUID, in_force: bool) -> None:
    query = "UPDATE term_records SET in_force = $2 WHERE offering = $1"
    await work.db.execute(query, offering, in_force)


async def drop_records(work: Work, offerings: Collection[UUID]) -> None:
    await work.db.execute("DELETE FROM term_records WHERE offering = ANY($1)", list(offerings))


async def save_record(
    work: Work,
    plan: RecordedPlan,
    teaching: RecordedTeaching,
    evidence: TermEvidence,
    answers: tuple[datetime | None, datetime],
) -> None:
    await drop_records(work, [evidence.offering])
    await work.db.execute(
        """
        INSERT INTO term_records (
            offering, recorded_at, cause, answers_from, answers_until,
            holds, plan, teaching, evidence)
        VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
        """,
        *(evidence.offering, evidence.recorded_at, evidence.cause, *answers),
        *([record.id for record in (*plan.ilos, *plan.slos)], plan, teaching, evidence),
    )
    await publish_evidence(work, evidence)


async def recorded_plan(work: Work, offering: UUID) -> RecordedPlan | None:
    query = "SELECT plan FROM term_records WHERE offering = $1 AND in_force"
    stored = await work.db.fetchval(query, offering)
    return None if stored is None else RecordedPlan.model_validate(stored)


async def recorded_teaching(work: Work, offering: UUID) -> RecordedTeaching | None:
    query = "SELECT teaching FROM term_records WHERE offering = $1 AND in_force"
    stored = await work.db.fetchval(query, offering)
    return None if stored is None else RecordedTeaching.model_validate(stored)


async def recorded_evidence(work: Work, offering: UUID) -> TermEvidence | None:
    query = "SELECT evidence FROM term_records WHERE offering = $1"
    stored = await work.db.fetchval(query, offering)
    return None if stored is None else TermEvidence.model_validate(stored)


async def offering_that_holds(work: Work, key: UUID) -> UUID | None:
    """Of an ILO or an objective, even one that only a record still has."""
    query = """
        SELECT offering FROM ilos WHERE id = $1
        UNION ALL SELECT offering FROM slos WHERE id = $1
        UNION ALL SELECT offering FROM term_records WHERE in_force AND $1 = ANY(holds)
        LIMIT 1
    """
    offering: UUID | None = await work.db.fetchval(query, key)
    return offering


async def present_teaching(work: Work, course: UUID, offering: UUID) -> RecordedTeaching:
    passages = """
        SELECT passages.*, session, confidence, stated
        FROM passages LEFT JOIN placements ON chunk = passages.id AND offering = $2
        WHERE course = $1 ORDER BY passages.document, position, passages.id
    """
    links = """
        SELECT teachings.*, citation FROM teachings JOIN passages ON passages.id = chunk
        WHERE course = $1 AND kind <> 'syllabus'
        ORDER BY concept, verified_at IS NULL, title, position
    """
    names = """
        SELECT id, name FROM concepts WHERE id IN (
            SELECT concept FROM teachings JOIN passages ON passages.id = chunk WHERE course = $1
            UNION SELECT concept FROM slo_concepts WHERE offering = $2)
    """
    return RecordedTeaching(
        passages=tuple(await fetch_all(work.db, RecordedPassage, passages, course, offering)),
        links=tuple(await fetch_all(work.db, PassageLink, links, course)),
        concepts=await fetch_mapping(work.db, names, course, offering),
    )


async def units_from(work: Work, block: UUID | None) -> list[RecordedUnit]:
    """The block, and all above it."""
    query = """
        WITH RECURSIVE path AS (
            SELECT units.*, 0 AS height FROM units WHERE id = $1
            UNION ALL SELECT units.*, height + 1 FROM units JOIN path ON units.id = path.parent
        )
        SELECT * FROM path ORDER BY height
    """
    return await fetch_all(work.db, RecordedUnit, query, block)


async def objectives_after(work: Work, course: UUID, number: int) -> set[UUID]:
    """Those of the course's later offerings."""
    query = """
        SELECT slos.id FROM slos JOIN offerings ON offerings.id = offering
        WHERE course = $1 AND number > $2
    """
    return set(await fetch_column(work.db, query, course, number))


async def publish_evidence(work: Work, evidence: TermEvidence) -> None:
    batches = TermRecorded.split(evidence.model_dump_json(), offering=evidence.offering)
    await publish_changed_batches(work, batches)


async def save_item_versions(work: Work, items: Iterable[ItemChanged]) -> None:
    query = """
        INSERT INTO item_versions AS kept (item, version, revision, course, approved)
        VALUES ($1, $2, $3, $4, $5) ON CONFLICT (institution, item, version)
        DO UPDATE SET revision = $3, approved = $5 WHERE kept.revision < $3
    """
    rows = [
        (item.item, item.item_version, item.revision, item.course, approved_version(item))
        for item in items
    ]
    await work.db.executemany(query, rows)


async def approved_versions(work: Work, course: UUID) -> list[ApprovedVersion]:
    query = """
        SELECT approved FROM item_versions WHERE course = $1 AND approved IS NOT NULL
        ORDER BY item, version
    """
    rows = await work.db.fetch(query, course)
    return [ApprovedVersion.model_validate(row["approved"]) for row in rows]


async def has_complete_copies(work: Work) -> bool:
    """False just after an upgrade, until extract and item-bank have sent what older copies show."""
    query = """
        SELECT NOT EXISTS (
            SELECT id FROM items WHERE event->>'status' = 'approved'
            EXCEPT SELECT item FROM item_versions
        ) AND NOT EXISTS (
            SELECT id::text COLLATE "C" FROM concepts WHERE merged_into IS NULL AND NOT gone
            AND id IN (SELECT concept FROM teachings WHERE verified_by IS NOT NULL)
            EXCEPT SELECT key FROM read_models WHERE event_type = $1
        )
    """
    return bool(await work.db.fetchval(query, ConceptTeachingChanged.event_type))
