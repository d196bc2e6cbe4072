"""What outside systems have sent, and which of them still wait for an answer."""

from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.common_events import Subject
from journey_contracts.courses import CourseChanged
from journey_contracts.external import Sender
from journey_ingest.documents.store import StoredDocument
from journey_runtime import Work
from journey_runtime.postgres import fetch_column, fetch_one
from journey_runtime.read_models import latest_of_all


class Submission(Model):
    revision: int
    document: UUID | None
    sha256: str | None


async def submission(work: Work, integration: UUID, sender_id: str) -> Submission | None:
    query = "SELECT * FROM submissions WHERE integration = $1 AND sender_id = $2"
    return await fetch_one(work.db, Submission, query, integration, sender_id)


async def save_submission(work: Work, integration: UUID, sender_id: str, new: Submission) -> None:
    query = """
        INSERT INTO submissions (integration, sender_id, revision, document, sha256)
        VALUES ($1, $2, $3, $4, $5)
        ON CONFLICT (integration, sender_id) DO UPDATE SET revision = $3, document = $4, sha256 = $5
    """
    await work.db.execute(query, integration, sender_id, new.revision, new.document, new.sha256)


async def awaits_courses(work: Work) -> bool:
    """Just after an upgrade: the school has documents, so it has courses, but none is known."""
    has_documents = await work.db.fetchval("SELECT EXISTS (SELECT FROM documents)")
    return has_documents and not await latest_of_all(work, CourseChanged)


async def count_submissions(work: Work, document_id: UUID) -> int:
    query = "SELECT count(*) FROM submissions WHERE document = $1"
    return int(await work.db.fetchval(query, document_id))


async def add_waiting_sender(work: Work, stored: StoredDocument, sender: Sender) -> None:
    query = "INSERT INTO waiting_senders (document, version, sender) VALUES ($1, $2, $3)"
    await work.db.execute(query, stored.id, stored.version, sender)


async def take_waiting_senders(work: Work, document_id: UUID, up_to: int) -> list[Sender]:
    query = "DELETE FROM waiting_senders WHERE document = $1 AND version <= $2 RETURNING sender"
    senders = await fetch_column(work.db, query, document_id, up_to)
    return list(map(Sender.model_validate, senders))


async def wait_for_next_version(work: Work, retried: Subject) -> None:
    """The file is the same, so those who wait for the version before have not been overtaken."""
    query = "UPDATE waiting_senders SET version = $2 WHERE document = $1 AND version = $2 - 1"
    await work.db.execute(query, retried.id, retried.version)
