from journey_accounts.enrolments import store
from journey_accounts.enrolments.jobs import watch_ends_of_terms
from journey_accounts.enrolments.rollovers import update_enrolments
from journey_accounts.people import store as people
from journey_contracts.courses import CourseChanged
from journey_runtime import Work


async def on_courses_changed(changes: list[CourseChanged], work: Work) -> None:
    await people.lock_people(work)
    known = await store.course_states(work, [change.course for change in changes])
    for change in changes:
        old = known.get(change.course)
        if old is None or old.version < change.version:
            await store.save_course(work, change)
            await update_enrolments(work, old, change)
            known[change.course] = change
    await watch_ends_of_terms(work)
