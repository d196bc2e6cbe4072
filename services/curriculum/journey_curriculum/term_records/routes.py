from collections import defaultdict
from uuid import UUID

from more_itertools import map_reduce

from journey_contracts.term_records import RecordCause
from journey_curriculum.plans.access import audit, require_visible
from journey_curriculum.plans.store import load_plan
from journey_curriculum.store import lock_curriculum
from journey_curriculum.term_records import schemas, store
from journey_curriculum.term_records.snapshot import catch_up_on_evidence, record_offerings
from journey_curriculum.term_records.store import load_endings
from journey_runtime import Problem, Work, found
from journey_runtime.http import ADMIN, STAFF, Context, Routes

routes = Routes("courses")
_RECORD = "/v1/courses/{course}/offerings/{offering}/record"


@routes.get(_RECORD, STAFF)
async def get_term_record(course: UUID, offering: UUID, ctx: Context) -> schemas.TermRecord:
    """What the course held when this term ended."""
    require_visible(ctx, course)
    async with ctx.work() as work:
        return await _term_record(work, course, offering)


@routes.put(_RECORD, ADMIN)
async def update_term_record(course: UUID, offering: UUID, ctx: Context) -> schemas.TermRecord:
    """Takes it again, for a course whose year has ended and that is not rolled over yet."""
    await catch_up_on_evidence(ctx)
    async with ctx.work() as work:
        await lock_curriculum(work)
        endings = await load_endings(work, ctx.caller.zone)
        states = {state.id: state for state in endings.offerings if state.course == course}
        state = found(states.get(offering), "offering")
        if not state.is_current:
            detail = "The course has been rolled over, so that term's record stays as it is."
            raise Problem(409, "term-ended", detail)
        if not state.in_force:
            detail = "The term has not ended, so every view shows the course as it is now."
            raise Problem(409, "term-running", detail)
        await record_offerings(work, endings, {state: RecordCause.UPDATED})
        record = await _term_record(work, course, offering)
        plan = await load_plan(work, course)
        audit(work, "term_record.updated", course, plan, record.term.name if record.term else None)
        return record


async def _term_record(work: Work, course: UUID, offering: UUID) -> schemas.TermRecord:
    await work.lock("curriculum", shared=True)
    teaching = found(await store.recorded_teaching(work, offering), "record")
    evidence = await store.recorded_evidence(work, offering)
    evidence = found(evidence if evidence and evidence.course.id == course else None, "record")
    by_document = map_reduce(teaching.passages, lambda passage: passage.document)
    documents = [
        schemas.RecordedDocument(
            id=key, title=first.title, kind=first.kind, passages=1 + len(others)
        )
        for key, (first, *others) in by_document.items()
    ]
    targeting = defaultdict(set)
    for version in evidence.items:
        for concept in () if version.is_retired else version.targets:
            targeting[concept].add(version.item)
    return schemas.TermRecord(
        offering=offering,
        recorded_at=evidence.recorded_at,
        cause=evidence.cause,
        course=evidence.course,
        term=evidence.term,
        units=[unit.name for unit in reversed(evidence.units)],
        documents=sorted(documents, key=lambda document: document.title.casefold()),
        concepts=[
            schemas.RecordedConcept(
                id=concept.id,
                name=concept.name,
                passages=len(concept.chunks),
                items=len(targeting[concept.id]),
            )
            for concept in sorted(evidence.concepts, key=lambda concept: concept.name.casefold())
        ],
        items=[
            schemas.RecordedItem(
                id=version.item,
                version=version.version,
                is_retired=version.is_retired,
                objectives=[link.objective for link in version.assesses],
            )
            for version in evidence.items
        ],
    )
