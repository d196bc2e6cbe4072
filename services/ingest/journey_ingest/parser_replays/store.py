from uuid import UUID

from journey_contracts.base import Model
from journey_ingest.documents.schemas import ChunkCounts
from journey_ingest.parser_replays.schemas import ReplayedDocument, ReplayOutcome
from journey_ingest.parsing.model import PARSER_VERSION
from journey_runtime import Job, Work
from journey_runtime.jobs.store import job_exists_sql
from journey_runtime.postgres import fetch_all, fetch_one


class Turn(Model):
    """One document's place in a replay."""

    id: UUID
    replay: UUID
    document: UUID


async def add(
    work: Work, courses: tuple[UUID, ...] | None, document: UUID | None, every: bool
) -> UUID:
    replay: UUID = await work.db.fetchval("INSERT INTO replays DEFAULT VALUES RETURNING id")
    query = """
        INSERT INTO replay_turns (replay, document, position)
        SELECT $1, id, row_number() OVER (ORDER BY created_at, id) FROM documents
        WHERE NOT withdrawn AND ($2::uuid[] IS NULL OR course = ANY($2))
          AND ($3::uuid IS NULL OR id = $3) AND ($4 OR parser_version < $5)
    """
    await work.db.execute(query, replay, courses, document, every, PARSER_VERSION)
    return replay


async def exists(work: Work, replay: UUID) -> bool:
    return bool(await work.db.fetchval("SELECT true FROM replays WHERE id = $1", replay))


async def next_turn(work: Work, replay: UUID) -> Turn | None:
    query = """
        SELECT * FROM replay_turns WHERE replay = $1 AND outcome = 'waiting'
        ORDER BY position LIMIT 1
    """
    return await fetch_one(work.db, Turn, query, replay)


async def record(
    work: Work, turn: UUID, outcome: ReplayOutcome, detail: str | None, chunks: ChunkCounts | None
) -> Turn | None:
    """None if the turn has ended already."""
    query = """
        UPDATE replay_turns SET outcome = $2, detail = $3, chunks = $4
        WHERE id = $1 AND outcome = 'waiting' RETURNING *
    """
    return await fetch_one(work.db, Turn, query, turn, outcome, detail, chunks)


async def documents_of(work: Work, replay: UUID) -> list[ReplayedDocument]:
    query = """
        SELECT replay_turns.*, course, title
        FROM replay_turns JOIN documents ON documents.id = document
        WHERE replay = $1 ORDER BY position
    """
    return await fetch_all(work.db, ReplayedDocument, query, replay)


def stalled_replays_sql(replay_job: type[Job]) -> str:
    return f"""
        SELECT id FROM replays WHERE created_at < now() - $1::interval
        AND EXISTS (SELECT FROM replay_turns WHERE replay = replays.id AND outcome = 'waiting')
        AND NOT {job_exists_sql(replay_job, "payload->'turn'->>'replay' = replays.id::text")}
    """
