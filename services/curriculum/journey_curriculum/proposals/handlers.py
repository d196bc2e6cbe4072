from journey_contracts.base import derived_id
from journey_contracts.documents import DocumentKind
from journey_contracts.syllabi import SyllabusRead
from journey_curriculum.plans.store import COURSES, edit_plan
from journey_curriculum.proposals import store
from journey_curriculum.proposals.merge import propose
from journey_curriculum.proposals.stray_dates import with_strays_doubted
from journey_curriculum.store import lock_curriculum
from journey_curriculum.terms.store import TERMS
from journey_runtime import Work
from journey_runtime.read_models import BatchArrival, register_batch

# A textbook's objectives are its authors', and no promise of the course.
_PROPOSING = (DocumentKind.SYLLABUS, DocumentKind.LECTURE)


async def on_syllabus_read(read: SyllabusRead, work: Work) -> None:
    await lock_curriculum(work)
    copy = derived_id(read.document, "syllabus")
    arrival = await register_batch(work, copy, read.version, read.batch, read.batches)
    if arrival is BatchArrival.STALE:
        return
    if read.kind in _PROPOSING and (read.sessions or read.objectives):
        await store.save_batch(work, read)
    has_changed = arrival is BatchArrival.COMPLETE and await store.complete_version(work, read)
    if has_changed and await COURSES.get(work, read.course):
        async with edit_plan(work, read.course) as plan:
            reads = await store.complete_batches(work, read.course)
            if plan.offering.term and (term := await TERMS.get(work, plan.offering.term)):
                reads = [with_strays_doubted(batch, term) for batch in reads]
            propose(plan, reads)
