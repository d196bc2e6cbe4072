"""Which of a course's terms an exam belongs to."""

from datetime import date
from itertools import chain

from journey_contracts.courses import CourseChanged, CourseOffering, OfferedSection
from journey_exams.exams.exam import Publication
from journey_files.text.characters import fold_heading


def offering_on(course: CourseChanged, day: date | None) -> CourseOffering | None:
    """The newest whose term's dates hold that day."""
    for offering in reversed(course.offerings):
        term = offering.term
        if day is None or term is None:
            continue
        # With no first day, a term takes what no earlier one's dates hold.
        earlier = course.offerings[: offering.number - 1]
        ends = [other.term.ends for other in earlier if other.term and other.term.ends]
        has_begun = term.starts <= day if term.starts else all(end < day for end in ends)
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
    for offering in course.offerings:
        if offering.rolled_over_at and offering.rolled_over_at > window.published_at:
            return offering
    return course.current_offering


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
