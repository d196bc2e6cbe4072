"""Which of a course's terms a student is in, and when that ends."""

from collections.abc import Sequence
from datetime import date

from journey_contracts.courses import CourseChanged, CourseOffering
from journey_contracts.students import Enrolment
from journey_files.text.characters import fold_heading


def has_ended(course: CourseChanged, offering: CourseOffering, today: date) -> bool:
    """A school may prepare next term early, and this term's students still need their exams."""
    if offering.id == course.current:
        return False
    return offering.term is None or offering.term.ends is None or offering.term.ends < today


def term_name(offering: CourseOffering) -> str:
    return offering.term.name if offering.term else "an unnamed term"


def section_named(offering: CourseOffering, name: str) -> str | None:
    """As the course spells it."""
    names = {fold_heading(section.name): section.name for section in offering.sections}
    return names.get(fold_heading(name))


def no_such_section(course: CourseChanged, offering: CourseOffering, name: str) -> str:
    names = ", ".join(section.name for section in offering.sections)
    return (
        f'{course.code} has no section "{name}". Its sections are: {names}. '
        "Choose one, or add it to the course first."
    )


def updated_enrolments(
    enrolments: Sequence[Enrolment], old: CourseChanged | None, new: CourseChanged, today: date
) -> list[Enrolment]:
    """One student's enrolments in the course, after it has changed or a day has passed."""
    offerings = {} if new.removed else {offering.id: offering for offering in new.offerings}
    earlier = {offering.id: offering for offering in old.offerings} if old else {}
    return [
        enrolment.model_copy(
            update={
                "ended": has_ended(new, offering, today),
                "section": _renamed(enrolment.section, earlier.get(offering.id), offering),
            }
        )
        for enrolment in enrolments
        if (offering := offerings.get(enrolment.offering))
    ]


def _renamed(name: str | None, old: CourseOffering | None, new: CourseOffering) -> str | None:
    """The students of a section that is removed go to the first."""
    if name is None or old is None:
        return name
    new_names = {section.id: section.name for section in new.sections}
    for section in old.sections:
        if fold_heading(section.name) == fold_heading(name):
            return new_names.get(section.id) or section_named(new, name)
    return name


def likely_offering(
    course: CourseChanged, enrolled_on: date | None, rollovers_since: int, today: date
) -> CourseOffering:
    """For an enrolment that was stored with no term. In doubt, the student stays in the course."""
    # A rollover whose time is known came after enrolments had terms.
    offerings = course.offerings
    last = next(
        (place for place, offering in enumerate(offerings) if offering.rolled_over_at),
        len(offerings) - 1,
    )
    for offering in offerings[max(0, last - rollovers_since) : last]:
        ends = offering.term.ends if offering.term else None
        if enrolled_on and ends and enrolled_on <= ends < today:
            return offering
    return offerings[last]
