"""A course stays in its term until it is rolled over, so next year's file can land in last year."""

import datetime
from typing import NamedTuple
from uuid import UUID
from zoneinfo import ZoneInfo

from journey_contracts.formatting import counted
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.store import OFFERINGS, load_plan
from journey_curriculum.term_records.store import offering_states
from journey_curriculum.terms.schemas import AcademicTerm
from journey_curriculum.terms.store import TERMS
from journey_files.imports.changes import Changes
from journey_files.imports.undo import Undo
from journey_runtime import Work


class PastTerms(NamedTuple):
    terms: dict[UUID | None, AcademicTerm]
    recorded: set[UUID]
    """The offerings that have a record, which no import changes."""


async def past_terms(work: Work, zone: ZoneInfo) -> PastTerms:
    today = datetime.datetime.now(zone).date()
    terms = (await TERMS.load(work)).values()
    return PastTerms(
        {term.id: term for term in terms if term.ends and term.ends < today},
        {offering.id for offering in await offering_states(work) if offering.in_force},
    )


def ended_since(undo: Undo, term: AcademicTerm | None) -> str | None:
    """Why an undo leaves it alone, if it is a term that has ended since the import."""
    today = datetime.datetime.now(undo.zone).date()
    imported_on = undo.record.imported_at.astimezone(undo.zone).date()
    if term and term.ends and imported_on <= term.ends < today:
        return f"{term.name} has ended since, and stays as it was taught."
    return None


def warn_of_ended_term(changes: Changes, ended: PastTerms, plan: Plan) -> None:
    """Call it once the plan's changes are recorded."""
    if plan.course.id not in changes.courses:
        return
    if plan.offering.id in ended.recorded:
        changes.cautions.append(
            f"The school year of {plan.course.code} has ended, and this does not change its "
            "record. It goes into the next term. If it belongs to the ended one, update the record "
            "afterwards, in the course's settings."
        )
    elif term := ended.terms.get(plan.offering.term):
        changes.cautions.append(
            f"{plan.course.code} is still in {term.name}, which ended on {term.ends}. "
            "If the file is for a later term, roll the course over first."
        )


async def warn_of_stray_dates(work: Work, changes: Changes, before: Plan, plan: Plan) -> None:
    """Another term's file moves the sessions out of this one."""
    term = await TERMS.get(work, plan.offering.term) if plan.offering.term else None
    if term is None:
        return
    old_dates = {key: session.date for key, session in before.sessions.items()}
    is_rolled_over = plan.offering.number > 1
    moved = [
        session.date
        for key, session in plan.sessions.items()
        if session.date
        and session.date != old_dates.get(key)
        and (is_rolled_over or old_dates.get(key))
    ]
    first = term.starts or datetime.date.min
    last = term.ends or datetime.date.max
    earlier = await _earlier_dates(work, plan) if moved and term.starts is None else set()
    if strays := [date for date in moved if date in earlier or not first <= date <= last]:
        changes.cautions.append(
            f"{plan.course.code} is now in {term.name}, and the file dates "
            f"{counted(len(strays), 'session')} outside that term, the first on {min(strays)}. "
            "If it is another term's file, change or empty its dates."
        )


async def _earlier_dates(work: Work, plan: Plan) -> set[datetime.date | None]:
    """Those of the sessions of the term before."""
    course = plan.course.id
    earlier = await OFFERINGS.load(work, course=course, number=plan.offering.number - 1)
    plans = [await load_plan(work, course, offering) for offering in earlier]
    return {session.date for past in plans for session in past.sessions.values()}
