import datetime
from collections.abc import Collection
from typing import Self
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import computed_field, model_validator

from journey_contracts.base import Model, Name
from journey_contracts.formatting import edit_in_words
from journey_contracts.graph import Patch, Ref
from journey_curriculum.courses.announcing import announce_courses
from journey_curriculum.courses.ordering import require_same_history
from journey_curriculum.courses.store import course_states, courses_offered_in
from journey_curriculum.plans.access import audit
from journey_curriculum.plans.patches import node
from journey_curriculum.storage import Record, Shelf, lock_curriculum
from journey_curriculum.term_records.ending import Endings
from journey_curriculum.term_records.store import load_calendar, offering_states, want_closing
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
    etag_of,
)

routes = Routes("hierarchy")


class NewTerm(Model):
    name: Name
    school_year: Name | None = None
    """Such as 2026-27. Terms with the same one are counted together."""
    starts: datetime.date | None = None
    ends: datetime.date | None = None

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.starts and self.ends and self.ends < self.starts:
            raise ValueError("a term can't end before it starts")
        return self


class AcademicTerm(Record, NewTerm):
    pass


class TermDetails(AcademicTerm):
    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        return etag_of(self.name, self.school_year, self.starts, self.ends)


TERMS = Shelf("terms", AcademicTerm)


@routes.post("/v1/terms", ADMIN, status=201)
async def add_term(
    body: NewTerm, ctx: IdempotentContext, confirm: Confirmed = False
) -> TermDetails:
    async def create(work: Work) -> TermDetails:
        await lock_curriculum(work)
        term = AcademicTerm(id=ctx.new_id(), **dict(body))
        return await _state(work, term, ctx.caller.zone, confirm)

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
        held = found(await TERMS.get(work, term), "term")
        ctx.require_unchanged(TermDetails(**dict(held)).etag)
        return await _state(work, AcademicTerm(id=term, **dict(body)), ctx.caller.zone, confirm)


@routes.delete("/v1/terms/{term}", ADMIN, status=204)
async def remove_term(term: UUID, ctx: Context) -> None:
    async with ctx.work() as work:
        await lock_curriculum(work)
        held = found(await TERMS.get(work, term), "term")
        if await work.db.fetchval("SELECT true FROM offerings WHERE term = $1 LIMIT 1", term):
            raise Problem(409, "not-empty", f"A course is, or was, taught in {held.name}.")
        await TERMS.delete(work, [term])
        work.project(Patch(aggregate=f"term/{term}"))
        await want_closing(work)
        audit(work, "term.removed", term, name=held.name)


async def save_terms(work: Work, terms: Collection[AcademicTerm]) -> None:
    if not terms:
        return
    courses = await courses_offered_in(work, [term.id for term in terms])
    before = {state.course: state for state in await course_states(work, courses)}
    await TERMS.save(work, terms)
    for state in await course_states(work, courses):
        require_same_history(before[state.course], state)
    for term in terms:
        stated = node(Ref("AcademicTerm", str(term.id)), **term.model_dump(exclude={"id"}))
        work.project(Patch(aggregate=f"term/{term.id}", nodes=(stated,)))
    await announce_courses(work, courses)
    await want_closing(work)


async def _state(work: Work, term: AcademicTerm, zone: ZoneInfo, confirm: bool) -> TermDetails:
    stored = await TERMS.load(work)
    for other in stored.values():
        if other.id != term.id and fold_heading(other.name) == fold_heading(term.name):
            raise Problem(409, "name-taken", f"There is a term {other.name} already.")
    offerings = await offering_states(work)
    now = datetime.datetime.now(datetime.UTC)
    before = Endings(offerings, await load_calendar(work, zone), now)
    await save_terms(work, [term])
    after = Endings(offerings, await load_calendar(work, zone), now)
    if not confirm and (consequence := _effect_on_years(before, after)):
        raise confirm_first(consequence)
    audit(work, "term.stated", term.id, None, _edit(stored.get(term.id), term), name=term.name)
    return TermDetails(**dict(term))


def _effect_on_years(before: Endings, after: Endings) -> str | None:
    due_already = before.due()
    for offering in before.offerings:
        had_record = offering.is_current and before.has_closing_record(offering)
        if had_record and not after.has_closing_record(offering):
            return (
                f"{before.calendar.year(offering.term)} has ended, and this opens it again. Its "
                "evidence and heatmap will then be of the courses as they are now."
            )
    for offering in after.due():
        if offering not in due_already:
            return (
                f"This ends {after.calendar.year(offering.term)} at once. Its evidence and heatmap "
                "are recorded, and later edits won't change them."
            )
    return None


def _edit(held: AcademicTerm | None, term: AcademicTerm) -> str:
    if held:
        return edit_in_words(
            {"name": held.name, **_facts(held)}, {"name": term.name, **_facts(term)}
        )
    given = (f"{label} {value}" for label, value in _facts(term).items() if value)
    return ", ".join(["new", *given])


def _facts(term: AcademicTerm) -> dict[str, object]:
    return {"school year": term.school_year, "first day": term.starts, "last day": term.ends}
