"""Stores and announces each document's sessions and objectives."""

import asyncio
from collections.abc import AsyncIterator, Sequence

from journey_contracts.base import derived_id, in_event_batches
from journey_contracts.documents import Chunk, Excerpt
from journey_contracts.reviews import Evidence, TaskDecided, TaskStated
from journey_contracts.syllabi import (
    MINIMAL_SYLLABUS,
    StatedObjective,
    StatedSession,
    Syllabus,
    SyllabusRead,
    SyllabusType,
)
from journey_extract.document_hooks import FeatureHooks, Findings
from journey_extract.reading import store as documents
from journey_extract.reading.store import CopiedDocument
from journey_extract.syllabi import store
from journey_extract.syllabi.reader import read_syllabus
from journey_extract.syllabi.store import StoredSyllabus
from journey_runtime import JobRun, Work
from journey_school.review_tasks import restate_tasks

_TOO_LITTLE = (
    "This syllabus gives too few sessions and objectives to map the course from. "
    "Upload a fuller one."
)
_PRIORITY = 1.6
_LONGEST_EXCERPT = 500


async def _read(run: JobRun, document: CopiedDocument, chunks: Sequence[Chunk]) -> Findings:
    async with run.work() as work:
        plans, model = await documents.plans_of(work, document.id)
    found = await asyncio.to_thread(read_syllabus, chunks, document.kind, document.id, plans)
    if model:
        found = found.model_copy(update={"provider": model})
    is_minimal = found.type is SyllabusType.MINIMAL
    tasks = [_task(document, found, chunks)] if is_minimal else []

    async def save(work: Work) -> None:
        for batch in _batches(document, await store.save(work, document, found)):
            work.publish(batch)
        await restate_tasks(work, {f"syllabus/{document.id}": tasks})

    return Findings(save, [*found.warnings, *[_TOO_LITTLE] * is_minimal])


def _task(document: CopiedDocument, found: Syllabus, chunks: Sequence[Chunk]) -> TaskStated:
    counts = f"Sessions found: {len(found.sessions)}. Objectives found: {len(found.objectives)}."
    first = chunks[0]
    return TaskStated(
        task=derived_id(document.id, MINIMAL_SYLLABUS),
        version=1,
        owner="extract",
        kind=MINIMAL_SYLLABUS,
        course=document.course,
        document=document.id,
        subject=document.id,
        # A changed syllabus that is still minimal is asked about again.
        parts=(str(derived_id(*(chunk.id for chunk in chunks))),),
        title=f'"{document.title}" says too little',
        evidence=Evidence(
            summary=f"{counts} {_TOO_LITTLE} Approve if it is meant to be this short.",
            provider=found.provider,
            excerpts=(Excerpt(chunk=first.id, quote=first.text[:_LONGEST_EXCERPT], **dict(first)),),
        ),
        priority=_PRIORITY,
    )


def _batches(document: CopiedDocument, stored: StoredSyllabus) -> list[SyllabusRead]:
    found = stored.found
    entries: list[StatedSession | StatedObjective] = [*found.sessions, *found.objectives]
    batches = in_event_batches(entries)
    return [
        SyllabusRead(
            document=document.id,
            version=stored.version,
            document_version=stored.document_version,
            course=document.course,
            title=document.title,
            kind=document.kind,
            type=found.type,
            provider=found.provider,
            warnings=found.warnings,
            batch=number,
            batches=len(batches),
            sessions=tuple(entry for entry in batch if isinstance(entry, StatedSession)),
            objectives=tuple(entry for entry in batch if isinstance(entry, StatedObjective)),
        )
        for number, batch in enumerate(batches, start=1)
    ]


async def _republish(work: Work) -> AsyncIterator[SyllabusRead]:
    for document_id in await store.documents(work):
        document = await documents.document(work, document_id)
        stored = await store.syllabus_of(work, document_id)
        if document and stored:
            for batch in _batches(document, stored):
                yield batch


async def _acknowledge(work: Work, decision: TaskDecided) -> None:
    """The verdict is the whole record: a person has looked."""


feature = FeatureHooks(read=_read, decides={MINIMAL_SYLLABUS: _acknowledge}, republish=_republish)
