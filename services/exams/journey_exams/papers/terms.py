"""Which of a course's terms an exam belongs to."""

from datetime import date
from itertools import chain
from uuid import UUID

from journey_contracts.courses import CourseChanged, CourseOffering, OfferedSection, OfferingUse
from journey_contracts.formatting import counted
from journey_exams.copies import course_of, keep_course
from journey_exams.papers import store
from journey_exams.papers.exam import Exam, Publication
from journey_files.text.characters import fold_heading
from journey_runtime import Unavailable, Work, found
from journey_runtime.http import Context, RequestContext, Routes
from journey_runtime.http.rules import services

routes = Routes("exams")


async def latest_course(ctx: RequestContext, course: UUID) -> CourseChanged:
    """From curriculum, as it may have been rolled over a moment ago. Our copy is second best."""
    try:
        states = await ctx.runtime.client.ask(
            ctx.caller.institution,
            "curriculum",
            "/internal/course-states",
            list[CourseChanged],
            query={"course": str(course)},
            seconds=10,
        )
    except Unavailable:
        async with ctx.work() as work:
            if kept := await course_of(work, course):
                return kept
        raise
    state = found(next(iter(states), None), "course")
    async with ctx.work() as work:
        await keep_course(work, state)
    return state


def offering_on(course: CourseChanged, day: date | None) -> CourseOffering | None:
    """The newest whose term's dates hold that day."""
    for offering in reversed(course.offerings):
        term = offering.term
        if day is None or term is None:
            continue
        # With no first day, a term takes what no earlier one's dates hold.
        earlier = (it.term.ends for it in course.offerings[: offering.number - 1] if it.term)
        has_begun = term.starts <= day if term.starts else all(not it or it < day for it in earlier)
        if (term.starts or term.ends) and has_begun and day <= (term.ends or date.max):
            return offering
    return None


def offering_for(course: CourseChanged, window: Publication, *, stays: bool) -> CourseOffering:
    """With `stays`, it keeps the term that it has, unless the dates or its teacher name another."""
    by_id = {offering.id: offering for offering in course.offerings}
    if window.offering in by_id:
        return by_id[window.offering]
    if dated := offering_on(course, window.opens_on):
        return dated
    if not stays:
        return course.current_offering
    if window.audience.offering in by_id:
        return by_id[window.audience.offering]
    # The one that was current when it was published.
    return next(
        (
            it
            for it in course.offerings
            if it.rolled_over_at and it.rolled_over_at > window.published_at
        ),
        course.current_offering,
    )


def in_term(window: Publication, offering: CourseOffering) -> Publication:
    term = {"offering": offering.id, "term": offering.term.name if offering.term else None}
    audience = window.audience.model_copy(update=term)
    if section := _section_in(offering, window):
        audience = audience.model_copy(update={"section": section.name, "section_id": section.id})
    return window.model_copy(update={"audience": audience})


def _section_in(offering: CourseOffering, window: Publication) -> OfferedSection | None:
    """Another term's section stands for this term's of the same name."""
    if window.audience.section is None:
        return None
    ids = window.section, window.audience.section_id
    name = fold_heading(window.audience.section)
    by_id = (section for section in offering.sections if section.id in ids)
    by_name = (section for section in offering.sections if fold_heading(section.name) == name)
    return next(chain(by_id, by_name), None)


async def on_course_changed(change: CourseChanged, work: Work) -> None:
    """An exam that was set ahead for next term goes to that term's students, once it exists.

    And one that was set for a section follows its new name, as its students do.
    """
    await work.lock(f"course/{change.course}")
    await keep_course(work, change)
    course = await course_of(work, change.course) or change
    published = await store.published_in(work, [course.course])
    for key in sorted(exam.id for exam in published if exam.students is None):
        await work.lock(f"exam/{key}")
        exam = await store.get(work, key)
        if exam and exam.publication and exam.students is None:
            window = in_term(exam.publication, await _offering_now(work, course, exam))
            if window != exam.publication:
                await store.save(work, exam.changed(publication=window))


async def _offering_now(work: Work, course: CourseChanged, exam: Exam) -> CourseOffering:
    own = next((it for it in course.offerings if it.id == exam.published.audience.offering), None)
    if own and await store.has_sittings(work, exam.id):
        return own
    return offering_for(course, exam.published, stays=True)


@routes.get("/internal/offerings/{offering}/use", services("curriculum"))
async def get_offering_use(offering: UUID, ctx: Context) -> OfferingUse:
    async with ctx.work() as work:
        exams = await store.count_in_offering(work, offering)
    return OfferingUse(built=(counted(exams, "exam"),) if exams else ())
