"""All that this service has published, for a reader that is new or was restored."""

from collections.abc import AsyncIterator

from journey_contracts.base import Event
from journey_exams.exams import store as exam_store
from journey_exams.exams.events import exam_changed, term_changed
from journey_exams.sittings import store as sitting_store
from journey_exams.sittings.attempts import attempts_event
from journey_runtime import Work


async def republish(work: Work) -> AsyncIterator[Event]:
    exams = {exam.id: exam for exam in await exam_store.all_exams(work)}
    for exam in exams.values():
        yield exam_changed(exam)
        yield term_changed(exam)
    async for sitting in sitting_store.with_attempts(work):
        if event := attempts_event(sitting, exams[sitting.exam] if sitting.exam else None):
            yield event
