"""Who is to sit an exam: one term's students. It follows their roster until the exam closes."""

from collections.abc import Mapping
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.students import Enrolment
from journey_exams.copies import course_of
from journey_exams.papers.exam import Exam, ExamAudience
from journey_files.text.characters import fold_heading
from journey_runtime import Work, found
from journey_runtime.http import RequestContext
from journey_runtime.postgres import fetch_all

_STUDENTS = """
    SELECT * FROM students
    WHERE ($1 = ANY(courses) OR enrolments @> jsonb_build_array(jsonb_build_object('course', $1)))
"""


class Student(Model):
    id: UUID
    courses: tuple[UUID, ...]
    sections: Mapping[UUID, str]
    enrolments: tuple[Enrolment, ...]

    def is_in(self, course: UUID, audience: ExamAudience, current: UUID | None) -> bool:
        own = {taken.offering: taken for taken in self.enrolments if taken.course == course}
        is_active = course in self.courses
        if audience.offering is None or not own:
            is_member = is_active and (current is None or audience.offering in (None, current))
            section = self.sections.get(course)
        elif enrolment := own.get(audience.offering):
            is_member = is_active or enrolment.ended
            section = enrolment.section
        else:
            return False
        if not is_member or audience.section is None:
            return is_member
        return (
            fold_heading(section) == fold_heading(audience.section)
            if section
            else audience.is_first
        )


async def audience_of(ctx: RequestContext, course: UUID, section: UUID | None) -> ExamAudience:
    """Of the current term, or of the one that has that section."""
    if section is None:
        return ExamAudience()
    async with ctx.work() as work:
        state = await course_of(work, course)
    offerings = state.offerings if state else ()
    owner = next((it.id for it in offerings if section in {own.id for own in it.sections}), None)
    listed = await ctx.ask("curriculum", f"/v1/courses/{course}/sections", offering=owner)
    name = found({each["id"]: each["name"] for each in listed}.get(str(section)), "section")
    return ExamAudience(section=name, is_first=listed[0]["id"] == str(section))


async def members_of(
    work: Work, course: UUID, audience: ExamAudience, only: UUID | None = None
) -> set[UUID]:
    if only:
        students = await fetch_all(work.db, Student, f"{_STUDENTS} AND id = $2", course, only)
    else:
        students = await fetch_all(work.db, Student, _STUDENTS, course)
    state = await course_of(work, course)
    current = state.current if state else None
    return {student.id for student in students if student.is_in(course, audience, current)}


async def students_of(work: Work, exam: Exam, only: UUID | None = None) -> set[UUID]:
    """With `only`, that student or no one."""
    if exam.students is not None:
        return {each for each in exam.students if only in (None, each)}
    return (
        await members_of(work, exam.course, exam.publication.audience, only)
        if exam.publication
        else set()
    )
