"""Making an exam, and changing its items while it is a draft."""

import random
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Self
from uuid import UUID

from pydantic import Field, model_validator

from journey_contracts.base import Model, Name
from journey_contracts.items import ItemUse
from journey_exams.assembly.blueprint import MOST_QUESTIONS, Blueprint
from journey_exams.assembly.pools import pool_of
from journey_exams.assembly.solving import Impossibility
from journey_exams.papers import store
from journey_exams.papers.cases import order_of
from journey_exams.papers.exam import Exam, Question
from journey_exams.papers.routes import ExamView, described, visible
from journey_runtime import Problem, Work
from journey_runtime.http import (
    STAFF,
    ConditionalContext,
    Context,
    IdempotentContext,
    RequestContext,
    Routes,
)
from journey_runtime.postgres import WhereClause
from journey_school.courses import require_course

routes = Routes("exams")


class Selection(Model):
    """Approved items that pass every filter that is given."""

    items: tuple[UUID, ...] | None = Field(default=None, min_length=1, max_length=MOST_QUESTIONS)
    """These, in this order, except that the questions of a shared case come together."""
    concept: UUID | None = None
    objective: UUID | None = None
    bloom: int | None = Field(default=None, ge=1, le=6)
    tag: Name | None = None
    category: Name | None = None
    use: ItemUse | None = None
    count: int | None = Field(default=None, ge=1, le=MOST_QUESTIONS)
    """So many, at random. By default, all."""


class NewExam(Model):
    title: Name
    blueprint: Blueprint | None = None
    pinned: tuple[UUID, ...] = Field(default=(), max_length=MOST_QUESTIONS)
    """Items that the blueprint must include."""
    selection: Selection | None = None
    """A simple set, in place of a blueprint."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.selection and (self.blueprint or self.pinned):
            raise ValueError("give a blueprint or a selection, and not both")
        return self


class Reassembly(Model):
    blueprint: Blueprint | None = None
    """By default, as before."""
    pinned: tuple[UUID, ...] | None = Field(default=None, max_length=MOST_QUESTIONS)
    """By default, as before."""


class Swap(Model):
    item: UUID | None = None
    """What takes its place, and is then pinned. By default, the best that fits the blueprint."""


class Pin(Model):
    pinned: bool


class BlueprintCheck(Model):
    is_possible: bool
    impossibility: Impossibility | None
    pool: int
    note: str


@routes.post("/v1/courses/{course}/exams", STAFF, status=201)
async def create_exam(course: UUID, body: NewExam, ctx: IdempotentContext) -> ExamView:
    """A draft. A blueprint that no exam fits gives 422, with what clashes and what is missing."""
    await require_course(ctx, course)
    if body.blueprint:
        questions = await (await pool_of(ctx, course, body.blueprint, set(body.pinned))).questions()
    else:
        questions = await _selected(
            ctx, course, body.selection or Selection(items=body.pinned or None)
        )

    async def create(work: Work) -> ExamView:
        made = Exam(
            id=ctx.new_id(),
            course=course,
            title=body.title,
            blueprint=body.blueprint,
            questions=await _by_case(work, questions),
            created_at=datetime.now(UTC),
        )
        return await described(work, await store.save(work, made, "created"))

    return await ctx.idempotent(body, create)


@routes.post("/v1/courses/{course}/blueprint-checks", STAFF)
async def check_blueprint(course: UUID, body: Blueprint, ctx: Context) -> BlueprintCheck:
    """Makes no exam."""
    await require_course(ctx, course)
    pool = await pool_of(ctx, course, body)
    found = await pool.assembled()
    why_not = found if isinstance(found, Impossibility) else None
    return BlueprintCheck(
        is_possible=why_not is None, impossibility=why_not, pool=len(pool.items), note=pool.left_out
    )


async def _selected(ctx: RequestContext, course: UUID, wanted: Selection) -> list[Question]:
    where = WhereClause()
    where.add("course = ?", course)
    where.add("item = ANY(?)", wanted.items)
    where.add("? = ANY(concepts)", wanted.concept)
    where.add("? = ANY(objectives)", wanted.objective)
    where.add("bloom = ?", wanted.bloom)
    where.add("use = ?", wanted.use)
    where.add("lower(?) IN (SELECT lower(unnest(tags)))", wanted.tag)
    where.add("starts_with(lower(category) || '/', lower(?) || '/')", wanted.category)
    query = f"""
        SELECT item, max(version) FROM items WHERE is_approved AND {where}
        GROUP BY item ORDER BY item
    """
    async with ctx.work() as work:
        versions = {row[0]: row[1] for row in await work.db.fetch(query, *where.values)}
    items = list(dict.fromkeys(wanted.items or versions))
    if missing := [each for each in items if each not in versions]:
        place = items.index(missing[0]) + 1
        detail = f"Question {place} of those chosen is no approved item of this course that fits."
        raise Problem(422, "unfit-item", detail)
    count = wanted.count or len(items)
    if not 0 < count <= min(len(items), MOST_QUESTIONS):
        detail = f"{len(items)} approved items fit. An exam has 1 to {MOST_QUESTIONS} of them."
        raise Problem(422, "unfit-selection", detail)
    chosen = random.sample(items, count) if count < len(items) else items
    return [Question(item=each, version=versions[each]) for each in chosen]


async def _draft(ctx: RequestContext, exam: UUID) -> Exam:
    async with ctx.work() as work:
        held = await visible(work, ctx, exam)
    held.require_draft()
    return held


async def _replace(
    ctx: RequestContext, before: Exam, questions: Sequence[Question], **more: object
) -> ExamView:
    async with ctx.work() as work:
        if (await store.locked(work, before.id)).version != before.version:
            raise Problem(
                409, "exam-has-changed", "Someone has changed the exam meanwhile. Read it again."
            )
        changed = before.changed(questions=await _by_case(work, questions), **more)
        return await described(work, await store.save(work, changed))


async def _by_case(work: Work, questions: Sequence[Question]) -> tuple[Question, ...]:
    order = await order_of(work, [(question.item, question.version) for question in questions])
    return tuple(questions[index] for index in order)


@routes.post("/v1/exams/{exam}/assemblies", STAFF)
async def assemble_again(exam: UUID, body: Reassembly, ctx: ConditionalContext) -> ExamView:
    """Keeps the pinned items, and chooses the others afresh."""
    held = await _draft(ctx, exam)
    ctx.require_unchanged(held.current_etag())
    if (blueprint := body.blueprint or held.blueprint) is None:
        raise Problem(422, "no-blueprint", "This exam is a simple set. Give it a blueprint first.")
    pinned = (
        {it.item for it in held.questions if it.pinned} if body.pinned is None else set(body.pinned)
    )
    pool = await pool_of(ctx, held.course, blueprint, pinned)
    return await _replace(ctx, held, await pool.questions(), blueprint=blueprint)


@routes.post("/v1/exams/{exam}/updates", STAFF)
async def update_questions(exam: UUID, ctx: ConditionalContext) -> ExamView:
    """Each question that the bank has replaced gets its approved version."""
    held = await _draft(ctx, exam)
    ctx.require_unchanged(held.current_etag())
    async with ctx.work() as work:
        view = await described(work, held)
    questions = [
        Question(item=question.item, version=shown.replaced_by, pinned=question.pinned)
        if shown.replaced_by
        else question
        for question, shown in zip(held.questions, view.questions, strict=True)
    ]
    return await _replace(ctx, held, questions)


@routes.put("/v1/exams/{exam}/questions/{number}/pin", STAFF)
async def pin_question(exam: UUID, number: int, body: Pin, ctx: ConditionalContext) -> ExamView:
    held = await _draft(ctx, exam)
    ctx.require_unchanged(held.question(number).current_etag())
    return await _replace(ctx, held, held.with_question(number, pinned=body.pinned))


@routes.post("/v1/exams/{exam}/questions/{number}/swaps", STAFF)
async def swap_question(exam: UUID, number: int, body: Swap, ctx: ConditionalContext) -> ExamView:
    """A swap of your own may depart from the blueprint. `departures` then says where."""
    held = await _draft(ctx, exam)
    ctx.require_unchanged(held.question(number).current_etag())
    out = held.question(number).item
    kept = {each.item for each in held.questions} - {out}
    if body.item in kept:
        raise Problem(422, "unfit-item", "The exam has that item already.")
    if body.item:
        (new,) = await _selected(ctx, held.course, Selection(items=(body.item,)))
    elif held.blueprint is None:
        raise Problem(
            422, "no-blueprint", "This exam is a simple set. Choose the question to put in."
        )
    else:
        pool = await pool_of(ctx, held.course, held.blueprint, kept, [out])
        (new,) = (each for each in await pool.questions() if each.item not in kept)
    questions = held.with_replacement(
        number, Question(item=new.item, version=new.version, pinned=bool(body.item))
    )
    departures = await _departures(ctx, held, {*kept, new.item})
    return (await _replace(ctx, held, questions)).model_copy(
        update={"departures": tuple(departures)}
    )


async def _departures(ctx: RequestContext, exam: Exam, items: set[UUID]) -> list[str]:
    if exam.blueprint is None:
        return []
    pool = await pool_of(ctx, exam.course, exam.blueprint, items)
    places = [at for at, each in enumerate(pool.items) if each.item in items]
    return list(
        dict.fromkeys(str(each) for each in pool.requirements if not each.is_met_by(places))
    )
