import datetime
from uuid import UUID
from zoneinfo import ZoneInfo

from journey_contracts.formatting import edit_in_words
from journey_curriculum.plans.access import audit
from journey_curriculum.store import lock_curriculum
from journey_curriculum.term_records.endings import TermEndings
from journey_curriculum.term_records.store import load_calendar, load_endings, queue_closing
from journey_curriculum.terms.schemas import AcademicTerm, NewTerm, TermDetails
from journey_curriculum.terms.store import TERMS, delete_term_if_unused, save_terms
from journey_files.text.characters import fold_heading
from journey_runtime import Problem, Work, found
from journey_runtime.http import (
    ADMIN,
    MEMBER,
    ConditionalContext,
    Confirmed,
    Context,
    IdempotentContext,
    Routes,
    confirm_first,
)

routes = Routes("hierarchy")


@routes.post("/v1/terms", ADMIN, status=201)
async def add_term(
    body: NewTerm, ctx: IdempotentContext, confirm: Confirmed = False
) -> TermDetails:
    async def create(work: Work) -> TermDetails:
        await lock_curriculum(work)
        term = AcademicTerm(id=ctx.new_id(), **dict(body))
        return await _save_term(work, term, ctx.caller.zone, confirm)

    return await ctx.idempotent(body, create)


@routes.get("/v1/terms", MEMBER, during_exam=True)
async def list_terms(ctx: Context) -> list[TermDetails]:
    async with ctx.work() as work:
        terms = [TermDetails(**dict(term)) for term in (await TERMS.load(work)).values()]
    return sorted(terms, key=lambda term: (term.starts or datetime.date.max, term.name))


@routes.put("/v1/terms/{term}", ADMIN)
async def change_term(
    term: UUID, body: NewTerm, ctx: ConditionalContext, confirm: Confirmed = False
) -> TermDetails:
    async with ctx.work() as work:
        await lock_curriculum(work)
        existing = found(await TERMS.get(work, term), "term")
        ctx.require_unchanged(TermDetails(**dict(existing)).etag)
        return await _save_term(work, AcademicTerm(id=term, **dict(body)), ctx.caller.zone, confirm)


@routes.delete("/v1/terms/{term}", ADMIN, status=204)
async def remove_term(term: UUID, ctx: Context) -> None:
    async with ctx.work() as work:
        await lock_curriculum(work)
        existing = found(await TERMS.get(work, term), "term")
        if not await delete_term_if_unused(work, term):
            raise Problem(409, "not-empty", f"A course is, or was, taught in {existing.name}.")
        await queue_closing(work)
        audit(work, "term.removed", term, name=existing.name)


async def _save_term(work: Work, term: AcademicTerm, zone: ZoneInfo, confirm: bool) -> TermDetails:
    stored = await TERMS.load(work)
    for other in stored.values():
        if other.id != term.id and fold_heading(other.name) == fold_heading(term.name):
            raise Problem(409, "name-taken", f"There is a term {other.name} already.")
    before = await load_endings(work, zone)
    await save_terms(work, [term])
    after = TermEndings(before.offerings, await load_calendar(work, zone), before.now)
    if not confirm and (consequence := _effect_on_years(before, after)):
        raise confirm_first(consequence)
    detail = _edit_summary(stored.get(term.id), term)
    audit(work, "term.stated", term.id, detail=detail, name=term.name)
    return TermDetails(**dict(term))


def _effect_on_years(before: TermEndings, after: TermEndings) -> str | None:
    due_already = before.due()
    for offering in before.current:
        if before.has_closing_record(offering) and not after.has_closing_record(offering):
            return (
                f"{before.year(offering)} has ended, and this opens it again. Its "
                "evidence and heatmap will then be of the courses as they are now."
            )
    for offering in after.due():
        if offering not in due_already:
            return (
                f"This ends {after.calendar.year(offering.term)} at once. Its evidence and heatmap "
                "are recorded, and later edits won't change them."
            )
    return None


def _edit_summary(existing: AcademicTerm | None, term: AcademicTerm) -> str:
    if existing:
        before, after = ({"name": side.name, **_facts(side)} for side in (existing, term))
        return edit_in_words(before, after)
    given = (f"{label} {value}" for label, value in _facts(term).items() if value)
    return ", ".join(["new", *given])


def _facts(term: AcademicTerm) -> dict[str, object]:
    return {"school year": term.school_year, "first day": term.starts, "last day": term.ends}
