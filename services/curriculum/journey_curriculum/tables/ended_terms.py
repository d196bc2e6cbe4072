"""A course stays in its term until it is rolled over, so next year's file can land in last year."""

import datetime
from uuid import UUID
from zoneinfo import ZoneInfo

from journey_curriculum.plans.plan import Plan
from journey_curriculum.school.terms import TERMS, AcademicTerm
from journey_files.imports.changes import Changes
from journey_files.imports.undoing import Undo
from journey_runtime.work import Work

EndedTerms = dict[UUID | None, AcademicTerm]


async def ended_terms(work: Work, zone: ZoneInfo) -> EndedTerms:
    today = datetime.datetime.now(zone).date()
    terms = (await TERMS.load(work)).values()
    return {term.id: term for term in terms if term.ends and term.ends < today}


def ended_since(undo: Undo, term: AcademicTerm | None) -> str | None:
    """Why an undo leaves it alone, if it is a term that has ended since the import."""
    today = datetime.datetime.now(undo.zone).date()
    imported_on = undo.record.imported_at.astimezone(undo.zone).date()
    if term and term.ends and imported_on <= term.ends < today:
        return f"{term.name} has ended since, and stays as it was taught."
    return None


def question_ended_term(changes: Changes, ended: EndedTerms, plan: Plan) -> None:
    """Call it once the plan's changes are recorded."""
    term = ended.get(plan.offering.term)
    if term and plan.course.id in changes.courses:
        changes.cautions.append(
            f"This changes {plan.course.code} as it was taught in {term.name}, which ended on "
            f"{term.ends}. If the file is for a later term, roll the course over first."
        )
