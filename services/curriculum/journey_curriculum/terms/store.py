from collections.abc import Collection
from uuid import UUID

from journey_contracts.graph import Patch, Ref
from journey_curriculum.courses.store import course_states, courses_offered_in, publish_courses
from journey_curriculum.plans.patches import node
from journey_curriculum.store import RecordTable
from journey_curriculum.term_records.store import queue_closing
from journey_curriculum.terms.schemas import AcademicTerm
from journey_curriculum.terms.term_order import require_same_history
from journey_runtime import Work

TERMS = RecordTable("terms", AcademicTerm)


async def save_terms(work: Work, terms: Collection[AcademicTerm]) -> None:
    if not terms:
        return
    courses = await courses_offered_in(work, [term.id for term in terms])
    before = {state.course: state for state in await course_states(work, courses)}
    await TERMS.save(work, terms)
    for state in await course_states(work, courses):
        require_same_history(before[state.course], state)
    for term in terms:
        stated = node(Ref("AcademicTerm", str(term.id)), **term.model_dump(exclude={"id"}))
        work.project(Patch(aggregate=f"term/{term.id}", nodes=(stated,)))
    await publish_courses(work, courses)
    await queue_closing(work)


async def delete_term_if_unused(work: Work, term: UUID) -> bool:
    query = """
        DELETE FROM terms WHERE id = $1 AND NOT EXISTS (SELECT FROM offerings WHERE term = $1)
        RETURNING true
    """
    if is_deleted := bool(await work.db.fetchval(query, term)):
        work.project(Patch(aggregate=f"term/{term}"))
    return is_deleted
