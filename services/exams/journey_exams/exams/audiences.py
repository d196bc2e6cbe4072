"""Who is to sit an exam: one term's students. It follows their roster until the exam closes."""

from uuid import UUID

from journey_exams.exams.exam import Exam, ExamAudience
from journey_exams.read_models.store import EnrolledStudent, students_ever_in
from journey_files.text.characters import fold_heading
from journey_runtime import Work, found, not_found
from journey_runtime.http import RequestContext
from journey_school.courses import current_course, ordered_sections, stored_course


def _is_in_audience(
    student: EnrolledStudent, course: UUID, audience: ExamAudience, current: UUID | None
) -> bool:
    terms = {taken.offering: taken for taken in student.enrolments if taken.course == course}
    is_active = course in student.courses
    if audience.offering is None or not terms:
        is_member = is_active and (current is None or audience.offering in (None, current))
        section = student.sections.get(course)
    elif enrolment := terms.get(audience.offering):
        is_member = is_active or enrolment.ended
        section = enrolment.section
    else:
        return False
    if not is_member or audience.section is None:
        return is_member
    return fold_heading(section) == fold_heading(audience.section) if section else audience.is_first


async def audience_of(ctx: RequestContext, course: UUID, section: UUID | None) -> ExamAudience:
    """Of the current term, or of the one that has that section."""
    if section is None:
        return ExamAudience()
    for offering in found(await current_course(ctx, course), "course").offerings:
        for position, offered in enumerate(ordered_sections(offering.sections)):
            if offered.id == section:
                return ExamAudience(section=offered.name, is_first=position == 0)
    raise not_found("section")


async def members_of(
    work: Work, course: UUID, audience: ExamAudience, only: UUID | None = None
) -> set[UUID]:
    state = await stored_course(work, course)
    current = state.current if state else None
    students = await students_ever_in(work, course, only)
    return {
        student.id for student in students if _is_in_audience(student, course, audience, current)
    }


async def students_of(work: Work, exam: Exam, only: UUID | None = None) -> set[UUID]:
    """With `only`, that student or no one."""
    if exam.students is not None:
        return {student for student in exam.students if only in (None, student)}
    if exam.publication is None:
        return set()
    return await members_of(work, exam.course, exam.publication.audience, only)
