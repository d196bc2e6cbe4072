from journey_contracts.courses import CourseChanged, CourseOffering
from journey_exams.exams import store
from journey_exams.exams.exam import Exam
from journey_exams.exams.terms import in_term, offering_for
from journey_runtime import Work
from journey_runtime.read_models import latest


async def on_course_changed(change: CourseChanged, work: Work) -> None:
    """An exam that was set ahead for next term goes to that term's students, once it exists.

    An exam that was set for a section follows the section when it is renamed.
    """
    await work.lock(f"course/{change.course}")
    course = await latest(work, CourseChanged, change.course) or change
    published = await store.published_in(work, [course.course])
    for key in sorted(exam.id for exam in published if exam.students is None):
        exam = await store.get(work, key, lock=True)
        if exam and exam.publication and exam.students is None:
            window = in_term(exam.publication, await _offering_now(work, course, exam))
            if window != exam.publication:
                await store.save(work, exam.changed(publication=window))


async def _offering_now(work: Work, course: CourseChanged, exam: Exam) -> CourseOffering:
    key = exam.published.audience.offering
    present = next((offering for offering in course.offerings if offering.id == key), None)
    if present and await store.has_sittings(work, exam.id):
        return present
    return offering_for(course, exam.published, stays=True)
