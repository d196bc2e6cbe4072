"""A course's terms go only forward, and one that has ended stays where it is."""

from itertools import combinations
from uuid import UUID

from journey_contracts.courses import CourseChanged, OfferedTerm
from journey_curriculum.courses.store import course_states, is_taught_before, offered_term
from journey_curriculum.terms.calendar import first_year_in, goes_back
from journey_runtime import Problem, Work


async def require_next_term(work: Work, course: UUID, term: UUID, *, after: int) -> None:
    """It is to follow the course's offerings up to that number."""
    new = await offered_term(work, term)
    for state in await course_states(work, [course]):
        if objection := await term_order_problem(work, state, new, after=after):
            raise objection


async def term_order_problem(
    work: Work, course: CourseChanged, new: OfferedTerm, *, after: int
) -> Problem | None:
    earlier = [
        offering.term for offering in course.offerings if offering.term and offering.number <= after
    ]
    if new in earlier:
        return Problem(409, "term-taken", f"{course.code} has been taught in {new.name} already.")
    for last in reversed(earlier):
        if goes_back(last, new) or (
            _is_undated(last, new) and await is_taught_before(work, new.id, last.id)
        ):
            detail = (
                f"{new.name} does not come after {last.name}, and a course goes only forward. "
                "Choose a later term, or correct the terms' dates."
            )
            return Problem(409, "term-not-later", detail)
    return None


def require_same_history(before: CourseChanged, after: CourseChanged) -> None:
    """Takes a course as it is without a change to its terms, and with it."""
    old = [offering.term for offering in before.offerings if offering.term]
    new = [offering.term for offering in after.offerings if offering.term]
    for first, second in combinations(range(len(new)), 2):
        earlier = new[first]
        later = new[second]
        if goes_back(earlier, later) and not goes_back(old[first], old[second]):
            detail = (
                f"{after.code} was rolled over from {earlier.name} to {later.name}, so "
                f"{later.name} has to come later."
            )
            raise Problem(409, "term-not-later", detail)
        # A year shows a course's last term in it, so that would hide the earlier year's record.
        year = old[first].school_year
        is_joined = earlier.year == later.year and old[first].year != old[second].year
        if year and is_joined and first_year_in(year) != first_year_in(later.year):
            detail = (
                f"{earlier.name} has ended for {after.code}, and holds its record of {year}. "
                f"It can't be moved into {later.year}."
            )
            raise Problem(409, "term-ended", detail)


def _is_undated(*terms: OfferedTerm) -> bool:
    return not all(term.starts or term.ends for term in terms)
