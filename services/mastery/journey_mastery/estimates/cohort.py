"""A class's spread, and one student's place in it."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from uuid import UUID

import numpy

from journey_contracts.base import Model
from journey_contracts.roles import Role
from journey_contracts.usmle import OUTLINE, Axis
from journey_mastery.access import courses_of, enrolled, require_cohort
from journey_mastery.read_models.items import concepts_tested
from journey_mastery.item_analysis.figures import NOT_ENOUGH
from journey_mastery.concept_graph_store import Structure
from journey_runtime import Work
from journey_runtime.http import MENTOR, Context, Routes
from journey_runtime.postgres import fetch_all

routes = Routes("mastery")

_PERCENTILES = (10, 25, 50, 75, 90)
# With fewer, the bands would tell an advisor of students who are not theirs.
_FEWEST_STUDENTS = 5
_WHOLE = ""
_OF_EACH = """
    SELECT student, avg(probability) AS probability, sum(evidence) AS evidence FROM estimates
    WHERE $1 = ANY(courses) AND student = ANY(ARRAY(
        SELECT id FROM students
        WHERE $1 = ANY(courses) AND ($2::uuid IS NULL OR $2 = ANY(advisors))))
    GROUP BY student ORDER BY 2, 1
"""
# A look-up, as a join's cached plan would try every student with every concept.
_SUMS = """
    SELECT ($1::jsonb -> concept::text)::integer, student, sum(probability), count(*)
    FROM estimates WHERE student = ANY($2) AND $3 = ANY(courses) GROUP BY 1, 2
"""


class CohortStudent(Model):
    student: UUID
    probability: float
    """Their mean mastery over the concepts that they have attempted."""
    evidence: int


class Spread(Model):
    """Of each student's mean mastery over the concepts that they have attempted."""

    system: str | None
    """Null for the whole course."""
    name: str
    students: int
    note: str | None = None
    percentiles: dict[int, float] | None = None
    histogram: list[int] | None = None
    """How many students are in each tenth from 0 to 1."""
    own: float | None = None
    """Of the student who was asked about."""
    own_percentile: float | None = None


@routes.get("/v1/courses/{course}/cohort", MENTOR)
async def get_cohort(
    course: UUID, ctx: Context, student: UUID | None = None, offering: UUID | None = None
) -> list[Spread]:
    """The whole course, and then each USMLE system.

    `student` adds that student's place, and `offering` keeps to the students of one term.
    """
    await require_cohort(ctx, course)
    async with ctx.work() as work:
        if student:
            await courses_of(work, ctx, student, course)
        concepts = list(await concepts_tested(work, [course]))
    systems = await Structure(ctx.runtime, ctx.caller.institution).systems(concepts)
    members = {it: (_WHOLE, *sorted(systems.get(it, ()))) for it in (course, *concepts)}
    async with ctx.work() as work:
        means = await _means(work, course, offering, members)
    titles = {_WHOLE: "The whole course"} | {
        k: it for k, it in OUTLINE[Axis.SYSTEM].items() if k in means
    }
    return [_spread(code, title, means.get(code, {}), student) for code, title in titles.items()]


@routes.get("/v1/courses/{course}/cohort/students", MENTOR)
async def list_cohort_students(course: UUID, ctx: Context) -> list[CohortStudent]:
    """Those who have attempted something, weakest first. An advisor gets only their advisees."""
    await require_cohort(ctx, course)
    advisor = UUID(ctx.caller.sub) if ctx.caller.role is Role.ADVISOR else None
    async with ctx.work() as work:
        return await fetch_all(work.db, CohortStudent, _OF_EACH, course, advisor)


async def _means(
    work: Work, course: UUID, offering: UUID | None, members: Mapping[UUID, tuple[str, ...]]
) -> dict[str, dict[UUID, float]]:
    """By system and student. Concepts of the same systems are summed together, in one pass."""
    students = await enrolled(work, course, offering)
    mixes = list(set(members.values()))
    places = {str(concept): mixes.index(mix) for concept, mix in members.items()}
    sums = defaultdict[str, Counter[UUID]](Counter)
    counts = defaultdict[str, Counter[UUID]](Counter)
    for place, student, total, count in await work.db.fetch(_SUMS, places, students, course):
        for code in () if place is None else mixes[place]:
            sums[code][student] += total
            counts[code][student] += count
    return {code: {it: own[it] / counts[code][it] for it in own} for code, own in sums.items()}


def _spread(code: str, name: str, means: dict[UUID, float], student: UUID | None) -> Spread:
    own = means.get(student) if student else None
    spread = Spread(system=code or None, name=name, students=len(means), own=own)
    if len(means) < _FEWEST_STUDENTS:
        return spread.model_copy(update={"note": NOT_ENOUGH})
    values = numpy.array(list(means.values()))
    place = None if own is None else 50 * float((values < own).mean() + (values <= own).mean())
    bands = numpy.percentile(values, _PERCENTILES).tolist()
    return spread.model_copy(
        update={
            "percentiles": dict(zip(_PERCENTILES, bands, strict=True)),
            "histogram": numpy.histogram(values, 10, (0, 1))[0].tolist(),
            "own_percentile": place,
        }
    )
