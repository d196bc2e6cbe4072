"""Making an exam, and changing its items while it is a draft."""

from collections.abc import Sequence
from datetime import UTC, datetime
from uuid import UUID

from journey_exams.assembly import schemas
from journey_exams.assembly.blueprint import Blueprint
from journey_exams.assembly.pool import pool_of, selected_questions
from journey_exams.exams import store as exam_store
from journey_exams.exams.exam import Exam, ExamItem
from journey_exams.exams.schemas import ExamView
from journey_exams.exams.shared_cases import shared_case_order
from journey_exams.exams.views import exam_view, visible_exam
from journey_runtime import Problem, Work
from journey_runtime.http import (
    STAFF,
    ConditionalContext,
    ConditionalRequestContext,
    Context,
    IdempotentContext,
    RequestContext,
    Routes,
)
from journey_school.courses import require_course

routes = Routes("exams")


@routes.post("/v1/courses/{course}/exams", STAFF, status=201)
async def create_exam(course: UUID, body: schemas.NewExam, ctx: IdempotentContext) -> ExamView:
    """A draft. A blueprint that no exam fits gives 422, with what clashes and what is missing."""
    await require_course(ctx, course)
    if body.blueprint:
        questions = await (await pool_of(ctx, course, body.blueprint, set(body.pinned))).questions()
    else:
        selection = body.selection or schemas.Selection(items=body.pinned or None)
        questions = await selected_questions(ctx, course, selection)

    async def create(work: Work) -> ExamView:
        made = Exam(
            id=ctx.new_id(),
            course=course,
            title=body.title,
            blueprint=body.blueprint,
            questions=await _by_case(work, questions),
            created_at=datetime.now(UTC),
        )
        return await exam_view(work, await exam_store.save(work, made, "created"))

    return await ctx.idempotent(body, create)


@routes.post("/v1/courses/{course}/blueprint-checks", STAFF)
async def check_blueprint(course: UUID, body: Blueprint, ctx: Context) -> schemas.BlueprintCheck:
    """Makes no exam."""
    await require_course(ctx, course)
    pool = await pool_of(ctx, course, body)
    result = await pool.assembled()
    why_not = result if isinstance(result, schemas.Impossibility) else None
    return schemas.BlueprintCheck(
        is_possible=why_not is None, impossibility=why_not, pool=len(pool.items), note=pool.left_out
    )


async def _draft(ctx: ConditionalRequestContext, exam: UUID, number: int | None = None) -> Exam:
    """If-Match is compared with that question or, with no number, with the exam."""
    async with ctx.work() as work:
        draft = await visible_exam(work, ctx, exam)
    draft.require_draft()
    ctx.require_unchanged((draft if number is None else draft.question(number)).current_etag())
    return draft


async def _replace(
    ctx: RequestContext, before: Exam, questions: Sequence[ExamItem], **more: object
) -> ExamView:
    async with ctx.work() as work:
        if (await exam_store.locked(work, before.id)).version != before.version:
            detail = "Someone has changed the exam meanwhile. Read it again."
            raise Problem(409, "exam-has-changed", detail)
        changed = before.changed(questions=await _by_case(work, questions), **more)
        return await exam_view(work, await exam_store.save(work, changed))


async def _by_case(work: Work, questions: Sequence[ExamItem]) -> tuple[ExamItem, ...]:
    versions = [(question.item, question.version) for question in questions]
    return tuple(questions[index] for index in await shared_case_order(work, versions))


@routes.post("/v1/exams/{exam}/assemblies", STAFF)
async def assemble_again(exam: UUID, body: schemas.Reassembly, ctx: ConditionalContext) -> ExamView:
    """Keeps the pinned items, and chooses the others afresh."""
    draft = await _draft(ctx, exam)
    if (blueprint := body.blueprint or draft.blueprint) is None:
        raise Problem(422, "no-blueprint", "This exam is a simple set. Give it a blueprint first.")
    pinned_now = {question.item for question in draft.questions if question.pinned}
    pinned = pinned_now if body.pinned is None else set(body.pinned)
    pool = await pool_of(ctx, draft.course, blueprint, pinned)
    return await _replace(ctx, draft, await pool.questions(), blueprint=blueprint)


@routes.post("/v1/exams/{exam}/updates", STAFF)
async def update_questions(exam: UUID, ctx: ConditionalContext) -> ExamView:
    """Each question that the bank has replaced gets its approved version."""
    draft = await _draft(ctx, exam)
    async with ctx.work() as work:
        view = await exam_view(work, draft)
    questions = [
        ExamItem(item=question.item, version=shown.replaced_by, pinned=question.pinned)
        if shown.replaced_by
        else question
        for question, shown in zip(draft.questions, view.questions, strict=True)
    ]
    return await _replace(ctx, draft, questions)


@routes.put("/v1/exams/{exam}/questions/{number}/pin", STAFF)
async def pin_question(
    exam: UUID, number: int, body: schemas.Pin, ctx: ConditionalContext
) -> ExamView:
    draft = await _draft(ctx, exam, number)
    return await _replace(ctx, draft, draft.with_question(number, pinned=body.pinned))


@routes.post("/v1/exams/{exam}/questions/{number}/swaps", STAFF)
async def swap_question(
    exam: UUID, number: int, body: schemas.Swap, ctx: ConditionalContext
) -> ExamView:
    """A swap of your own may depart from the blueprint. `departures` then says where."""
    draft = await _draft(ctx, exam, number)
    removed = draft.question(number).item
    others = {question.item for question in draft.questions} - {removed}
    if body.item in others:
        raise Problem(422, "unfit-item", "The exam has that item already.")
    if body.item:
        (new,) = await selected_questions(ctx, draft.course, schemas.Selection(items=(body.item,)))
    elif draft.blueprint is None:
        detail = "This exam is a simple set. Choose the question to put in."
        raise Problem(422, "no-blueprint", detail)
    else:
        pool = await pool_of(ctx, draft.course, draft.blueprint, others, [removed])
        (new,) = (question for question in await pool.questions() if question.item not in others)
    # A ruling from when the exam was published goes with the question that it was on.
    replacement = ExamItem(item=new.item, version=new.version, pinned=bool(body.item))
    questions = draft.with_question(number, **dict(replacement))
    departures = await _departures(ctx, draft, {*others, new.item})
    view = await _replace(ctx, draft, questions)
    return view.model_copy(update={"departures": departures})


async def _departures(ctx: RequestContext, exam: Exam, items: set[UUID]) -> tuple[str, ...]:
    if exam.blueprint is None:
        return ()
    pool = await pool_of(ctx, exam.course, exam.blueprint, items)
    places = [place for place, candidate in enumerate(pool.items) if candidate.item in items]
    unmet = (str(rule) for rule in pool.requirements if not rule.is_met_by(places))
    return tuple(dict.fromkeys(unmet))
