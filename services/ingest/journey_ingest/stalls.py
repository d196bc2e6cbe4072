"""A document or a replay that has stopped moving."""

from collections.abc import Sequence
from uuid import UUID

from journey_contracts.common_events import Progress, ProgressReported
from journey_ingest import history, publishing, store
from journey_ingest.history import DocumentChange
from journey_ingest.publishing import ParseDocument
from journey_ingest.replays.turns import ReplayDocument, queue_next
from journey_ingest.status import REPORTED_STAGES
from journey_runtime import Work
from journey_runtime.jobs.stalls import Stall
from journey_runtime.jobs.status import job_exists_sql

_GIVEN_UP = (
    "Reading it has stopped, and a second try did not finish either. Upload it again, and tell "
    "whoever runs your installation if that does not help."
)

# One that is silent while the school's others move on is only waiting for its turn.
_DOCUMENTS = f"""
    SELECT id FROM documents, LATERAL (
        SELECT count(*) FILTER (WHERE state = 'done') AS done,
               count(*) FILTER (WHERE state = 'failed') AS failed,
               count(*) FILTER (WHERE state = 'running' AND detail ^@ 'Waiting') AS waiting,
               greatest(max(reported_at), version_at) AS heard_at
        FROM reports WHERE document = documents.id AND version = documents.version
    ) AS heard
    WHERE NOT withdrawn AND done < {len(REPORTED_STAGES)} AND failed = 0
      AND heard_at < now() - $1::interval
      AND (heard_at < now() - interval '1 day' OR waiting = 0 AND NOT EXISTS (
          SELECT FROM reports WHERE reported_at > now() - $1::interval))
      AND NOT {job_exists_sql(ParseDocument, "payload->'document'->>'id' = documents.id::text")}
"""
_REPLAYS = f"""
    SELECT id FROM replays WHERE created_at < now() - $1::interval
    AND EXISTS (SELECT FROM replay_turns WHERE replay = replays.id AND outcome = 'waiting')
    AND NOT {job_exists_sql(ReplayDocument, "payload->'turn'->>'replay' = replays.id::text")}
"""


async def _retry_or_fail(work: Work, documents: Sequence[UUID]) -> None:
    """A late report still makes a document ready, as done outranks failed."""
    await store.lock_documents(work)
    for key in documents:
        document = await store.existing(work, key)
        if not publishing.is_processing(document):
            continue
        latest = (await history.versions_of(work, key))[-1]
        if latest.change is not DocumentChange.RETRIED or latest.made_by != work.actor:
            await publishing.read_anew(work, key, document, DocumentChange.RETRIED)
            continue
        done = {report.stage for report in document.reports if report.state is Progress.DONE}
        stage = next(stage for stage in REPORTED_STAGES if stage not in done)
        await store.record(work, ProgressReported.failed(document.subject, stage, _GIVEN_UP))
        await publishing.answer_senders(work, key)


async def _go_on(work: Work, replays: Sequence[UUID]) -> None:
    for replay in replays:
        await queue_next(work, replay)


STALLS = Stall("document", _DOCUMENTS, _retry_or_fail), Stall("replay", _REPLAYS, _go_on)
